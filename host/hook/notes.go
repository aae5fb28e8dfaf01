package hook

import (
	"path/filepath"
	"strings"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal/attach"
)

// dueNotes returns the notes to send with the card. Those about the graph wait for
// a prompt, by when the keeper has checked it.
func (r *request) dueNotes(gate cgc.Gate) (host.Injection, error) {
	if r.Subagent != "" {
		return host.Injection{}, nil
	} else if r.Trigger != host.Prompt {
		return host.Injection{User: r.paneHint()}, nil
	}
	sent := r.loadSentNotes()
	notes := host.Injection{Model: r.modelNote(&sent, gate), User: r.userNotice(&sent, gate)}
	if notes == (host.Injection{}) {
		return notes, nil
	}
	// A note that cannot be recorded is dropped, or it would repeat at every prompt.
	if err := store.Save(r.sentNotesPath(), sent); err != nil {
		return host.Injection{}, err
	}
	return notes, nil
}

func (r *request) sentNotesPath() string { return filepath.Join(registry.Dir(r.Session), "told.json") }

func (r *request) loadSentNotes() guidance.SentNotes {
	sent, _ := store.Load[guidance.SentNotes](r.sentNotesPath())
	return sent
}

func (r *request) modelNote(sent *guidance.SentNotes, gate cgc.Gate) (text string) {
	// A trial on a copy spares most prompts the reading of the settings.
	if trial := *sent; !guidance.Ready(gate) || trial.CoverageNote(gate)+trial.DriftNote(gate) == "" {
		return ""
	}
	settings := config.Load(r.rec.Root).Proactive
	if settings.SessionNote {
		text = sent.CoverageNote(gate)
	}
	if gate.Watched && settings.DriftSteers {
		text = joinLines(text, sent.DriftNote(gate))
	}
	return text
}

func (r *request) userNotice(sent *guidance.SentNotes, gate cgc.Gate) string {
	hint := r.paneHint()
	if !gate.Watched || !r.rec.Attended {
		return hint
	}
	return joinLines(hint, sent.UserNotice(gate))
}

// paneHint tells the user how to open a pane, if the hook cannot.
func (r *request) paneHint() string {
	if !r.TerminalUnknown {
		return attach.Hint(r.rec)
	}
	if !r.hintDue {
		return ""
	}
	r.hintDue = false
	return "agent-hud: " + r.Host.Name() + " does not say which terminal it is in. Start `agent-hud` in any other pane, in this directory."
}

func joinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(first, "\n") + "\n" + second
}
