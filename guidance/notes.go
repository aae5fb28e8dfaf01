package guidance

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-hud/cgc"
	"agent-hud/session"
)

// SentNotes records which notes a session has had. Each method returns its note
// and marks it as sent, or returns "" if none is due.
type SentNotes struct {
	CoverageSent bool `json:"covered"`
	// DriftSince is the StaleSince of the last drift that the agent was told about.
	DriftSince    time.Time   `json:"steered,omitzero"`
	NoticedStates []cgc.State `json:"noticed,omitempty"`
}

// CoverageNote tells the agent, once, which files the graph covers.
func (s *SentNotes) CoverageNote(gate cgc.Gate) string {
	if s.CoverageSent || gate.State != cgc.Clean && gate.State != cgc.Drift {
		return ""
	}
	s.CoverageSent = true
	note := fmt.Sprintf("The code graph covers %q", session.Label(gate.Root))
	if gate.Files > 0 {
		note += fmt.Sprintf(" (source files: %d)", gate.Files)
	}
	return note + ". Ignored files and dependencies are not in it."
}

// DriftNote tells the agent that the graph is behind, unless a sync is on its way.
// It is due once until the graph is clean again.
func (s *SentNotes) DriftNote(gate cgc.Gate) string {
	if gate.State != cgc.Drift || gate.AutoSync || s.DriftSince.Equal(gate.StaleSince) {
		return ""
	}
	s.DriftSince = gate.StaleSince
	problem := "is not verified against the files on disk"
	if len(gate.Drift) > 0 {
		problem = "is behind on " + cgc.ListFiles(gate.Drift)
	}
	return "The code graph " + problem + ". Check its answers against the files, or " + asInstruction(gate.Next) + "."
}

// UserNotice tells the user, once for each state, that the graph needs attention or is being indexed.
func (s *SentNotes) UserNotice(gate cgc.Gate) string {
	var text string
	switch {
	case slices.Contains(s.NoticedStates, gate.State), gate.Disabled():
	case gate.State == cgc.Indexing:
		text = "Indexing this project. cgc writes a .cgcignore into it."
	case slices.Contains([]cgc.State{cgc.Unindexed, cgc.Busy, cgc.Corrupt, cgc.Unavailable}, gate.State):
		text = gate.Cause + ": " + asInstruction(gate.Next)
	}
	if text == "" {
		return ""
	}
	s.NoticedStates = append(s.NoticedStates, gate.State)
	return "Code graph: " + text
}

func asInstruction(next string) string {
	if strings.HasPrefix(next, "agent-hud ") {
		return "run `" + next + "`"
	}
	return next
}
