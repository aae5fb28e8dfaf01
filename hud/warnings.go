package hud

import "agent-hud/theme"

// warning is something that the user should act on.
type warning struct {
	role        theme.Role
	cause, next string
}

// notices are the pane's answers to the last key.
func (s scene) notices() (warnings []warning) {
	if s.question != (warning{}) {
		warnings = append(warnings, s.question)
	}
	if s.actionError != "" {
		warnings = append(warnings, warning{theme.Warn, s.actionError, ""})
	}
	return warnings
}

func (s scene) warnings() []warning {
	warnings := s.graphWarnings()
	for _, w := range s.Warnings {
		if w.Until.IsZero() || s.now.Before(w.Until) {
			warnings = append(warnings, warning{theme.Warn, w.Cause, w.Next})
		}
	}
	return warnings
}

func (s scene) warningLine(w warning) line {
	return join(space(2), concat(styled(w.role, s.th.Attention+" "), styled(w.role, w.cause)), styled(theme.Muted, w.next))
}

// warningLines wraps a warning that does not fit on one line.
func (s scene) warningLines(w warning) []line {
	if whole := s.warningLine(w); whole.width() <= s.innerWidth() {
		return []line{whole}
	}
	mark, width := styled(w.role, s.th.Attention+" "), s.innerWidth()-2
	lines := append(s.wrap(w.role, w.cause, width, 4), s.wrap(theme.Muted, w.next, width, 4)...)
	if len(lines) == 0 {
		return nil
	}
	return append([]line{concat(mark, lines[0])}, indent(2, lines[1:]...)...)
}
