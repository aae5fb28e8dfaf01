package feed

import (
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
	// listed is set if the agents were listed to make this picker.
	listed agentLister
}

// replaces reports that next is a new session in the place of last, and not just another agent's.
func (p Picker) replaces(last, next registry.Record) bool {
	return !p.followsFocus || last.Terminal == next.Terminal
}

// listOnce makes a picker that is used only once list the agents only once.
func (p *Picker) listOnce() agentLister {
	if p.listed == nil {
		live, dead := findAgents()
		p.listed = func() (_, _ []registry.Record) { return live, dead }
	}
	return p.listed
}

// Session picks one session for good.
func Session(rec registry.Record) Picker {
	return Picker{Root: rec.Root, pick: func(registry.Record, agentLister) string { return rec.ID }}
}

// Slot is where hooks leave the session for a pane to show.
type Slot interface {
	Handoff() (registry.Record, error)
	// Paths lists the files to watch for a new hand-off.
	Paths() []string
}

// ForSlot picks whatever the hooks hand to a pane.
func ForSlot(slot Slot, root string) Picker {
	return Picker{Root: root, paths: slot.Paths(), followsFocus: true, pick: func(registry.Record, agentLister) string {
		rec, _ := slot.Handoff()
		return rec.ID
	}}
}

// Newest picks the newest live agent in a workspace, and stays with that agent
// while it lives. One that a person sits at comes before one that is headless.
func Newest(root string) Picker {
	return Picker{Root: root, paths: []string{registry.LiveDir()}, pick: func(shown registry.Record, agents agentLister) string {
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
	}}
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
