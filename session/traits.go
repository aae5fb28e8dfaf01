package session

import "time"

// traits is what a session is called and how its agent is set to work. A fork inherits them.
type traits struct {
	Name, Title, Mode, Effort latest[string]
	// InheritedPrompt is the first in the history that a fork began with, masked.
	InheritedPrompt prompt
}

func (t *traits) apply(e Event) {
	if e.Agent != "" {
		return
	}
	switch e.Kind {
	case Named:
		t.Name.set(e.At, e.Text)
	case Titled:
		t.Title.set(e.At, e.Text)
	}
	setKnown(&t.Mode, e.At, e.Mode)
	setKnown(&t.Effort, e.At, e.Effort)
}

// inherit takes an event of the history that a fork began with.
func (t *traits) inherit(e Event) {
	if e.Kind != Prompted || e.Agent != "" || e.Text == "" {
		return
	}
	if p := (prompt{At: e.At, Keys: keysOf(e)}); t.InheritedPrompt.Text == "" || oldestPromptFirst(p, t.InheritedPrompt) < 0 {
		p.Text, p.Masked = Preview(e.Text), true
		t.InheritedPrompt = p
	}
}

func setKnown(l *latest[string], at time.Time, value string) {
	if value != "" {
		l.set(at, value)
	}
}
