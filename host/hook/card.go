package hook

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"agent-hud/cgc"
	"agent-hud/fifo"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// journalTail is how much of the journal's end is searched for what followed a prompt: some hundred events.
const journalTail = 64 << 10

func cardRecordPath(id, subagent string) string {
	name := "card.json"
	if subagent != "" {
		name = "card-" + store.Key(subagent) + ".json"
	}
	return filepath.Join(registry.Dir(id), name)
}

// deliverCard keeps exactly one routing card in the sender's conversation. It sends
// the notes too, because a message gets only one reply.
func (r *request) deliverCard(gate cgc.Gate, notes host.Injection) error {
	path := cardRecordPath(r.Session, r.Subagent)
	before, err := store.Load[guidance.CardRecord](path)
	if err != nil {
		before = r.newCardRecord()
	}
	card := r.recheckCard(before)
	if !card.Due(gate) {
		if card != before || err != nil {
			err = store.Save(path, card)
		}
		err = errors.Join(err, r.injectNotes(notes))
		if card.Present && !before.Present {
			err = errors.Join(err, r.journalDelivery(session.Done))
		}
		return err
	}

	sent := guidance.CardRecord{Present: true, EverSent: true, Failures: card.Failures}
	if r.Trigger == host.Prompt {
		sent.PromptAt, sent.ContextBefore = r.now, loadFigures(r.Session).tokens()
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

func (r *request) injectNotes(notes host.Injection) error {
	if notes == (host.Injection{}) {
		return nil
	}
	return r.Inject(notes)
}

// addCardToRequest is for an agent whose conversation never holds the card, so that none can be lost or repeated.
// The journal is told only when the outcome changes.
func (r *request) addCardToRequest() error {
	path := cardRecordPath(r.Session, "")
	before, _ := store.Load[guidance.CardRecord](path)
	if !before.EverSent && !guidance.Ready(r.Gate(r.rec.Root)) {
		return nil
	}
	card, outcome := guidance.CardRecord{Present: true, EverSent: true}, session.Done
	err := r.Inject(host.Injection{Model: guidance.Card})
	if err != nil {
		card, outcome = guidance.CardRecord{EverSent: before.EverSent, Failures: 1}, session.Failed
	}
	if card == before {
		return nil
	}
	return errors.Join(err, store.Save(path, card), r.journalDelivery(outcome))
}

// newCardRecord returns the record for a conversation that has none on disk.
func (r *request) newCardRecord() guidance.CardRecord {
	if r.Subagent == "" {
		// After the start, either the record was lost or the session predates the install.
		return guidance.CardRecord{Unsearched: r.Trigger != host.Start}
	}
	parent, _ := store.Load[guidance.CardRecord](cardRecordPath(r.Session, ""))
	return guidance.CardRecord{EverSent: parent.EverSent}
}

// mayBeTakenBack reports whether the card came with a prompt, which Esc or a rewind can take back.
func mayBeTakenBack(d guidance.CardRecord) bool { return d.Present && !d.PromptAt.IsZero() }

// cardInDoubt reports whether the session's next prompt will have to search for the card.
func cardInDoubt(id string) bool {
	card, _ := store.Load[guidance.CardRecord](cardRecordPath(id, ""))
	return card.Unsearched || mayBeTakenBack(card)
}

// recheckCard works out whether the conversation still contains its card.
func (r *request) recheckCard(d guidance.CardRecord) guidance.CardRecord {
	switch {
	case r.Trigger == host.Compaction:
		// A compaction keeps the prompt that triggered it, and so a card sent with that prompt.
		d.Present, d.Unsearched = mayBeTakenBack(d) && !r.modelRanSince(d.PromptAt), false
	case r.Trigger == host.Resume || r.resumed || d.Unsearched:
		found := r.findCard()
		// If our record has no card, a long history has none either, and the card need not wait for the search.
		d.Unsearched = found == host.CardUnknown || found == host.CardOverBudget && (d.Present || d.Unsearched)
		d.Present = found >= host.CardUnanswered
		d.EverSent, d.Failures = d.EverSent || d.Present, 0
	case r.Trigger == host.Prompt && mayBeTakenBack(d):
		// Interrupting a turn before the model answers takes back the prompt and its card.
		found := r.findCard()
		d.Present = found != host.CardDropped && (found != host.CardUnanswered || !r.interruptedSince(d.PromptAt))
		d.Present = d.Present && !rewoundPast(loadFigures(r.Session), d)
	}
	return d
}

// rewoundPast reports whether a rewind has just taken back the card's prompt. The transcript
// shows that only after this hook has returned, but the status line runs at once.
func rewoundPast(now savedFigures, d guidance.CardRecord) bool {
	return now.Rewound && now.Figures != nil && now.Figures.TokensAt.After(d.PromptAt) && now.tokens() <= d.ContextBefore
}

// findCard searches as far as a hook may, and leaves the rest to CatchUp.
func (r *request) findCard() host.CardState {
	found := host.FindCard(r.Host, r.rec, host.ReadBudget)
	r.catchUpDue = r.catchUpDue || found == host.CardOverBudget
	return found
}

// followCard searches the turn that has just ended, so that the next prompt has its answer however long the turn was.
func (r *request) followCard() {
	if cardInDoubt(r.Session) {
		r.findCard()
	}
}

// These two read the journal, because the transcript may lag.

func (r *request) modelRanSince(at time.Time) bool {
	return r.journaledSince(at, func(e session.Event) bool { return e.Kind == session.ToolEnded || e.Kind == session.TurnEnded })
}

func (r *request) interruptedSince(at time.Time) bool {
	return r.journaledSince(at, func(e session.Event) bool { return e.Kind == session.TurnEnded && e.Outcome == session.Interrupted })
}

func (r *request) journaledSince(at time.Time, match func(session.Event) bool) bool {
	return slices.ContainsFunc(host.LastLines(fifo.ForSession(r.Session).Journal(), journalTail), func(record []byte) bool {
		e, err := session.ParseRecord(record)
		return err == nil && e.Agent == "" && e.At.After(at) && match(e)
	})
}

func (r *request) journalDelivery(outcome session.Outcome) error {
	if r.Subagent != "" {
		return nil
	}
	return journal(r.Session, session.Event{Kind: session.CardSent, At: r.now, Session: r.Session, Outcome: outcome}.Sanitize())
}
