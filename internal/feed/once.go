package feed

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"agent-hud/fifo"
	"agent-hud/internal/price"
	"agent-hud/internal/registry"
)

// Once reads everything to its end and returns one Snapshot. It needs no pane,
// leaves the FIFO alone and starts no cgc.
func Once(ctx context.Context, picker Picker) (Snapshot, error) {
	s, err := replay(picker.pick(registry.Record{}))
	if err != nil {
		return Snapshot{}, err
	}
	p := newPlace(cmp.Or(s.rec.Root, picker.Root))
	p.git, p.gate = readGit(ctx, p.root), p.readGate()
	return p.snapshot(s), nil
}

func replay(id string) (*shown, error) {
	s := &shown{id: id, caughtUp: true}
	if id == "" {
		return s, nil
	}
	if !s.identify(price.Load()) {
		return nil, fmt.Errorf("no session %q is on record", id)
	}
	journal := fifo.Tail{Path: registry.Channel(id).Journal()}
	if _, err := journal.Read(math.MaxInt64, func(record []byte) { s.journaled(record) }); err != nil {
		return nil, err
	}
	for s.readSource(); s.loading; {
		s.readSource()
	}
	if !s.rec.Process.Alive() {
		s.died(s.lastSign())
	}
	return s, nil
}
