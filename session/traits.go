package session

import "time"

// traits is what a session is called and how its agent is set to work. A fork inherits them.
type traits struct {
	Name, Title, Mode, Effort latest[string]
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

func setKnown(l *latest[string], at time.Time, value string) {
	if value != "" {
		l.set(at, value)
	}
}
