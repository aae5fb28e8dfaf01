package feed

import (
	"cmp"
	"context"
	"fmt"

	"agent-hud/fifo"
	"agent-hud/internal/hosts"
	"agent-hud/internal/keeper"
	"agent-hud/internal/price"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// Once reads everything to its end and returns one Snapshot. It needs no pane,
// leaves the FIFO alone and starts no cgc.
func Once(ctx context.Context, picker Picker) (Snapshot, error) {
	prices := price.Load()
	s, err := replay(picker, prices)
	if err != nil {
		return Snapshot{}, err
	}
	p := newPlace(cmp.Or(s.rec.Root, picker.Root))
	p.git, p.gate = readGit(ctx, p.root), p.readGate()
	return p.snapshot(s, (&others{prices: prices}).read(ctx, s.id, nil)), nil
}

// Summary is the Session of Once, without the work of the rest.
func Summary(picker Picker) (session.Summary, error) {
	s, err := replay(picker, price.Load())
	if err != nil {
		return session.Summary{}, err
	}
	return s.summary(), nil
}

// Glance is the little that a status line shows, from the host's latest quote.
// It reads no transcript and scans no file, so the graph shows only while it is kept.
func Glance(quote session.Event) Snapshot {
	s := &shown{id: quote.Session}
	s.state.Apply(quote)
	var snap Snapshot
	if s.rec, _ = registry.Load(s.id); s.rec.ID != "" {
		if h, err := hosts.Named(s.rec.Host); err == nil {
			s.window = h.Window(s.rec)
		}
		if gate := keeper.Recorded(s.rec.Root); gate.Watched {
			snap.Graph = gate
		}
	}
	snap.Session = s.summary()
	return snap
}

func replay(picker Picker, prices *price.Table) (*shown, error) {
	s := &shown{id: picker.pick(registry.Record{}), caughtUp: true}
	if s.id == "" {
		return s, nil
	}
	if !s.identify(prices) {
		return nil, fmt.Errorf("no session %q is on record", s.id)
	}
	if err := s.catchUp(&fifo.Tail{Path: registry.Channel(s.id).Journal()}); err != nil {
		return nil, err
	}
	if !s.rec.Process.Alive() {
		s.died(s.lastSign())
	}
	return s, nil
}
