package guidance

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-hud/cgc"
	"agent-hud/session"
)

// named is how many files a note lists.
const named = 5

// Caveat is the line to add to an answer that the graph gave in this state, or
// "" if it was clean. An answer that cites no changed file may still lack one.
func Caveat(gate cgc.Gate, answer string) string {
	cited := slices.DeleteFunc(slices.Clone(gate.Drift), func(d cgc.FileDrift) bool { return !strings.Contains(answer, d.Path) })
	switch {
	case gate.State == cgc.Clean:
		return ""
	case gate.State == cgc.Indexing, gate.State == cgc.Rebuilding, gate.State == cgc.Syncing && len(gate.Drift) == 0:
		return "Note: the code graph is being written, so this answer may be incomplete."
	case len(cited) > 0:
		return "Note: this answer cites files that changed since indexing: " + list(cited) + ". Read them rather than trust it."
	case len(gate.Drift) > 0:
		return "Note: this answer may lack changes made since indexing to " + list(gate.Drift) + "."
	}
	return "Note: the code graph is not verified against the files on disk, so this answer may be out of date."
}

func list(files []cgc.FileDrift) string {
	var names []string
	for _, file := range files[:min(named, len(files))] {
		names = append(names, fmt.Sprintf("%q", session.Label(file.Path)))
	}
	if more := len(files) - named; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// Told is what has been said in one session, apart from the card. Each method
// gives a text that is due, and marks it as said.
type Told struct {
	Covered bool `json:"covered"`
	// Steered is the start of the stale episode that the agent last heard of.
	Steered time.Time   `json:"steered,omitzero"`
	Noticed []cgc.State `json:"noticed,omitempty"`
}

// Coverage tells the agent, once, what the graph is a graph of.
func (t *Told) Coverage(gate cgc.Gate) string {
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
func (t *Told) Steer(gate cgc.Gate) string {
	if gate.State != cgc.Drift || gate.Mending || t.Steered.Equal(gate.StaleSince) {
		return ""
	}
	t.Steered = gate.StaleSince
	problem := "is not verified against the files on disk"
	if len(gate.Drift) > 0 {
		problem = "is behind on " + list(gate.Drift)
	}
	return "The code graph " + problem + ". Check its answers against the files, or " + asStep(gate.Next) + "."
}

// Notice tells the person, once for each state, what the graph needs of them or
// is doing to their project.
func (t *Told) Notice(gate cgc.Gate) string {
	var text string
	switch {
	case slices.Contains(t.Noticed, gate.State), gate.Moot():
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
