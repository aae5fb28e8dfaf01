package guidance

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-hud/cgc"
	"agent-hud/session"
)

// Sent is what has been said in one session, apart from the card. Each method
// gives a text that is due, and marks it as said.
type Sent struct {
	Covered bool `json:"covered"`
	// Steered is the start of the stale episode that the agent last heard of.
	Steered time.Time   `json:"steered,omitzero"`
	Noticed []cgc.State `json:"noticed,omitempty"`
}

// Coverage tells the agent, once, what the graph is a graph of.
func (t *Sent) Coverage(gate cgc.Gate) string {
	if t.Covered || gate.State != cgc.Clean && gate.State != cgc.Drift {
		return ""
	}
	t.Covered = true
	note := fmt.Sprintf("The code graph covers %q", session.Label(gate.Root))
	if gate.Files > 0 {
		note += fmt.Sprintf(" (source files: %d)", gate.Files)
	}
	return note + ". Ignored files and dependencies are not in it."
}

// Steer tells the agent, once in each stale episode, of drift that will not mend by itself.
func (t *Sent) Steer(gate cgc.Gate) string {
	if gate.State != cgc.Drift || gate.AutoSync || t.Steered.Equal(gate.StaleSince) {
		return ""
	}
	t.Steered = gate.StaleSince
	problem := "is not verified against the files on disk"
	if len(gate.Drift) > 0 {
		problem = "is behind on " + cgc.ListFiles(gate.Drift)
	}
	return "The code graph " + problem + ". Check its answers against the files, or " + asStep(gate.Next) + "."
}

// Notice tells the person, once for each state, what the graph needs of them or
// is doing to their project.
func (t *Sent) Notice(gate cgc.Gate) string {
	var text string
	switch {
	case slices.Contains(t.Noticed, gate.State), gate.Disabled():
	case gate.State == cgc.Indexing:
		text = "Indexing this project. cgc writes a .cgcignore into it."
	case slices.Contains([]cgc.State{cgc.Unindexed, cgc.Busy, cgc.Corrupt, cgc.Unavailable}, gate.State):
		text = gate.Cause + ": " + asStep(gate.Next)
	}
	if text == "" {
		return ""
	}
	t.Noticed = append(t.Noticed, gate.State)
	return "Code graph: " + text
}

func asStep(next string) string {
	if strings.HasPrefix(next, "agent-hud ") {
		return "run `" + next + "`"
	}
	return next
}
