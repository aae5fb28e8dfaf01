package feed

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"agent-hud/cgc/client"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/all"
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

// ForStatusLine is the little that a status line shows, from the host's latest quote.
// It reads no transcript and scans no file, so the graph shows only while it is kept.
func ForStatusLine(quote session.Event) Snapshot {
	s := &reader{id: quote.Session}
	s.state.Apply(quote)
	var snap Snapshot
	if s.rec, _ = registry.Load(s.id); s.rec.ID != "" {
		if h, err := all.Named(s.rec.Host); err == nil {
			s.window = host.ContextWindow(h, s.rec)
		}
		if gate := client.Recorded(s.rec.Root); gate.Watched {
			snap.Graph = gate
		}
	}
	if snap.Session = s.summary(); snap.Session.Cost.Source != session.HostReported {
		snap.Session.Cost.USD = nil // No transcript was read.
	}
	return snap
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
