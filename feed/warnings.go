package feed

import (
	"fmt"
	"path/filepath"
	"time"

	"agent-hud/internal/value"
	"agent-hud/session"
	"agent-hud/workspace"
)

const (
	// nearCompaction is the share of the way there from which it is worth a warning.
	nearCompaction = 0.9
	// conflictWindow is how long after the later edit a file that two sessions changed is worth one,
	// where git cannot say that it has been committed.
	conflictWindow = 30 * time.Minute
)

// sessionWarnings lists the signs that a session is going wrong.
func sessionWarnings(s session.Summary, others []session.Summary, collisions map[string][]string, now time.Time) (warnings []Warning) {
	if s.Phase == session.Ended {
		return nil
	}
	if s.Unconfirmed {
		warnings = append(warnings, Warning{Cause: "Unsure: the agent may have left this session", Next: "agent-hud doctor"})
	}
	if c := s.Context; c.Tokens != nil && c.Percent != nil && c.CompactsAt != nil && float64(*c.Tokens) >= nearCompaction*float64(*c.CompactsAt) {
		warnings = append(warnings, Warning{Cause: "Compaction is near", Next: "/compact at a pause"})
	}
	if f := s.RepeatedFailure; f != nil {
		warnings = append(warnings, Warning{Cause: fmt.Sprintf("Failed %d times in a row: %s", f.Times, f.Text), Next: "the agent may be stuck"})
	}
	if s.RefusedFeature != "" {
		warnings = append(warnings, Warning{Cause: "The agent refused our " + s.RefusedFeature, Next: "agent-hud doctor"})
	}
	for _, other := range others {
		if paths := collisions[other.ID]; paths != nil {
			warnings = append(warnings, collisionWarning(other, paths))
		} else if paths, until := editedByBoth(s, other, now); paths != nil && (s.Cwd != other.Cwd || !workspace.IsCheckout(s.Cwd)) {
			w := collisionWarning(other, paths)
			w.Until = until
			warnings = append(warnings, w)
		}
	}
	return warnings
}

// editedByBoth lists the files that the editing tools of two sessions have changed lately, and when that lapses.
func editedByBoth(s, other session.Summary, now time.Time) (shared []string, lapses time.Time) {
	if len(s.Files) == 0 || len(other.Files) == 0 || now.Sub(value.Later(s.Files[0].At, other.Files[0].At)) >= conflictWindow {
		return nil, lapses
	}
	theirs := map[string]time.Time{}
	for _, file := range other.Files {
		theirs[workspace.Abs(other.Cwd, file.Path)] = file.At
	}
	for _, file := range s.Files {
		at, both := theirs[workspace.Abs(s.Cwd, file.Path)]
		if until := value.Later(at, file.At).Add(conflictWindow); both && now.Before(until) {
			shared, lapses = append(shared, file.Path), value.Later(lapses, until)
		}
	}
	return shared, lapses
}

func collisionWarning(other session.Summary, shared []string) (w Warning) {
	w.Cause = "Another session also changed " + session.Label(shared[0])
	if len(shared) > 1 {
		w.Cause += fmt.Sprintf(" and %d more", len(shared)-1)
	}
	w.Next = fmt.Sprintf("see %s in %s", other.Host, filepath.Base(other.Cwd))
	return w
}
