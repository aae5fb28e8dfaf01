package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// source follows a session's transcript, those of its subagents, and the file
// in which the process says what it is doing.
type source struct {
	rec     registry.Record
	prices  *price.Table
	servers map[string]string
	logs    []*log
	agents  map[string]bool // those that have a log
}

type log struct {
	tail       fifo.Tail
	transcript transcript
}

// NewSource implements host.Host.
func (h Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	s := &source{rec: rec, prices: prices, servers: map[string]string{}, agents: map[string]bool{}}
	for _, server := range host.MCPServers(h, rec) {
		s.servers[host.ServerNameInTools(server.Name)] = server.Name
	}
	if filepath.IsAbs(rec.Transcript) {
		s.add(rec.Transcript, "")
		s.add(s.sideRequestsPath(), "")
	}
	return s
}

func (s *source) add(path, agent string) {
	s.logs = append(s.logs, &log{fifo.Tail{Path: path}, transcript{
		prices: s.prices, servers: s.servers, open: map[string]call{},
		stamp: session.Event{Session: s.rec.ID, Agent: agent, FromTranscript: true},
	}})
}

func (s *source) subagentDir() string {
	return filepath.Join(strings.TrimSuffix(s.rec.Transcript, ".jsonl"), "subagents")
}

func (s *source) sideRequestsPath() string {
	return filepath.Join(s.subagentDir(), "model-calls", "calls.jsonl.record")
}

func (s *source) presencePath() string {
	return filepath.Join(configDir(s.rec.Env), "sessions", strconv.Itoa(s.rec.Process.PID)+".json")
}

func (s *source) Paths() []string {
	if len(s.logs) == 0 {
		return []string{s.presencePath()}
	}
	return []string{s.presencePath(), s.rec.Transcript, s.subagentDir(), s.sideRequestsPath()}
}

func (s *source) Read(emit func(session.Event)) (more bool, err error) {
	s.findSubagents()
	s.presence(emit)
	for _, l := range s.logs {
		l.transcript.sink = emit
		if l.transcript.stamp.Agent == "" && l.tail.Path != s.rec.Transcript {
			l.transcript.sink = onlySideRequests(emit)
		}
		unread, readErr := l.tail.Read(host.ReadBudget, l.transcript.decode)
		if err = errors.Join(err, readErr); unread {
			return true, err
		}
	}
	return false, err
}

func onlySideRequests(emit func(session.Event)) func(session.Event) {
	return func(e session.Event) {
		if e.Purpose != "" {
			emit(e)
		}
	}
}

func (s *source) findSubagents() {
	if len(s.logs) == 0 {
		return
	}
	entries, _ := os.ReadDir(s.subagentDir())
	for _, entry := range entries {
		name, isAgent := strings.CutPrefix(entry.Name(), "agent-")
		if id, isLog := strings.CutSuffix(name, ".jsonl"); isAgent && isLog && !s.agents[id] {
			s.agents[id] = true
			s.add(filepath.Join(s.subagentDir(), entry.Name()), id)
		}
	}
}

// presence is the only sign that a permission prompt was answered. The file is
// rewritten in place, so a torn read is passed over: another change will follow.
func (s *source) presence(emit func(session.Event)) {
	file := host.ReadJSON(s.presencePath())
	id, updated := file.Get("sessionId").Str, file.Get("statusUpdatedAt")
	if id == "" || !updated.Exists() {
		return
	}
	e := session.Event{Kind: session.PhaseReported, At: time.UnixMilli(updated.Int())}
	switch status, why := file.Get("status").Str, file.Get("waitingFor").Str; {
	case id != s.rec.ID:
		// The file may lag behind the hooks, so a session that they have told of proves nothing.
		if other, _ := registry.Load(id); other.Process == s.rec.Process {
			return
		}
		e.Kind = session.SessionUnconfirmed
	case status == "busy":
		e.Phase = session.Active
	case status == "idle" || status == "shell": // only a background command runs
		e.Phase = session.Idle
	case status == "waiting" && why != "dialog open": // that one the person opened
		e.Phase, e.Text = session.Waiting, why
	default:
		return
	}
	emit(host.WithOrigin(e, session.Event{Session: s.rec.ID, FromTranscript: true}))
}
