package claude

import (
	"bytes"
	"math"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"agent-hud/fifo"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/registry"
)

// FindCard implements host.CardFinder. A transcript is a tree whose last line is the
// conversation's leaf, so a card counts only if that line descends from it.
func (Host) FindCard(rec registry.Record) host.CardState {
	path := rec.Transcript
	if _, err := os.Stat(path); err != nil {
		if path = rec.Origin; path == "" {
			return host.CardUnknown
		}
	}
	leaf := host.CardNeverSent
	descendants := map[string]host.CardState{} // the lines that descend from a card
	tail := fifo.Tail{Path: path}
	_, _ = tail.Read(math.MaxInt64, func(raw []byte) {
		marked := bytes.Contains(raw, []byte(guidance.CardMark))
		if !marked && len(descendants) == 0 || !bytes.HasPrefix(raw, []byte(`{"parentUuid":`)) {
			return
		}
		line := host.FieldsOf(raw)
		state := max(host.CardDropped, descendants[line.Text("parentUuid")])
		switch {
		// Logs of requests and of tool results may quote the mark too.
		case marked && line.Get("attachment").Get("type").Str == "hook_additional_context":
			state = host.CardUnanswered
		case len(descendants) == 0:
			return
		case line.Text("subtype") == "compact_boundary":
			state = cardAfterCompaction(line, descendants)
		case state == host.CardUnanswered && (line.Text("type") == "assistant" || bytes.Contains(raw, []byte(interruptMark))):
			state = host.CardAnswered
		}
		leaf = state
		descendants[line.Text("uuid")] = state
	})
	return leaf
}

// cardAfterCompaction looks for the card among the few messages that a compaction keeps.
func cardAfterCompaction(boundary host.Fields, descendants map[string]host.CardState) host.CardState {
	kept := boundary.Get("compactMetadata").Get("preservedMessages.uuids").Array()
	if slices.ContainsFunc(kept, func(uuid gjson.Result) bool { return descendants[uuid.Str] == host.CardUnanswered }) {
		return host.CardAnswered
	}
	return host.CardDropped
}
