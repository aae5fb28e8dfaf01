package claude

import (
	"errors"
	"path/filepath"
	"sync"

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
	// nestedDirs are those below subagentDir, as of the last search.
	nestedDirs []string
}

type progress struct {
	Files []*transcriptFile
	// Status is the last event that the status file gave.
	Status       session.Event
	DeletedTasks deletedTasks
	// MovedPromptRead is set once readMovedPrompt has found the session that this one goes on from.
	MovedPromptRead bool
}

// NewSource implements host.Host.
func (h Host) NewSource(rec registry.Record, prices *price.Table) host.Source {
	s := newSource(rec, prices)
	s.serverNames = sync.OnceValue(func() map[string]string {
		names := map[string]string{}
		for _, server := range host.MCPServers(h, rec) {
			names[host.ServerNameInTools(server.Name)] = server.Name
		}
		return names
	})
	return s
}

func newSource(rec registry.Record, prices *price.Table) *source {
	s := &source{rec: rec, prices: prices}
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

func (s *source) Paths() []string {
	if len(s.progress.Files) == 0 {
		return []string{s.statusPath()}
	}
	return append(s.subagentPaths(), s.statusPath(), s.rec.Transcript, s.taskDir(), s.sideRequestsPath())
}

func (s *source) Read(emit func(session.Event)) (more bool, err error) {
	status := host.ReadJSON(s.statusPath())
	s.readStatus(status, emit)
	s.readDeletedTasks(emit)
	s.readMovedPrompt(status, emit)
	return s.readFiles((*transcript).decode, emit)
}

func (s *source) readFiles(decode func(*transcript, []byte), emit func(session.Event)) (more bool, err error) {
	for i := 0; i < len(s.progress.Files) || s.findSubagents(); i++ {
		file := s.progress.Files[i]
		t := transcript{source: s, transcriptFile: file, sink: emit}
		if file.Tail.Path == s.sideRequestsPath() {
			t.sink = onlySideRequests(emit)
		}
		unread, readErr := file.Tail.Read(host.ReadBudget, func(line []byte) { decode(&t, line) })
		if err = errors.Join(err, readErr); unread {
			return true, err
		}
	}
	return false, err
}
