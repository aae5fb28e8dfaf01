package claude

import (
	"bytes"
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
	// cwd and branch are the latest line's, as JSON.
	cwd, branch []byte
}

type historyProgress struct {
	Files    *[]*transcriptFile // the source's
	Prompted bool
	Place    place // of the latest Located event
}

// place has hashes in place of the texts.
type place struct{ Dir, Branch uint64 }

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
		files[0].Subagents = oldSubagents{Beside: true, SearchedAt: -1}
	}
	return h.readFiles(h.decode, func(e session.Event) {
		h.state.Prompted = h.state.Prompted || e.Kind == session.Prompted
		if host.InHistory(e.Kind) {
			emit(e)
		}
	})
}

// decode is transcript.decode for the few records that the index needs.
func (h *historySource) decode(t *transcript, raw []byte) {
	isMain := t.transcriptFile == h.progress.Files[0]
	wantsPrompt := isMain && !h.state.Prompted
	if !mayMatter(raw, wantsPrompt) {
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
		t.nameOrMode(line.Text("type"), line)
		return
	}
	if isMain {
		h.locate(t, line)
	}
}

// mayMatter rules out most of a transcript's bytes by the start of their lines: results, attachments and requests.
func mayMatter(raw []byte, wantsPrompt bool) bool {
	switch string(host.Leading(raw, "type")) {
	case "assistant", "custom-title", "ai-title":
		return true
	case "user":
		return wantsPrompt
	case "", "attachment":
		kind := host.Leading(raw, "attachment", "type")
		return kind == nil || string(kind) == "model_call"
	}
	return false
}

// locate tells where the session runs. A line's cwd follows the agent's shell, so after
// the first it counts only if it is the directory that the transcript is filed under.
func (h *historySource) locate(t *transcript, line host.Fields) {
	cwd, branch := line.Raw("cwd"), line.Raw("gitBranch")
	if cwd == nil || bytes.Equal(cwd, h.cwd) && bytes.Equal(branch, h.branch) {
		return
	}
	h.cwd, h.branch = append(h.cwd[:0], cwd...), append(h.branch[:0], branch...)
	e, now := session.Event{Kind: session.Located, Text: line.Text("cwd")}, place{host.Hash(cwd), host.Hash(branch)}
	if !line.Is("gitBranch", "HEAD") { // which stands for no branch
		e.Name = line.Text("gitBranch")
	}
	last := &h.state.Place
	if now != *last && (*last == place{} || now.Dir == last.Dir || projectFolder(e.Text) == filepath.Base(filepath.Dir(h.rec.Transcript))) {
		*last = now
		t.emit(e)
	}
}
