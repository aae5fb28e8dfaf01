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

func (c *call) deliveryPath(subagent string) string {
	name := "card.json"
	if subagent != "" {
		name = "card-" + store.Key(subagent) + ".json"
	}
	return filepath.Join(registry.Dir(c.Session), name)
}

// guide keeps exactly one routing card in the conversation that the message is
// from. The notes go along, as a message has one reply.
func (c *call) guide(gate cgc.Gate, notes host.Injection) error {
	path := c.deliveryPath(c.Subagent)
	before, err := store.Load[guidance.Delivery](path)
	if err != nil {
		before = c.firstDelivery()
	}
	delivery := c.review(before)
	if !delivery.Due(gate) {
		err := store.Save(path, delivery)
		if notes != (host.Injection{}) {
			err = errors.Join(err, c.Inject(notes))
		}
		if delivery.Held && !before.Held {
			err = errors.Join(err, c.noteDelivery(session.Done))
		}
		return err
	}

	sent := guidance.Delivery{Held: true, Promised: true, Failures: delivery.Failures}
	if c.Trigger == host.Prompt {
		sent.WithPrompt = c.now
	}
	// Saved first: were the record lost after the card went, each prompt would add a copy.
	if err := store.Save(path, sent); err != nil {
		return errors.Join(err, c.noteDelivery(session.Failed))
	}
	notes.Model = paragraphs(guidance.Card, notes.Model)
	if err := c.Inject(notes); err != nil {
		delivery.Failures++
		return errors.Join(err, store.Save(path, delivery), c.noteDelivery(session.Failed))
	}
	return c.noteDelivery(session.Done)
}

// firstDelivery is the state of a conversation that has no record.
func (c *call) firstDelivery() guidance.Delivery {
	if c.Subagent == "" {
		// Past its start, the record was lost or the session is older than the install.
		return guidance.Delivery{Inherited: c.Trigger != host.Start}
	}
	parent, _ := store.Load[guidance.Delivery](c.deliveryPath(""))
	return guidance.Delivery{Promised: parent.Promised}
}

// review works out whether the conversation still holds its card.
func (c *call) review(d guidance.Delivery) guidance.Delivery {
	withPrompt := !d.WithPrompt.IsZero()
	switch {
	case c.Trigger == host.Compaction:
		// A prompt that sets off the compaction is kept whole, card and all.
		d.Held, d.Inherited = d.Held && withPrompt && !c.modelRanSince(d.WithPrompt), false
	case c.Trigger == host.Resume || d.Inherited:
		found := host.FindCard(c.Host, c.rec)
		d.Held, d.Inherited = found >= host.CardUnanswered, found == host.CardUnknown
		d.Promised, d.Failures = d.Promised || d.Held, 0
	case c.Trigger == host.Prompt && d.Held && withPrompt:
		// A turn that ended with nothing after the card was taken back.
		found := host.FindCard(c.Host, c.rec)
		d.Held = found != host.CardDropped && (found != host.CardUnanswered || !c.interruptedSince(d.WithPrompt))
	}
	return d
}

// The journal answers these two, since the transcript may lag.

func (c *call) modelRanSince(at time.Time) bool {
	return c.journaledSince(at, func(e session.Event) bool { return e.Kind == session.ToolEnded || e.Kind == session.TurnEnded })
}

func (c *call) interruptedSince(at time.Time) bool {
	return c.journaledSince(at, func(e session.Event) bool { return e.Kind == session.TurnEnded && e.Outcome == session.Interrupted })
}

func (c *call) journaledSince(at time.Time, match func(session.Event) bool) (found bool) {
	journal := fifo.Tail{Path: fifo.ForSession(c.Session).Journal()}
	_, _ = journal.Read(math.MaxInt64, func(record []byte) {
		if !found {
			e, err := session.ParseRecord(record)
			found = err == nil && e.Agent == "" && e.At.After(at) && match(e)
		}
	})
	return found
}

func (c *call) noteDelivery(outcome session.Outcome) error {
	if c.Subagent != "" {
		return nil
	}
	return journal(c.Session, session.Event{Kind: session.CardSent, At: c.now, Session: c.Session, Outcome: outcome}.Sanitize())
}
