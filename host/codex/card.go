package codex

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"agent-hud/fifo"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// maxForkDepth bounds how many forks of forks are followed.
const maxForkDepth = 100

// cardSearch is how far a rollout has been searched, and what was found.
type cardSearch struct {
	Position fifo.Position  `json:"position"`
	State    host.CardState `json:"state"`
}

// FindCard implements host.CardFinder. It goes on from the last search.
func (Host) FindCard(rec registry.Record, budget int64) host.CardState {
	savedPath := filepath.Join(registry.Dir(rec.ID), "card-search.json")
	saved, _ := store.Load[cardSearch](savedPath)
	search := searchForCard(rec.Transcript, saved, 0, &budget, maxForkDepth)
	if search != saved && search.State >= host.CardNeverSent {
		store.Log("hook", store.Save(savedPath, search))
	}
	return search.State
}

// searchForCard reads a rollout up to the ordinal end, if that is set, and first the base that it goes on from.
// Codex never takes a card back, but a compaction drops it.
func searchForCard(path string, from cardSearch, end int, budget *int64, depth int) cardSearch {
	info, err := os.Stat(path)
	if err != nil || depth == 0 {
		return cardSearch{State: host.CardUnknown}
	} else if *budget -= max(0, info.Size()-from.Position.Offset); *budget < 0 {
		return cardSearch{State: host.CardOverBudget}
	}
	tail, state, first := fifo.Tail{Path: path, Position: from.Position}, max(from.State, host.CardNeverSent), from.Position.Offset == 0
	_, err = tail.Read(info.Size(), func(raw []byte) {
		kind, marked := string(host.Leading(raw, "type")), bytes.Contains(raw, []byte(guidance.CardMark))
		if !first && !marked && kind != "compacted" {
			return
		}
		line := host.FieldsOf(raw)
		switch payload := line.Object("payload"); {
		case first:
			if b := baseOf(payload); b.Thread != "" {
				state = searchForCard(findRollout(homeOf(path), b.Thread), cardSearch{}, b.End, budget, depth-1).State
			}
		case end > 0 && line.Count("ordinal") >= end:
		case kind == "compacted" && state != host.CardNeverSent:
			state = host.CardDropped
		case kind == "response_item" && payload.Is("role", "developer"): // A tool's output may quote the mark too.
			state = host.CardAnswered
		}
		first = false
	})
	if errors.Is(err, fifo.ErrRewritten) {
		return searchForCard(path, cardSearch{}, end, budget, depth-1)
	}
	return cardSearch{tail.Position, state}
}
