package hook

import (
	"errors"
	"math"
	"path/filepath"
	"time"

	"agent-hud/cgc"
	"agent-hud/fifo"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

func (r *request) cardRecordPath(subagent string) string {
	name := "card.json"
	if subagent != "" {
		name = "card-" + store.Key(subagent) + ".json"
	}
	return filepath.Join(registry.Dir(r.Session), name)
}

// deliverCard keeps exactly one routing card in the sender's conversation. It sends
// the notes too, because a message gets only one reply.
func (r *request) deliverCard(gate cgc.Gate, notes host.Injection) error {
	path := r.cardRecordPath(r.Subagent)
	before, err := store.Load[guidance.CardRecord](path)
	if err != nil {
		before = r.newCardRecord()
	}
	card := r.recheckCard(before)
	if !card.Due(gate) {
		err := store.Save(path, card)
		if notes != (host.Injection{}) {
			err = errors.Join(err, r.Inject(notes))
		}
		if card.Present && !before.Present {
			err = errors.Join(err, r.journalDelivery(session.Done))
		}
		return err
	}

	sent := guidance.CardRecord{Present: true, EverSent: true, Failures: card.Failures}
	if r.Trigger == host.Prompt {
		sent.PromptAt = r.now
	}
	// Save first: if the card went out unrecorded, every prompt would add a copy.
	if err := store.Save(path, sent); err != nil {
		return errors.Join(err, r.journalDelivery(session.Failed))
	}
	notes.Model = joinLines(guidance.Card, notes.Model)
	if err := r.Inject(notes); err != nil {
		card.Failures++
		return errors.Join(err, store.Save(path, card), r.journalDelivery(session.Failed))
	}
	return r.journalDelivery(session.Done)
}

// newCardRecord returns the record for a conversation that has none on disk.
func (r *request) newCardRecord() guidance.CardRecord {
	if r.Subagent == "" {
		// After the start, either the record was lost or the session predates the install.
		return guidance.CardRecord{Unsearched: r.Trigger != host.Start}
	}
	parent, _ := store.Load[guidance.CardRecord](r.cardRecordPath(""))
	return guidance.CardRecord{EverSent: parent.EverSent}
}

// recheckCard works out whether the conversation still contains its card.
func (r *request) recheckCard(d guidance.CardRecord) guidance.CardRecord {
	withPrompt := !d.PromptAt.IsZero()
	switch {
	case r.Trigger == host.Compaction:
		// A compaction keeps the prompt that triggered it, and so a card sent with that prompt.
		d.Present, d.Unsearched = d.Present && withPrompt && !r.modelRanSince(d.PromptAt), false
	case r.Trigger == host.Resume || r.resumed || d.Unsearched:
		found := host.FindCard(r.Host, r.rec)
		d.Present, d.Unsearched = found >= host.CardUnanswered, found == host.CardUnknown
		d.EverSent, d.Failures = d.EverSent || d.Present, 0
	case r.Trigger == host.Prompt && d.Present && withPrompt:
		// Interrupting a turn before the model answers takes back the prompt and its card.
		found := host.FindCard(r.Host, r.rec)
		d.Present = found != host.CardDropped && (found != host.CardUnanswered || !r.interruptedSince(d.PromptAt))
	}
	return d
}

// These two read the journal, because the transcript may lag.

func (r *request) modelRanSince(at time.Time) bool {
	return r.journaledSince(at, func(e session.Event) bool { return e.Kind == session.ToolEnded || e.Kind == session.TurnEnded })
}

func (r *request) interruptedSince(at time.Time) bool {
	return r.journaledSince(at, func(e session.Event) bool { return e.Kind == session.TurnEnded && e.Outcome == session.Interrupted })
}

func (r *request) journaledSince(at time.Time, match func(session.Event) bool) (found bool) {
	journal := fifo.Tail{Path: fifo.ForSession(r.Session).Journal()}
	_, _ = journal.Read(math.MaxInt64, func(record []byte) {
		if !found {
			e, err := session.ParseRecord(record)
			found = err == nil && e.Agent == "" && e.At.After(at) && match(e)
		}
	})
	return found
}

func (r *request) journalDelivery(outcome session.Outcome) error {
	if r.Subagent != "" {
		return nil
	}
	return journal(r.Session, session.Event{Kind: session.CardSent, At: r.now, Session: r.Session, Outcome: outcome}.Sanitize())
}
