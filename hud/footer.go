package hud

import "agent-hud/theme"

type hint struct{ key, description string }

// hints lists as many key hints as fit.
func (s scene) hints(hints ...hint) (all line) {
	for _, h := range hints {
		next := join(space(2), all, concat(styled(theme.Text, h.key), styled(theme.Muted, " "+h.description)))
		if !s.interactive || next.width() > s.footerRoom() {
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
	return styled(theme.Badge, " demo ")
}

func (s scene) footerRoom() int {
	if s.demo {
		return s.innerWidth() - s.demoBadge().width() - 1
	}
	return s.innerWidth()
}

// withFooter appends the footer. In an interactive pane it goes on the screen's last line.
func (s scene) withFooter(lines []line, left line) []line {
	footer := s.justify(left, s.demoBadge(), s.innerWidth())
	if footer.width() == 0 {
		return lines
	}
	if s.interactive {
		lines = append(lines, make([]line, max(s.height-1-len(lines), 0))...)
	}
	return append(lines, indent(1, footer)...)
}
