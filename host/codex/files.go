package codex

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agent-hud/host"
)

// Codex keeps each thread in a rollout: sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl, or the same name in
// archived_sessions. A session is a thread and those of its subagents.
const (
	sessionsDir = "sessions"
	archiveDir  = "archived_sessions"
)

const idLength = len("00000000-0000-0000-0000-000000000000")

// threadOf is the id in a rollout's name, or "" for any other file.
func threadOf(path string) string {
	const start = len("rollout-2006-01-02T15-04-05-")
	name := filepath.Base(path)
	if len(name) < start+idLength || !strings.HasPrefix(name, "rollout-") || !strings.HasSuffix(name, ".jsonl") {
		return ""
	}
	return name[start : start+idLength]
}

// homeOf is the directory of Codex's that a rollout lies in.
func homeOf(path string) string {
	if isArchived(path) {
		return filepath.Join(path, "../..")
	}
	return filepath.Join(path, "../../../../..")
}

func isArchived(path string) bool { return filepath.Base(filepath.Dir(path)) == archiveDir }

// timeOf is when a thread or a turn began, which its id holds if that is a UUID of version 7.
func timeOf(id string) (at time.Time, ok bool) {
	if len(id) != idLength || id[14] != '7' {
		return at, false
	}
	ms, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	return time.UnixMilli(ms).UTC(), err == nil
}

// dirsOf lists where a thread's rollout may be. The day is local, in a zone that we do not know.
func dirsOf(home, thread string) (dirs []string) {
	if at, ok := timeOf(thread); ok {
		for _, days := range []int{0, -1, 1} {
			dirs = append(dirs, filepath.Join(home, sessionsDir, at.AddDate(0, 0, days).Format("2006/01/02")))
		}
	}
	return append(dirs, filepath.Join(home, archiveDir))
}

// findRollout returns the path of a thread's rollout, or "".
func findRollout(home, thread string) string {
	for _, dir := range dirsOf(home, thread) {
		entries, _ := host.ListDir(dir)
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), thread+".jsonl") && threadOf(entry.Name()) != "" {
				return filepath.Join(dir, entry.Name())
			}
		}
	}
	return ""
}

// headerOf reads one of the ids with which a rollout opens. The rest of that line takes tens of kilobytes.
func headerOf(path, name string) string {
	const idsEnd = 512
	return string(host.Leading(host.FirstLine(path, idsEnd), "payload", name))
}

// base is the part of another rollout that a fork goes on from, in place of a copy.
type base struct {
	Thread string
	// End is the ordinal of the first line that is not part of it.
	End int
}

func baseOf(header host.Fields) base {
	b := header.Object("history_base")
	return base{b.Text("thread_id"), b.Count("end_ordinal_exclusive")}
}
