package feed

import (
	"slices"
	"strings"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/parallel"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal/attach"
	"agent-hud/workspace"
)

// This file brings the registry into line with the hosts' own lists of agents. Every step can be
// repeated, so any number of panes and commands may take it at once.

// findAgents is trackedAgents, once the running agents that no hook has told of are on record too.
func findAgents() (live, dead []registry.Record) {
	if live, dead = trackedAgents(); newFinders().adopt(live) {
		return trackedAgents()
	}
	return live, dead
}

type finders []host.Finder

func newFinders() (list finders) {
	for _, h := range all.Hosts() {
		if tracker, ok := h.(host.AgentTracker); ok {
			list = append(list, tracker.NewFinder())
		}
	}
	return list
}

// adopt reports whether any agent runs besides those of the known ones that a hook has told of.
func (list finders) adopt(known []registry.Record) (found bool) {
	hooked := map[proc.ID]bool{}
	for _, rec := range known {
		hooked[rec.Process] = !rec.Found
	}
	for _, find := range list {
		for _, agent := range find(hooked) {
			store.Log("feed", adopt(agent))
			found = true
		}
	}
	return found
}

func adopt(agent host.Agent) error {
	current, _ := registry.Current(agent.Process)
	known, _ := registry.Load(agent.ID)
	switch {
	case current.ID == agent.ID && current.Found && known.Process == agent.Process && !known.Found:
		// Hooks take no lock, so a slow finder can write over one of the two copies of their record.
		return registry.Amend(known, func(r *registry.Record) { *r = known })
	case current.ID == agent.ID, current.ID != "" && !current.Found:
		return nil // Hooks know better than a list, which may lag.
	case known.Process == agent.Process && !known.Found, known.Process != agent.Process && known.Running():
		return nil // It is exiting, or another agent has the session.
	}
	if known.Process == agent.Process && current.ID == "" {
		return registry.Adopt(known, false) // Another finder is halfway through.
	}
	rec := agent.Record
	rec.Root, rec.Found = workspace.Root(rec.Dir), true
	if err := registry.Adopt(rec, known.ID != "" || current.ID != ""); err != nil {
		return err
	}
	if current.ID != "" {
		closeSession(current)
	}
	if first := current.ID == "" || current.Spare; first && known.ID == "" && !agent.Forked.IsZero() {
		record(rec.ID, session.Forked, agent.Forked)
	}
	if known.ID != "" {
		record(rec.ID, session.Started, agent.Reported.Add(-time.Millisecond)) // Its journal may say that it ended.
	}
	return nil
}

// agentLister returns the agents on record.
type agentLister func() (live, dead []registry.Record)

func (list agentLister) liveSessions() []registry.Record {
	live, _ := list()
	return inUse(live)
}

// inUse has each session that is in use once, with the process that came to it last.
func inUse(agents []registry.Record) []registry.Record {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(agents), func(rec registry.Record) bool {
		repeated := seen[rec.ID]
		seen[rec.ID] = true
		return repeated || rec.Spare || rec.ContinuedIn != ""
	})
}

// trackedAgents is registry.Agents, once each session has been followed to where it is now.
func trackedAgents() (live, dead []registry.Record) {
	live, dead = registry.Agents()
	live = parallel.Map(live, func(rec registry.Record) registry.Record {
		if rec = locate(rec); rec.Viewer != (proc.ID{}) && rec.Viewer.Gone() {
			return amend(rec, func(r *registry.Record) { r.ViewFrom(registry.Record{}) })
		}
		return rec
	})
	for _, from := range live {
		for i, to := range live {
			if from.ContinuedIn != "" && strings.HasPrefix(to.ID, from.ContinuedIn) && !to.Attended && from.Attended {
				live[i] = amend(to, func(r *registry.Record) { r.ViewFrom(from) })
				store.Log("feed", attach.Continue(live[i]))
			}
		}
	}
	return live, dead
}

// locate returns a session's record, corrected if the session has moved.
func locate(rec registry.Record) registry.Record {
	tracker, ok := trackerOf(rec)
	if !ok {
		return rec
	}
	at, listed := tracker.Locate(rec)
	if !listed || at == host.LocationOf(rec) {
		return rec
	}
	if at.ContinuedIn != "" && rec.ContinuedIn == "" {
		closeSession(rec)
	}
	return amend(rec, func(r *registry.Record) {
		r.Dir, r.Root, r.Transcript, r.Spare, r.ContinuedIn = at.Dir, workspace.Root(at.Dir), at.Transcript, at.Spare, at.ContinuedIn
	})
}

func trackerOf(rec registry.Record) (host.AgentTracker, bool) {
	h, _ := all.Named(rec.Host)
	tracker, ok := h.(host.AgentTracker)
	return tracker, ok
}

// listPaths names the lists of our own accounts, and of those that these agents use.
func listPaths(agents []registry.Record) (paths []string) {
	for _, name := range all.Names() {
		agents = append(slices.Clip(agents), registry.Record{Host: name})
	}
	for _, rec := range agents {
		if tracker, ok := trackerOf(rec); ok {
			paths = append(paths, tracker.ListPath(rec.Env))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func amend(rec registry.Record, change func(*registry.Record)) registry.Record {
	store.Log("feed", registry.Amend(rec, change))
	change(&rec)
	return rec
}

// closeSession ends a session that its agent has left, unless another has taken it up.
func closeSession(rec registry.Record) {
	if holder, _ := registry.Load(rec.ID); holder.Process == rec.Process {
		record(rec.ID, session.Closed, time.Now().UTC())
	}
}

// record journals an event in place of the hook that never came.
func record(id string, kind session.Kind, at time.Time) {
	line, err := session.Event{Kind: kind, At: at, Session: id}.Sanitize().Record()
	if err == nil {
		err = fifo.ForSession(id).Append(line)
	}
	store.Log("feed", err)
}
