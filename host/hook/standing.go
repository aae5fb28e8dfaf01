package hook

import (
	"context"
	"errors"
	"sync"

	"agent-hud/cgc"
	"agent-hud/cgc/keeper"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
)

// A briefer keeps an agent that must not wait for us supplied with what to say
// at its next prompt. It lasts as long as that agent is on one session.
type briefer struct {
	call
	push func(host.Guidance) error
	stop context.CancelFunc

	mu   sync.Mutex
	last host.Guidance
	// ifTold is what will have been said once the last note is.
	ifTold guidance.Sent
}

// brief pushes what holds now, and again whenever the gate changes.
func (c *call) brief() *briefer {
	ctx, stop := context.WithCancel(context.Background())
	b := &briefer{call: *c, push: c.Push, stop: stop, last: host.Guidance{Status: "none yet"}}
	watches := watch.New()
	watches.Watch(1, keeper.RecordPath(c.rec.Root))
	logError(b.update(nil))
	go func() {
		defer logPanic()
		defer watches.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case <-watches.C:
				watches.Take()
				logError(b.update(nil))
			}
		}
	}()
	return b
}

// update books what the agent took of the last push, and pushes any news.
func (b *briefer) update(took *host.Delivery) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var errs []error
	delivery, _ := store.Load[guidance.Delivery](b.deliveryPath(""))
	told := b.told()
	if took != nil {
		errs = append(errs, b.book(*took, &delivery))
		if took.Note != "" && took.Note == b.last.Note {
			told.Covered, told.Steered = b.ifTold.Covered, b.ifTold.Steered
		}
	}
	gate := b.Gate(b.rec.Root)
	next := host.Guidance{Notice: b.notice(&told, gate), Status: status(gate)}
	errs = append(errs, store.Save(b.toldPath(), told))
	if delivery.Due(gate) {
		next.Card = guidance.Card
	}
	b.ifTold = told
	if next.Note = b.note(&b.ifTold, gate); next != b.last {
		b.last = next
		errs = append(errs, b.push(next))
	}
	return errors.Join(errs...)
}

// book records a delivery. The card is never held, as this agent forgets it after each prompt.
func (b *briefer) book(took host.Delivery, delivery *guidance.Delivery) error {
	outcome := session.Done
	switch {
	case took.Failed:
		delivery.Failures, outcome = delivery.Failures+1, session.Failed
	case took.Card && (!delivery.Promised || delivery.Failures > 0):
		delivery.Promised, delivery.Failures = true, 0
	default:
		return nil
	}
	b.now = b.Now()
	return errors.Join(store.Save(b.deliveryPath(""), *delivery), b.noteDelivery(outcome))
}

// status is the gate in the agent's own footer.
func status(gate cgc.Gate) string {
	if gate.State == cgc.Unknown && gate.Cause == "" || gate.Disabled() {
		return ""
	}
	return "graph " + string(gate.State)
}
