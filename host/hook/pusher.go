package hook

import (
	"context"
	"errors"
	"sync"

	"agent-hud/cgc/client"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
)

// A pusher keeps an agent supplied with the guidance for its next prompt, so that the
// agent never waits for us. It lasts while the agent is on one session.
type pusher struct {
	request
	push func(host.Guidance) error
	stop context.CancelFunc

	mu   sync.Mutex
	last host.Guidance
	// sentIfDelivered is what SentNotes becomes once last.Note is delivered.
	sentIfDelivered guidance.SentNotes
}

// startPusher pushes the current guidance before it returns, and again whenever the gate changes.
func (r *request) startPusher() *pusher {
	ctx, stop := context.WithCancel(context.Background())
	p := &pusher{request: *r, push: r.Push, stop: stop, last: host.Guidance{Status: "none yet"}}
	pushed := make(chan struct{})
	markPushed := sync.OnceFunc(func() { close(pushed) })
	go func() {
		defer markPushed()
		defer logPanic()
		_ = watch.Until(ctx, client.RecordPath(p.rec.Root), func() bool { // It ends only when stopped.
			logError(p.update(nil))
			markPushed()
			return false
		})
	}()
	<-pushed
	return p
}

// update records a delivery, if there is one, and pushes the guidance if it has changed.
func (p *pusher) update(delivery *host.Delivery) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var errs []error
	card, _ := store.Load[guidance.CardRecord](cardRecordPath(p.Session, ""))
	sent := p.loadSentNotes()
	if delivery != nil {
		errs = append(errs, p.recordDelivery(*delivery, &card))
		if delivery.Note != "" && delivery.Note == p.last.Note {
			sent.CoverageSent, sent.DriftSince = p.sentIfDelivered.CoverageSent, p.sentIfDelivered.DriftSince
		}
	}
	gate := p.Gate(p.rec.Root)
	next := host.Guidance{Notice: p.userNotice(&sent, gate), Status: footerStatus(gate)}
	errs = append(errs, store.Save(p.sentNotesPath(), sent))
	if card.Due(gate) {
		next.Card = guidance.Card
	}
	p.sentIfDelivered = sent
	if next.Note = p.modelNote(&p.sentIfDelivered, gate); next != p.last {
		p.last = next
		errs = append(errs, p.push(next))
	}
	return errors.Join(errs...)
}

// recordDelivery never marks the card as present: this agent forgets it after each prompt.
func (p *pusher) recordDelivery(delivery host.Delivery, card *guidance.CardRecord) error {
	outcome := session.Done
	switch {
	case delivery.Failed:
		card.Failures, outcome = card.Failures+1, session.Failed
	case delivery.Card && (!card.EverSent || card.Failures > 0):
		card.EverSent, card.Failures = true, 0
	default:
		return nil
	}
	p.now = p.Now()
	return errors.Join(store.Save(cardRecordPath(p.Session, ""), *card), p.journalDelivery(outcome))
}

// footerStatus describes the gate for the agent's footer.
func footerStatus(gate cgc.Gate) string {
	if gate.State == cgc.Unknown && gate.Cause == "" || gate.Disabled() {
		return ""
	}
	return "graph " + string(gate.State)
}
