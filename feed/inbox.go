package feed

import (
	"context"
	"maps"
	"slices"
	"time"

	"agent-hud/history/changes"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/pack"
	"agent-hud/internal/parallel"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
	"agent-hud/session/price"
)

// FollowSessions sends what Sessions returns, at once and then whenever it changes, until ctx ends. A slow receiver
// gets only the latest. Like a pane, it reads the sessions that have no reader.
func FollowSessions(ctx context.Context) <-chan []session.Summary {
	pack.Build() // now, before an upgrade can replace the program's file
	watches := watch.New()
	watches.Watch(pricesChanged, price.Path())
	o := newOthers(price.Load(), watches)
	o.publishesLine = true
	go func() {
		o.finders.adopt(nil)
		o.run(ctx, "")
	}()
	go func() {
		defer watches.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case <-watches.C:
				topics := watches.Take()
				if o.wake(topics); topics&pricesChanged != 0 {
					sendLatest(o.newPrices, price.Load())
				}
			}
		}
	}()
	return o.lists
}

// Sessions sums up every live session, and each that failed and died unseen, in the order of the inbox.
func Sessions() []session.Summary {
	return sessions(findAgents, price.Load(), "")
}

// sessions leaves out one session, unless its agent is dead.
func sessions(listAgents agentLister, prices *price.Table, except string) []session.Summary {
	agents, dead := listAgents()
	live := inUse(agents)
	failed, keys := listDead(live, inUse(dead), nil, prices)
	live = slices.DeleteFunc(live, func(rec registry.Record) bool { return rec.ID == except })
	list := parallel.Map(live, func(rec registry.Record) session.Summary {
		return marks{keys.Of(rec), registry.Seen(rec.ID)}.on(new(changes.Counter).Fill(readLive(rec, prices)))
	})
	list = slices.DeleteFunc(list, func(sum session.Summary) bool { return sum.Phase == session.Ended })
	list = slices.AppendSeq(list, maps.Values(failed))
	slices.SortFunc(list, session.CompareUrgency)
	return list
}

func readLive(rec registry.Record, prices *price.Table) session.Summary {
	for _, path := range []string{registry.SummaryPath(rec.ID), checkpointPath(rec.ID)} {
		if saved, ok := loadEntry(path, rec, prices); ok && !saved.Exited && saved.coversFiles(rec, prices) {
			// The agent's settings may have changed since, which leaves no trace in the session's files.
			h, _ := all.Named(rec.Host)
			return withWindow(saved.Summary, host.ContextWindow(h, rec, host.NoBudget))
		}
	}
	r := newReader(rec.ID, prices)
	store.Log("feed", r.readAll())
	return r.summary()
}

// listDead sums up the dead agents that need attention, reading only those that are not known yet. It then gives
// out keys, since a dead agent keeps its own for as long as it is listed.
func listDead(live, dead []registry.Record, known map[proc.ID]session.Summary, prices *price.Table) (map[proc.ID]session.Summary, registry.Keys) {
	failed := map[proc.ID]session.Summary{}
	dead = slices.DeleteFunc(dead, func(rec registry.Record) bool {
		sum, ok := known[rec.Process]
		if !ok {
			sum = readDead(rec, prices)
		}
		if sum.Attention != "" {
			failed[rec.Process] = sum
		}
		return sum.Attention == ""
	})
	keys := registry.AssignKeys(slices.Concat(live, dead))
	for _, rec := range dead {
		sum := failed[rec.Process]
		sum.Key = keys.Of(rec)
		failed[rec.Process] = sum
	}
	return failed, keys
}

// readDead sums up the session of an agent that died. Unless it needs attention, the agent is taken off the record,
// so that no one reads it again.
func readDead(rec registry.Record, prices *price.Table) session.Summary {
	r := newReader(rec.ID, prices)
	store.Log("feed", r.readAll())
	sum := new(changes.Counter).Fill(r.summary())
	// The time of a death is not known, so no time shows that it was seen. Seeing it takes the agent off the record.
	var seen time.Time
	if !sum.Died() {
		seen = registry.Seen(rec.ID)
	}
	if sum = sum.WithSeen(seen); sum.Attention == "" {
		registry.Unregister(rec.Process)
	}
	return sum
}

// marks is what all panes share about a live session, apart from its summary.
type marks struct {
	key  int
	seen time.Time
}

func loadMarks(rec registry.Record) marks {
	return marks{registry.LoadKeys().Of(rec), registry.Seen(rec.ID)}
}

func (m marks) on(sum session.Summary) session.Summary {
	sum.Key = m.key
	return sum.WithSeen(m.seen)
}

// inInbox gives a session its key and attention, and returns the rest of the list. One that has ended has them only
// while it is listed.
func inInbox(sum session.Summary, m marks, list []session.Summary) (session.Summary, []session.Summary) {
	others := slices.Clone(list)
	if i := slices.IndexFunc(list, func(s session.Summary) bool { return s.ID == sum.ID }); i >= 0 {
		if others = slices.Delete(others, i, i+1); list[i].Phase == session.Ended {
			sum.Key, sum.Attention = list[i].Key, list[i].Attention
		}
	}
	if sum.Phase != session.Ended {
		sum = m.on(sum)
	}
	return sum, others
}
