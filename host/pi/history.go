package pi

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// headerLimit bounds a session file's first line.
const headerLimit = 16 << 10

// Accounts implements host.Historian. A folder for sessions, if one is set, is an account of its own.
func (Host) Accounts(env map[string]string) (accounts []host.Account) {
	envs := []map[string]string{env}
	if env == nil {
		envs = []map[string]string{environment(), host.PickEnv("HOME", agentDirEnv), host.PickEnv("HOME")}
	}
	for _, env := range envs {
		account := host.Account{agentDirEnv: host.RealDir(agentDir(env))}
		if dir := env[sessionDirEnv]; dir != "" {
			account[sessionDirEnv] = host.RealDir(expandHome(env, dir))
		}
		accounts = host.AddAccount(accounts, account)
	}
	return accounts
}

// PastSessions implements host.Historian.
func (h Host) PastSessions(account host.Account) ([]host.PastSession, error) {
	if dir := account[sessionDirEnv]; dir != "" {
		return h.sessionsIn(dir, account, 0)
	}
	sessions, err := h.sessionsIn(filepath.Join(agentDir(account), "sessions"), account, 1)
	settings := host.ReadJSON(filepath.Join(agentDir(account), "settings.json"))
	if dir := expandHome(host.PickEnv("HOME"), settings.Get("sessionDir").Str); filepath.IsAbs(dir) {
		more, listErr := h.sessionsIn(host.RealDir(dir), account, 0)
		sessions, err = append(sessions, more...), errors.Join(err, listErr)
	}
	return sessions, err
}

// sessionsIn lists the session files in dir, and in the directories down to depth below it.
func (h Host) sessionsIn(dir string, account host.Account, depth int) ([]host.PastSession, error) {
	entries, err := host.ListDir(dir)
	sessions, listErr := host.SessionsIn(entries, func(entry os.DirEntry) ([]host.PastSession, error) {
		path := filepath.Join(dir, entry.Name())
		if depth > 0 && host.IsDir(dir, entry) {
			return h.sessionsIn(path, account, depth-1)
		} else if id, stamp := sessionID(path), host.Stamp(path); id != "" && stamp != 0 {
			return []host.PastSession{{Record: registry.Record{ID: id, Host: h.Name(), Transcript: path, Env: account}, Stamp: stamp}}, nil
		}
		return nil, nil
	})
	return sessions, errors.Join(err, listErr)
}

// sessionID is "" for a file that is no session's. One that pi named, TIME_ID.jsonl, need not be opened.
func sessionID(path string) string {
	name, isLog := strings.CutSuffix(filepath.Base(path), ".jsonl")
	if !isLog {
		return ""
	}
	if _, id, ok := strings.Cut(name, "Z_"); ok && len(id) == len("00000000-0000-0000-0000-000000000000") {
		return id
	}
	if header := host.FieldsOf(host.FirstLine(path, headerLimit)); header.Is("type", "session") {
		return header.Text("id")
	}
	return ""
}

// ResumeCommand implements host.Historian. pi finds an id only in its usual folders, and a file anywhere.
func (h Host) ResumeCommand(rec registry.Record) []string {
	dir, name := agentDir(rec.Env), rec.Transcript
	if filepath.Dir(filepath.Dir(name)) == filepath.Join(dir, "sessions") && environment()[sessionDirEnv] == "" {
		name = rec.ID
	}
	return host.InAccount(agentDirEnv, dir, agentDir(host.PickEnv("HOME")), h.Name(), "--session", name)
}

// historySource reads a session file for the index of past sessions.
type historySource struct{ *source }

// NewHistorySource implements host.Historian.
func (Host) NewHistorySource(rec registry.Record, prices *price.Table) host.Source {
	s := newSource(rec, prices)
	s.History, s.forHistory = nil, true
	return historySource{s}
}

func (h historySource) Read(emit func(session.Event)) (more bool, err error) {
	return h.source.Read(func(e session.Event) {
		if host.InHistory(e.Kind) {
			emit(e)
		}
	})
}
