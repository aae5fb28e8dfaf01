package feed

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"agent-hud/fifo"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// Once reads everything to its end and returns one Snapshot. It needs no pane,
// leaves the FIFO alone and starts no cgc.
func Once(ctx context.Context, picker Picker) (Snapshot, error) {
	prices := price.Load()
	s, err := picked(picker, prices)
	if err != nil {
		return Snapshot{}, err
	}
	p := newWorkspaceState(cmp.Or(s.rec.Root, picker.Root))
	var readers sync.WaitGroup
	var rest []session.Summary
	readers.Go(func() { p.git = readGit(ctx, p.root) })
	readers.Go(func() { p.gate = p.readGate() })
	readers.Go(func() { rest = (&others{prices: prices}).read(ctx, s.id, nil) })
	err = s.replay()
	readers.Wait()
	return p.snapshot(s, rest), err
}

// Summary is the Session of Once, without the work of the rest.
func Summary(picker Picker) (session.Summary, error) {
	s, err := picked(picker, price.Load())
	if err != nil {
		return session.Summary{}, err
	}
	err = s.replay()
	return s.summary(), err
}

func picked(picker Picker, prices *price.Table) (*reader, error) {
	s := &reader{id: picker.pick(registry.Record{}), caughtUp: true}
	if s.id != "" && !s.identify(prices) {
		return nil, fmt.Errorf("no session %q is on record", s.id)
	}
	return s, nil
}

func (s *reader) replay() error {
	if s.id == "" {
		return nil
	}
	err := s.catchUp(&fifo.Tail{Path: fifo.ForSession(s.id).Journal()})
	if !s.rec.Process.Alive() {
		s.died(s.lastSign())
	}
	return err
}
