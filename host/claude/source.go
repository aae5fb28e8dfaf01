package claude

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// source reads a session's transcript, those of its subagents, and the status
// file in which the process says what it is doing.
type source struct {
	rec    registry.Record
	prices *price.Table
	// serverNames gives the true names of MCP servers, by the form that tool names use.
	serverNames func() map[string]string
	progress    progress
}

type progress struct {
	Files []*transcriptFile
	// Status is the last event that the status file gave.
	Status session.Event
}

// NewSource implements host.Host.
func (h Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	s := &source{rec: rec, prices: prices, serverNames: sync.OnceValue(func() map[string]string {
		names := map[string]string{}
		for _, server := range host.MCPServers(h, rec) {
			names[host.ServerNameInTools(server.Name)] = server.Name
		}
		return names
	})}
	if filepath.IsAbs(rec.Transcript) {
		s.add(rec.Transcript, "")
		s.add(s.sideRequestsPath(), "")
	}
	return s
}

func (s *source) add(path, agent string) {
	s.progress.Files = append(s.progress.Files, &transcriptFile{Tail: fifo.Tail{Path: path}, Agent: agent, Open: map[string]call{}})
}

func (s *source) Progress() any {
	for _, file := range s.progress.Files {
		file.Growth.Sanitize()
		for id, c := range file.Open {
			file.Open[id] = c.sanitized()
		}
	}
	return &s.progress
}

func (s *source) subagentDir() string {
	return filepath.Join(strings.TrimSuffix(s.rec.Transcript, ".jsonl"), "subagents")
}

func (s *source) sideRequestsPath() string {
	return filepath.Join(s.subagentDir(), "model-calls", "calls.jsonl.record")
}

func (s *source) statusPath() string {
	return filepath.Join(configDir(s.rec.Env), "sessions", strconv.Itoa(s.rec.Process.PID)+".json")
}

func (s *source) Paths() []string {
	if len(s.progress.Files) == 0 {
		return []string{s.statusPath()}
	}
	return []string{s.statusPath(), s.rec.Transcript, s.subagentDir(), s.sideRequestsPath()}
}

func (s *source) Read(emit func(session.Event)) (more bool, err error) {
	s.findSubagents()
	s.readStatus(emit)
	for _, file := range s.progress.Files {
		t := transcript{source: s, transcriptFile: file, sink: emit}
		if file.Tail.Path == s.sideRequestsPath() {
			t.sink = onlySideRequests(emit)
		}
		unread, readErr := file.Tail.Read(host.ReadBudget, t.decode)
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
	if len(s.progress.Files) == 0 {
		return
	}
	known := map[string]bool{}
	for _, file := range s.progress.Files {
		known[file.Agent] = true
	}
	entries, _ := os.ReadDir(s.subagentDir())
	for _, entry := range entries {
		name, isAgent := strings.CutPrefix(entry.Name(), "agent-")
		if id, isLog := strings.CutSuffix(name, ".jsonl"); isAgent && isLog && !known[id] {
			s.add(filepath.Join(s.subagentDir(), entry.Name()), id)
		}
	}
}

// readStatus gives the only sign that a permission prompt was answered. The file is
// rewritten in place, so a torn read is skipped: another change will follow.
func (s *source) readStatus(emit func(session.Event)) {
	file := host.ReadJSON(s.statusPath())
	id, updated := file.Get("sessionId").Str, file.Get("statusUpdatedAt")
	if id == "" || !updated.Exists() {
		return
	}
	e := session.Event{Kind: session.PhaseReported, At: time.UnixMilli(updated.Int()).UTC()}
	switch status, why := file.Get("status").Str, file.Get("waitingFor").Str; {
	case id != s.rec.ID:
		// The file may lag behind the hooks, so naming an earlier session proves nothing.
		if other, _ := registry.Load(id); other.Process == s.rec.Process {
			return
		}
		e.Kind = session.SessionUnconfirmed
	case status == "busy":
		e.Phase = session.Active
	case status == "idle" || status == "shell": // only a background command runs
		e.Phase = session.Idle
	case status == "waiting" && why != "dialog open": // the person opened that dialog
		e.Phase, e.Text = session.Waiting, why
	default:
		return
	}
	if e = host.WithOrigin(e, session.Event{Session: s.rec.ID, FromTranscript: true}).Masked(); !reflect.DeepEqual(e, s.progress.Status) {
		s.progress.Status = e
		emit(e)
	}
}
