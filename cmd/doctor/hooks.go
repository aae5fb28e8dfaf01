package doctor

import (
	"os"
	"slices"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
)

// transcriptLag is how long after a session's last hook its agent may still write.
const transcriptLag = time.Minute

// hookFindings says what has really arrived from a host's agents.
func hookFindings(h host.Host, in host.Installation, live []registry.Record) (found []finding) {
	for _, process := range in.Running {
		if in.Installed && !slices.ContainsFunc(live, func(rec registry.Record) bool { return rec.Process == process }) {
			found = append(found, finding{subject: h.Name(), result: noHookFromProcess, pid: process.PID})
		}
	}
	sessions := slices.DeleteFunc(withHooks(registry.All()), func(rec registry.Record) bool { return rec.Host != h.Name() })
	var last time.Time
	for _, rec := range sessions {
		if at := modified(fifo.ForSession(rec.ID).Journal()); at.After(last) {
			last = at
		}
	}
	switch {
	case last.IsZero() && in.Installed:
		return append(found, finding{subject: h.Name(), result: noHookYet})
	case last.IsZero():
		return found
	case in.Installed && ranWithoutHooks(h, sessions, last.Add(transcriptLag)):
		return append(found, finding{subject: h.Name(), result: hooksStopped, time: last})
	}
	return append(found, finding{subject: h.Name(), result: hooksArrive, time: last})
}

// ranWithoutHooks reports that the agent's own records have a session that sent no hook, and was written to after since.
// It cannot tell where one file holds every session.
func ranWithoutHooks(h host.Host, hooked []registry.Record, since time.Time) bool {
	historian, ok := h.(host.Historian)
	if !ok {
		return false
	}
	for _, account := range historian.Accounts(nil) {
		past, _ := historian.PastSessions(account)
		for _, s := range past {
			same := func(rec registry.Record) bool { return rec.ID == s.ID || rec.Transcript == s.Transcript }
			if modified(s.Transcript).After(since) && !slices.ContainsFunc(hooked, same) {
				return true
			}
		}
	}
	return false
}

func withHooks(records []registry.Record) []registry.Record {
	return slices.DeleteFunc(records, func(rec registry.Record) bool { return rec.Found })
}

// modified is zero for a file that is missing.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
