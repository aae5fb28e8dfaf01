package opencode

import (
	"path/filepath"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/sqlite"
	"agent-hud/session/price"
)

// sessionsQuery gives a row for each session and each of its subagents: the session's id, and a text that changes
// when the thread does. A session's own row is not touched when its last reply is completed.
const sessionsQuery = `WITH RECURSIVE family(top, id) AS (
		SELECT id, id FROM session WHERE parent_id IS NULL OR parent_id NOT IN (SELECT id FROM session)
		UNION SELECT top, session.id FROM session JOIN family ON parent_id = family.id)
	SELECT top, concat_ws(' ', id, time_updated, title, (
		SELECT concat_ws(' ', id, time_updated, length(data)) FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1))
	FROM family JOIN session USING (id) ORDER BY top`

// Accounts implements host.Historian. An account is one store.
func (Host) Accounts(env map[string]string) (accounts []host.Account) {
	envs := []map[string]string{env}
	if env == nil {
		envs = []map[string]string{environment(), host.PickEnv("HOME", dataHomeEnv), host.PickEnv("HOME")}
	}
	for _, env := range envs {
		if path := realStorePath(env); path != "" {
			accounts = host.AddAccount(accounts, host.Account{storeEnv: path})
		}
	}
	return accounts
}

// realStorePath is the one spelling of storePath. SQLite keeps its log beside the file that a link leads to.
func realStorePath(env map[string]string) string {
	path := storePath(env)
	if path == "" {
		return ""
	}
	return host.RealDir(filepath.Join(host.RealDir(filepath.Dir(path)), filepath.Base(path)))
}

// PastSessions implements host.Historian.
func (h Host) PastSessions(account host.Account) (sessions []host.PastSession, err error) {
	path := storePath(account)
	err = sqlite.View(path, func(db sqlite.DB) error {
		return db.Query(sessionsQuery, func(row sqlite.Row) bool {
			if id := row.ColumnText(0); len(sessions) == 0 || sessions[len(sessions)-1].ID != id {
				sessions = append(sessions, host.PastSession{Record: registry.Record{ID: id, Host: h.Name(), Transcript: path, Env: account}})
			}
			sessions[len(sessions)-1].Stamp += host.Hash(row.ColumnRawText(1))
			return true
		})
	})
	return sessions, err
}

// NewHistorySource implements host.Historian. Of the parts, which are most of the store, it reads only the first prompt's.
func (Host) NewHistorySource(rec registry.Record, prices *price.Table) host.Source {
	s := newSource(rec, prices)
	s.forHistory = true
	return s
}

// ResumeCommand implements host.Historian.
func (h Host) ResumeCommand(rec registry.Record) []string {
	command := []string{h.Name(), "--session", rec.ID}
	if path := realStorePath(rec.Env); path != realStorePath(environment()) {
		return append([]string{"env", storeEnv + "=" + path}, command...)
	}
	return command
}
