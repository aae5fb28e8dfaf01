package claude

import (
	"cmp"

	"agent-hud/host"
	"agent-hud/internal/store"
)

// inlineAgents tells apart the subagents of version 1, which write into the main transcript and have no ids.
// Each goes by the id of the call that started it.
type inlineAgents struct {
	Expected map[string]string // calls whose subagent has not begun, with a hash of their prompt
	Tips     map[string]string // subagents, by the uuid of their latest line
	Latest   string
}

// expectInline notes a call that may start such a subagent. Later versions name the tool Agent.
func (t *transcript) expectInline(c call, block host.Fields) {
	if c.Name != "Task" || t.Agent != "" {
		return
	}
	if t.Subagents.Inline.Expected == nil {
		t.Subagents.Inline.Expected = map[string]string{}
	}
	t.Subagents.Inline.Expected[c.ID] = store.Key(block.Object("input").Text("prompt"))
}

// decodeInline reads a subagent's line in the main transcript, and is false for any other line.
func (t *transcript) decodeInline(line host.Fields, raw []byte) bool {
	if t.Agent != "" || !isSidechain(line) || t.transcriptFile != t.progress.Files[0] {
		return false
	}
	t.inlineThread(t.Subagents.Inline.agentOf(line)).decode(raw)
	return true
}

func isSidechain(line host.Fields) bool { return string(line.Raw("isSidechain")) == "true" }

// inlineThread returns a reader for one line of such a subagent.
func (t *transcript) inlineThread(agent string) *transcript {
	thread := &transcriptFile{Agent: agent, At: t.At, Open: t.Open}
	return &transcript{source: t.source, transcriptFile: thread, sink: t.sink, copied: t.copied}
}

func (a *inlineAgents) agentOf(line host.Fields) string {
	if id := line.Text("agentId"); id != "" {
		return id
	}
	parent, uuid := line.Text("parentUuid"), line.Text("uuid")
	if parent == "" {
		a.Latest = a.claim(line.Object("message").Text("content"))
	}
	a.Latest = cmp.Or(a.Tips[parent], a.Latest, uuid, "unnamed")
	if a.Tips == nil {
		a.Tips = map[string]string{}
	}
	delete(a.Tips, parent)
	a.Tips[uuid] = a.Latest
	return a.Latest
}

// claim returns a call that gave this prompt, or "".
func (a *inlineAgents) claim(prompt string) (call string) {
	key := store.Key(prompt)
	for id, expected := range a.Expected {
		if expected == key && (call == "" || id < call) {
			call = id
		}
	}
	delete(a.Expected, call)
	return call
}
