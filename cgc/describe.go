package cgc

import (
	"fmt"
	"strings"
	"time"

	"agent-hud/session"
)

// Describe puts a gate into a few lines for a terminal.
func Describe(gate Gate) string {
	const listed = 20
	var text strings.Builder
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-9s %s\n", label, value)
		}
	}
	row("project", oneLine(gate.Root))
	state := string(gate.State)
	if gate.State.Running() {
		state += fmt.Sprintf(", %d%% after %s", gate.Percent, time.Since(gate.Since).Round(time.Second))
	} else if gate.AutoSync {
		state += ", about to sync"
	}
	row("graph", state)
	if !gate.IndexedAt.IsZero() {
		row("indexed", fmt.Sprintf("%s, files: %d", gate.IndexedAt.Local().Format(time.DateTime), gate.Files))
	}
	if gate.Version != "" {
		row("cgc", oneLine(gate.Version+" on "+gate.Backend))
	}
	if gate.Polled > 0 {
		row("polled", fmt.Sprintf("directories: %d, which cannot be watched, so an edit there shows later", gate.Polled))
	}
	row("problem", gate.Cause)
	for _, file := range gate.Drift[:min(listed, len(gate.Drift))] {
		row(string(file.Change), oneLine(file.Path))
	}
	if more := len(gate.Drift) - listed; more > 0 {
		row("", fmt.Sprintf("and %d more, which --json lists", more))
	}
	for _, file := range gate.Unparsed[:min(listed, len(gate.Unparsed))] {
		row("unparsed", fmt.Sprintf("%s (%s)", oneLine(file.Path), file.Reason.Phrase()))
	}
	if more := len(gate.Unparsed) - listed; more > 0 {
		row("", fmt.Sprintf("and %d more, which --json lists", more))
	}
	for line := range strings.Lines(session.StripControls(gate.Detail)) {
		row("", strings.TrimSpace(line))
	}
	if gate.Next != SeeStatus {
		row("next", gate.Next)
	}
	return text.String()
}

func oneLine(text string) string { return strings.ReplaceAll(session.StripControls(text), "\n", " ") }
