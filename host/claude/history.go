package claude

import (
	"cmp"
	"path/filepath"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// historySource reads the same files as source, for the index of past sessions.
type historySource struct {
	*source
	state historyProgress
}

type historyProgress struct {
	Files    *[]*transcriptFile // the source's
	Prompted bool
	// Dir and Branch are hashes of what Located last told.
	Dir, Branch uint64
}

// NewHistorySource implements host.Historian.
func (Host) NewHistorySource(rec registry.Record, prices *price.Table) host.Source {
	h := &historySource{source: newSource(rec, prices)}
	h.state.Files = &h.progress.Files
	return h
}

func (h *historySource) Progress() any { return &h.state }

func (h *historySource) Read(emit func(session.Event)) (more bool, err error) {
	if files := h.progress.Files; len(files) > 0 {
		// The transcript may be missing, or have no reply to tell its version by.
		files[0].Subagents = subagentTraces{Beside: true, SearchedAt: -1}
	}
	return h.readFiles(h.decode, func(e session.Event) {
		switch e.Kind {
		case session.Prompted:
			h.state.Prompted = true
			emit(e)
		case session.Replied, session.Located, session.Named, session.Titled:
			emit(e)
		default:
		}
	})
}

// decode is transcript.decode for the few records that the index needs.
func (h *historySource) decode(t *transcript, raw []byte) {
	isMain := t.transcriptFile == h.progress.Files[0]
	wantsPrompt := isMain && !h.state.Prompted
	switch string(host.Leading(raw, "type")) {
	case "", "assistant", "attachment", "custom-title", "ai-title":
	case "user":
		if !wantsPrompt {
			return
		}
	default:
		return
	}
	line := t.lines.FieldsOf(raw)
	t.copied = line.Raw("forkedFrom") != nil
	switch {
	case line.Is("type", "assistant"):
		if !t.advance(line) {
			return
		}
		if isMain && isSidechain(line) {
			t.inlineThread(cmp.Or(line.Text("agentId"), "inline")).spend(line)
			return
		}
		t.spend(line)
	case line.Is("type", "attachment"):
		if a := line.Object("attachment"); a.Is("type", "model_call") && t.advance(line) {
			t.sideRequest(a, line.Text("uuid"))
		}
		return
	case line.Is("type", "user"):
		if !wantsPrompt || isSidechain(line) || !t.advance(line) {
			return
		}
		h.locate(t, line)
		t.user(line)
		t.Growth = session.GrowthTracker{} // It has the prompt's text.
	default:
		t.trait(line.Text("type"), line)
		return
	}
	if isMain {
		h.locate(t, line)
	}
}

// locate tells where the session runs. A line's cwd follows the agent's shell, so after
// the first it counts only if it is the directory that the transcript is filed under.
func (h *historySource) locate(t *transcript, line host.Fields) {
	cwd := line.Raw("cwd")
	dir, branch := host.Hash(cwd), host.Hash(line.Raw("gitBranch"))
	if cwd == nil || dir == h.state.Dir && branch == h.state.Branch {
		return
	}
	text := line.Text("cwd")
	if h.state.Dir == 0 || dir == h.state.Dir || projectFolder(text) == filepath.Base(filepath.Dir(h.rec.Transcript)) {
		h.state.Dir, h.state.Branch = dir, branch
		t.emit(session.Event{Kind: session.Located, Text: text, Name: line.Text("gitBranch")})
	}
}
