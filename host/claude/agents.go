package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/terminal"
)

// Each Claude Code process has a session file, named after its pid. One that is killed leaves it behind.

// mtimeResolution is how far apart two changes to a directory must be to give it different times.
const mtimeResolution = 50 * time.Millisecond

// ListPath implements host.AgentTracker.
func (Host) ListPath(env map[string]string) string {
	if env == nil {
		env = environment()
	}
	return filepath.Join(configDir(env), "sessions")
}

func sessionFile(env map[string]string, pid int) gjson.Result {
	return host.ReadJSON(filepath.Join(Host{}.ListPath(env), strconv.Itoa(pid)+".json"))
}

// NewFinder implements host.AgentTracker. Stale files are looked at only when a file comes or goes.
func (h Host) NewFinder() host.Finder {
	account := environment()
	dir := h.ListPath(account)
	var processes []proc.ID
	var listedAt time.Time
	return func(skip map[proc.ID]bool) (agents []host.Agent) {
		info, err := os.Stat(dir)
		if err != nil {
			return nil
		}
		if !info.ModTime().Equal(listedAt) {
			if time.Since(info.ModTime()) > mtimeResolution {
				listedAt = info.ModTime()
			}
			processes = processesWithFiles(dir, skip)
		}
		for _, process := range processes {
			if skip[process] {
				continue
			} else if file := sessionFile(account, process.PID); describes(file, process) {
				agents = append(agents, agentOf(file, process, account))
			}
		}
		return agents
	}
}

// runningAgents lists the Claude Code processes of our own account.
func runningAgents() []proc.ID {
	account := environment()
	return slices.DeleteFunc(processesWithFiles(Host{}.ListPath(account), nil), func(process proc.ID) bool {
		return !describes(sessionFile(account, process.PID), process)
	})
}

// processesWithFiles takes the processes that are known to run, which it need not look up.
func processesWithFiles(dir string, running map[proc.ID]bool) (processes []proc.ID) {
	known := map[int]proc.ID{}
	for process := range running {
		if !process.Unseen() {
			known[process.PID] = process
		}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, isSession := strings.CutSuffix(entry.Name(), ".json")
		if pid, err := strconv.Atoi(name); isSession && err == nil {
			if process, ok := known[pid]; ok {
				processes = append(processes, process)
			} else if process, err := proc.Of(pid); err == nil {
				processes = append(processes, process)
			}
		}
	}
	return processes
}

// describes reports that a session file is whole, and is not that of an earlier process with the same pid.
func describes(file gjson.Result, process proc.ID) bool {
	id := file.Get("sessionId").Str
	if id == "" || id != filepath.Base(id) || !filepath.IsAbs(file.Get("cwd").Str) {
		return false
	}
	if start, err := strconv.ParseUint(file.Get("procStart").String(), 10, 64); err == nil {
		return start == process.Start && process.Alive()
	}
	return strings.Contains(strings.Join(process.Args(), " "), Host{}.Name()) // The start is in a form that we do not know.
}

// agentOf reads the rest from the process's environment, as a hook would. The file names a tmux pane, but not its server.
func agentOf(file gjson.Result, process proc.ID, account map[string]string) host.Agent {
	getenv := process.Getenv()
	rec := registry.Record{
		ID: file.Get("sessionId").Str, Host: Host{}.Name(), Dir: file.Get("cwd").Str, Process: process,
		Attended: file.Get("kind").Str != "bg" && !strings.HasPrefix(file.Get("entrypoint").Str, "sdk"),
		Spare:    file.Get("spare").Bool(),
		Env: host.PickEnvFrom(func(name string) string {
			if name == "HOME" || name == configDirEnv {
				return account[name]
			}
			return getenv(name)
		}, envNames...),
		Since: timeOf(file.Get("startedAt")),
	}
	rec.Transcript = transcriptPath(rec.Env, rec.Dir, rec.ID)
	if rec.Attended {
		rec.Terminal = terminal.PaneOf(process)
	}
	return host.Agent{Record: rec, Forked: forkTime(file, rec), Reported: timeOf(file.Get("statusUpdatedAt"))}
}

// forkTime is zero for a session that is no fork. One that was sent to the background may be given to a
// process that was already running, whose arguments say nothing of it, but its job tells.
func forkTime(file gjson.Result, rec registry.Record) time.Time {
	if job := jobOf(file, rec); job.Get("interactiveLineage").Bool() {
		return job.Get("createdAt").Time().UTC()
	}
	if file.Get("startedAt").Exists() && slices.Contains(rec.Process.Args(), "--fork-session") {
		return rec.Since
	}
	return time.Time{}
}

// jobOf returns the state of the background job that a session file names, if that job has this session.
func jobOf(file gjson.Result, rec registry.Record) gjson.Result {
	if id := file.Get("jobId").Str; id != "" {
		if job := host.ReadJSON(filepath.Join(configDir(rec.Env), "jobs", filepath.Base(id), "state.json")); job.Get("sessionId").Str == rec.ID {
			return job
		}
	}
	return gjson.Result{}
}

// timeOf takes a missing time for now.
func timeOf(millis gjson.Result) time.Time {
	if !millis.Exists() {
		return time.Now().UTC()
	}
	return time.UnixMilli(millis.Int()).UTC()
}
