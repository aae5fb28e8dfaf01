package claude

import (
	"os"
	"path/filepath"
	"strings"

	"agent-hud/session"
)

func (s *source) subagentDir() string {
	return filepath.Join(strings.TrimSuffix(s.rec.Transcript, ".jsonl"), "subagents")
}

func (s *source) sideRequestsPath() string {
	return filepath.Join(s.subagentDir(), "model-calls", "calls.jsonl.record")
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
