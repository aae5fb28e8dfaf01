package hud

import "agent-hud/theme"

type hint struct{ key, does string }

// hints names as many of the keys as fit.
func (s scene) hints(hints ...hint) (all line) {
	for _, h := range hints {
		next := join(space(2), all, concat(say(theme.Text, h.key), say(theme.Muted, " "+h.does)))
		if !s.live || next.width() > s.footerRoom() {
			break
		}
		all = next
	}
	return all
}

func (s scene) demoBadge() line {
	if !s.demo {
		return nil
	}
	return say(theme.Badge, " demo ")
}

func (s scene) footerRoom() int {
	return s.inner() - s.demoBadge().width() - min(len(s.demoBadge()), 1)
}

// withFooter ends the screen: on its last line when there is one to fill.
func (s scene) withFooter(lines []line, left line) []line {
	footer := s.spread(left, s.demoBadge(), s.inner())
	if footer.width() == 0 {
		return lines
	}
	if s.live {
		lines = append(lines, make([]line, max(s.height-1-len(lines), 0))...)
	}
	return append(lines, indent(1, footer)...)
}
