package feed

import (
	"sync"

	"agent-hud/history/index"
	"agent-hud/internal/registry"
)

// Picker decides which session a feed shows.
type Picker struct {
	// Root is the workspace to show until there is a session.
	Root string
	// pick is given the session on show, and returns no id to keep it.
	pick  func(shown registry.Record, agents agentLister) (id string)
	paths []string // what the choice depends on
	// followsFocus means that a session in another terminal is picked because the user turned to it.
	followsFocus bool
	// past is set for a session that is not on record, and that only the index knows.
	past *index.Session
	// agents lists them when it is first called, for all the steps of a command that runs once. A pane lists them anew.
	agents agentLister
}

func listOnce() agentLister { return sync.OnceValues(findAgents) }

// replaces reports that next is a new session in the place of last, and not just another agent's.
func (p Picker) replaces(last, next registry.Record) bool {
	return !p.followsFocus || last.Terminal == next.Terminal
}

// Session picks one session for good.
func Session(rec registry.Record) Picker {
	return Picker{Root: rec.Root, agents: listOnce(), pick: func(registry.Record, agentLister) string { return rec.ID }}
}

// Slot is where hooks leave the session for a pane to show.
type Slot interface {
	Handoff() (registry.Record, error)
	// Paths lists the files to watch for a new hand-off.
	Paths() []string
}

// ForSlot picks whatever the hooks hand to a pane.
func ForSlot(slot Slot, root string) Picker {
	pick := func(registry.Record, agentLister) string {
		rec, _ := slot.Handoff()
		return rec.ID
	}
	return Picker{Root: root, pick: pick, paths: slot.Paths(), followsFocus: true, agents: listOnce()}
}

// Newest picks the newest live agent in a workspace, and stays with that agent
// while it lives. One that a person sits at comes before one that is headless.
func Newest(root string) Picker {
	pick := func(shown registry.Record, agents agentLister) string {
		var best registry.Record
		for _, rec := range agents.liveSessions() {
			if rec.Attended && shown.ID != "" && (rec.Process == shown.Process || rec.Viewer == shown.Process) {
				return rec.ID
			}
			if rec.Root == root && (best.ID == "" || rec.Attended && !best.Attended) {
				best = rec
			}
		}
		return best.ID
	}
	return Picker{Root: root, pick: pick, paths: []string{registry.LiveDir()}, agents: listOnce()}
}

// Latest is Newest, or with no live agent the workspace's last session.
func Latest(root string) Picker {
	p := Newest(root)
	live := p.pick
	p.pick = func(shown registry.Record, agents agentLister) string {
		if id := live(shown, agents); id != "" {
			return id
		}
		for _, rec := range registry.All() {
			if rec.Root == root && !rec.Spare {
				return rec.ID
			}
		}
		return ""
	}
	return p
}
