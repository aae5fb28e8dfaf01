package claude

import (
	"os"
	"path/filepath"
	"strings"

	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

const (
	// firstWithSubagentDir is the oldest version known to keep subagents' files in a directory of the session's.
	firstWithSubagentDir = "2.1.34"
	// nestingLimit bounds the search below that directory. A workflow's agents are two deep.
	nestingLimit = 5
)

// oldSubagents is what a main transcript says of the subagents of older versions.
type oldSubagents struct {
	// Beside is set if their files may lie beside it, among those of other sessions.
	Beside     bool
	SearchedAt int64 // its offset when they were last looked for
	Inline     inlineAgents
}

func subagentDirOf(transcript string) string {
	return filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
}

func (s *source) subagentDir() string { return subagentDirOf(s.rec.Transcript) }

func (s *source) subagentPaths() []string {
	return append([]string{s.subagentDir(), namedFilesDir(s.rec.ID)}, s.nestedDirs...)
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

// agentNamedBy returns the subagent that a file is named for.
func agentNamedBy(name string) (id string, ok bool) {
	id, isAgent := strings.CutPrefix(name, "agent-")
	id, isLog := strings.CutSuffix(id, ".jsonl")
	return id, isAgent && isLog
}

// findSubagents adds the files that are new, and reports whether there were any.
func (s *source) findSubagents() bool {
	before := len(s.progress.Files)
	if before == 0 {
		return false
	}
	known := make(map[string]bool, before)
	for _, file := range s.progress.Files {
		known[file.Tail.Path] = true
	}
	add := func(path, agent string) {
		if !known[path] {
			known[path] = true
			s.add(path, agent)
		}
	}
	s.nestedDirs = s.nestedDirs[:0]
	s.searchDir(s.subagentDir(), 0, add)
	s.searchNamed(add)
	if main := s.progress.Files[0]; main.Subagents.Beside && main.Subagents.SearchedAt != main.Tail.Offset {
		main.Subagents.SearchedAt = main.Tail.Offset
		s.searchBeside(add)
	}
	return len(s.progress.Files) > before
}

func (s *source) searchDir(dir string, depth int, add func(path, agent string)) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if id, ok := agentNamedBy(entry.Name()); ok {
			add(filepath.Join(dir, entry.Name()), id)
		} else if entry.IsDir() && depth < nestingLimit {
			nested := filepath.Join(dir, entry.Name())
			s.nestedDirs = append(s.nestedDirs, nested)
			s.searchDir(nested, depth+1, add)
		}
	}
}

func (s *source) searchBeside(add func(path, agent string)) {
	dir := filepath.Dir(s.rec.Transcript)
	for _, name := range siblingsIn(dir)[s.rec.ID] {
		id, _ := agentNamedBy(name)
		add(filepath.Join(dir, name), id)
	}
}

// namedFile is a subagent's transcript that a hook named, and that no search would find.
type namedFile struct {
	Agent string `json:"agent"`
	Path  string `json:"path"`
}

func namedFilesDir(id string) string { return filepath.Join(registry.Dir(id), "subagents") }

func (p *payload) noteAgentTranscript() {
	path := filepath.Clean(p.Text("agent_transcript_path"))
	_, usualName := agentNamedBy(filepath.Base(path))
	below, usualDir := strings.CutPrefix(path, subagentDirOf(p.Transcript)+"/")
	if usualName && usualDir && strings.Count(below, "/") <= nestingLimit || p.Subagent == "" || !filepath.IsAbs(path) {
		return
	}
	store.Log("hook", store.Save(filepath.Join(namedFilesDir(p.Session), store.Key(path)+".json"), namedFile{session.Label(p.Subagent), path}))
}

func (s *source) searchNamed(add func(path, agent string)) {
	entries, _ := os.ReadDir(namedFilesDir(s.rec.ID))
	for _, entry := range entries {
		if file, err := store.Load[namedFile](filepath.Join(namedFilesDir(s.rec.ID), entry.Name())); err == nil {
			add(file.Path, file.Agent)
		}
	}
}
