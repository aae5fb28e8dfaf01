package gemini

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/session/price"
)

// Accounts implements host.Historian.
func (Host) Accounts(env map[string]string) []host.Account {
	return host.AccountsBy(homeEnv, homeDir, env)
}

// PastSessions implements host.Historian.
func (h Host) PastSessions(account host.Account) ([]host.PastSession, error) {
	root := filepath.Join(userDir(account), "tmp")
	projects, err := host.ListDir(root)
	sessions, listErr := host.SessionsIn(projects, func(project os.DirEntry) (sessions []host.PastSession, err error) {
		if !host.IsDir(root, project) {
			return nil, nil
		}
		dir := filepath.Join(root, project.Name(), "chats")
		entries, err := host.ListDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if id := sessionIn(path); id != "" {
				stamp := host.Stamp(path)
				for file := range subagentFiles(path, id) {
					stamp += host.Stamp(file)
				}
				sessions = append(sessions, host.PastSession{Record: registry.Record{ID: id, Host: h.Name(), Transcript: path, Env: account}, Stamp: stamp})
			}
		}
		return sessions, err
	})
	return sessions, errors.Join(err, listErr)
}

// sessionIn is "" for a file that is no session's, and for an older version's that a resume has since converted.
func sessionIn(path string) string {
	kind := filepath.Ext(path)
	if !strings.HasPrefix(filepath.Base(path), "session-") || kind != ".jsonl" && (kind != ".json" || regular.Exists(path+"l")) {
		return ""
	}
	return sessionID(path)
}

// NewHistorySource implements host.Historian.
func (Host) NewHistorySource(rec registry.Record, prices *price.Table) host.Source {
	s := newSource(rec, prices)
	s.forHistory, s.mainFiles = true, []string{rec.Transcript} // PastSessions lists each file of a session.
	return s
}

// ResumeCommand implements host.Historian.
func (h Host) ResumeCommand(rec registry.Record) []string {
	return host.InAccount(homeEnv, homeDir(rec.Env), homeDir(host.PickEnv("HOME")), h.Name(), "--resume", rec.ID)
}
