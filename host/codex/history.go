package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"agent-hud/host"
	"agent-hud/internal/parallel"
	"agent-hud/internal/registry"
	"agent-hud/session/price"
)

// Accounts implements host.Historian.
func (Host) Accounts(env map[string]string) []host.Account {
	return host.AccountsBy(homeEnv, codexHome, env)
}

// PastSessions implements host.Historian. A subagent's rollout is listed too, under its session's id,
// since its parent's need not name it.
func (h Host) PastSessions(account host.Account) (sessions []host.PastSession, err error) {
	home := codexHome(account)
	current, err := rolloutsIn(filepath.Join(home, sessionsDir), 3)
	archived, archiveErr := rolloutsIn(filepath.Join(home, archiveDir), 0)
	titles := titlesOf(home)
	sessions = parallel.Map(append(current, archived...), func(path string) host.PastSession {
		stamp := host.Stamp(path)
		if stamp == 0 {
			return host.PastSession{}
		}
		rec := registry.Record{ID: cmp.Or(headerOf(path, "session_id"), threadOf(path)), Host: h.Name(), Transcript: path, Env: account}
		return host.PastSession{Record: rec, Stamp: stamp + host.Hash(titles.line(threadOf(path)))}
	})
	sessions = slices.DeleteFunc(sessions, func(s host.PastSession) bool { return s.ID == "" })
	return sessions, errors.Join(err, archiveErr)
}

// rolloutsIn lists the rollouts in dir, and in the directories down to depth below it.
func rolloutsIn(dir string, depth int) (paths []string, err error) {
	entries, err := host.ListDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); depth > 0 && host.IsDir(dir, entry) {
			more, listErr := rolloutsIn(path, depth-1)
			paths, err = append(paths, more...), errors.Join(err, listErr)
		} else if threadOf(path) != "" {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// NewHistorySource implements host.Historian.
func (Host) NewHistorySource(rec registry.Record, prices *price.Table) host.Source {
	s := newSource(rec, prices)
	s.forHistory = true
	return s
}

// ResumeCommand implements host.Historian.
func (h Host) ResumeCommand(rec registry.Record) []string {
	return host.InAccount(homeEnv, codexHome(rec.Env), codexHome(host.PickEnv("HOME")), h.Name(), "resume", rec.ID)
}
