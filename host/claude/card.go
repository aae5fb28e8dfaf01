package claude

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"agent-hud/fifo"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// recentLines is how many lines a saved search remembers. A new line nearly always continues the last one.
const recentLines = 16

// cardSearch is how far a transcript has been searched. A transcript is a tree whose last line is the
// conversation's leaf, so a card counts only if that line descends from it.
type cardSearch struct {
	Position fifo.Position `json:"position"`
	// Lines are those from the first card on, oldest first. Trimmed is set if older ones were left out.
	Lines   []searchedLine `json:"lines"`
	Trimmed bool           `json:"trimmed"`
	// Inherited is set if the latest prompt named the line before it as its parent, and brought no card.
	Inherited bool `json:"inherited,omitempty"`
}

type searchedLine struct {
	UUID  string         `json:"uuid"`
	State host.CardState `json:"state"`
}

var errOverBudget = errors.New("the search would read too much")

// FindCard implements host.CardFinder. It goes on from the last search.
func (Host) FindCard(rec registry.Record, budget int64) host.CardState {
	path := rec.Transcript
	if _, err := os.Stat(path); err != nil {
		if path, err = originOf(rec, budget); err != nil {
			return host.CardOverBudget
		} else if path == "" {
			return host.CardUnknown
		}
	}
	savedPath := filepath.Join(registry.Dir(rec.ID), "card-search.json")
	saved, _ := store.Load[cardSearch](savedPath)
	search := saved
	err := search.advance(path, budget)
	if err != nil && !errors.Is(err, errOverBudget) {
		search = cardSearch{}
		err = search.advance(path, budget)
	}
	if err != nil {
		return host.CardOverBudget
	}
	if extra := len(search.Lines) - recentLines; extra > 0 {
		search.Lines, search.Trimmed = search.Lines[extra:], true
	}
	if search.Position != saved.Position {
		store.Log("hook", store.Save(savedPath, search))
	}
	if len(search.Lines) == 0 {
		return host.CardNeverSent
	}
	return search.Lines[len(search.Lines)-1].State
}

// advance reads the lines that the transcript has gained. After any error but errOverBudget, the search
// has to start again from the top.
func (s *cardSearch) advance(path string, budget int64) (err error) {
	if info, statErr := os.Stat(path); statErr == nil && info.Size()-s.Position.Offset > budget {
		return errOverBudget
	}
	states := map[string]host.CardState{}
	for _, line := range s.Lines {
		states[line.UUID] = line.State
	}
	tail := fifo.Tail{Path: path, Position: s.Position}
	_, readErr := tail.Read(budget, func(raw []byte) {
		if s.Inherited && len(s.Lines) > 0 && bytes.Contains(raw, []byte(noLeaf)) && isRewindMark(host.FieldsOf(raw)) {
			last := &s.Lines[len(s.Lines)-1] // The conversation was emptied: see rewindMarked.
			last.State, states[last.UUID] = host.CardDropped, host.CardDropped
		}
		marked := bytes.Contains(raw, []byte(guidance.CardMark))
		if !marked && len(states) == 0 || !bytes.HasPrefix(raw, []byte(`{"parentUuid":`)) {
			return
		}
		line := host.FieldsOf(raw)
		parentState, known := states[line.Text("parentUuid")]
		state := max(host.CardDropped, parentState)
		switch {
		// Logs of requests and of tool results may quote the mark too.
		case marked && line.Object("attachment").Text("type") == "hook_additional_context":
			state, s.Inherited = host.CardUnanswered, false
		case len(states) == 0:
			return
		case line.Text("subtype") == "compact_boundary":
			state = cardAfterCompaction(line, states)
		case !known && s.Trimmed && line.Text("parentUuid") != "":
			err = errors.New("a rewind went back past the lines that were saved")
		case state == host.CardUnanswered && (line.Text("type") == "assistant" || bytes.Contains(raw, []byte(interruptMark))):
			state = host.CardAnswered
		}
		if line.Object("origin").Is("kind", "human") && len(s.Lines) > 0 {
			s.Inherited = line.Text("parentUuid") == s.Lines[len(s.Lines)-1].UUID
		}
		uuid := line.Text("uuid")
		states[uuid], s.Lines = state, append(s.Lines, searchedLine{uuid, state})
	})
	if s.Position = tail.Position; errors.Is(readErr, fifo.ErrRewritten) {
		return readErr
	}
	return err
}

// cardAfterCompaction looks for the card among the few messages that a compaction keeps.
func cardAfterCompaction(boundary host.Fields, states map[string]host.CardState) host.CardState {
	kept := boundary.Get("compactMetadata").Get("preservedMessages.uuids").Array()
	if slices.ContainsFunc(kept, func(uuid gjson.Result) bool { return states[uuid.Str] == host.CardUnanswered }) {
		return host.CardAnswered
	}
	return host.CardDropped
}
