package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"agent-hud/history/changes"
	"agent-hud/host/spent"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// Once reads everything to its end and returns one Snapshot. It needs no pane,
// leaves the FIFO alone and starts no cgc.
func Once(ctx context.Context, picker Picker) (Snapshot, error) {
	prices := price.Load()
	picker.agents() // Listing them brings their records up to date.
	r, err := pickedReader(picker, prices)
	if err != nil {
		return Snapshot{}, err
	}
	w := newWorkspaceState(cmp.Or(r.rec.Root, picker.Root))

	var readers sync.WaitGroup
	var rest []session.Summary
	readers.Go(func() { w.git = readGit(ctx, w.root) })
	readers.Go(func() { w.gate = w.readGate() })
	readers.Go(func() { rest = sessions(picker.agents, prices, r.id) })
	s := &shown{reader: r}
	s.loadServers()
	err = r.readAll()
	readers.Wait()
	s.marks = loadMarks(r.rec)
	s.onDisk = readChanges(ctx, s.summary(), rest)
	snap := w.snapshot(s, rest)
	snap.addSpent(spent.Load().Spent, time.Now())
	return snap, err
}

// Summary is the Session of Once, without the work of the rest.
func Summary(picker Picker) (session.Summary, error) {
	r, err := pickedReader(picker, price.Load())
	if err != nil {
		return session.Summary{}, err
	}
	err = r.readAll()
	return new(changes.Counter).Fill(r.summary()), err
}

func pickedReader(picker Picker, prices *price.Table) (*reader, error) {
	if picker.past != nil {
		return pastReader(picker, prices)
	}
	id := picker.pick(registry.Record{}, picker.agents)
	if rec, err := registry.Load(id); err == nil {
		locate(rec)
	}
	r := newReader(id, prices)
	if r.id != "" && r.rec.ID == "" {
		return nil, fmt.Errorf("no session %q is on record", r.id)
	}
	return r, nil
}

// readAll makes a new reader's summary current by the least work, and leaves a
// checkpoint for the next. The reader is good for nothing else afterwards.
func (r *reader) readAll() (err error) {
	if r.id == "" {
		return nil
	}
	var whole session.Summary
	if checkpoint, ok := loadEntry(checkpointPath(r.id), r.rec, r.prices, &whole); ok && checkpoint.isCurrent(r.rec, r.prices) {
		r.cached, r.journalRead, r.sourceHasMore = &whole, true, false
		return nil
	}
	r.loadCheckpoint()
	for more := true; more; {
		var stepErr error
		more, stepErr = r.step()
		err = errors.Join(err, stepErr)
	}
	if r.unrecorded {
		// Nothing tells how its process ended, and it has no directory for a checkpoint.
		r.apply(session.Event{Kind: session.Closed, At: r.rec.Since})
		return err
	}
	if r.rec.Process.Gone() {
		r.exited(r.lastAlive())
	}
	r.saveCheckpoint(1)
	return err
}
