package hud

import (
	"agent-hud/theme"
)

// statusLine is the pane in one line, for a host that shows its own state beside it.
func (s scene) statusLine() frame {
	c := s.Session.Context
	parts := []line{say(theme.Text, s.shortModel(s.Session.Model, 0))}
	if c.Tokens != nil {
		_, role := s.fullness(c)
		parts = append(parts, join(space(1), say(role, s.percent(c)), say(theme.Muted, tokens(*c.Tokens)+"/"+s.window(c))))
	}
	parts = append(append(parts, say(theme.Text, s.price(s.Session.Cost))), s.limits()...)
	if state := s.Graph.State; state != "" {
		parts = append(parts, concat(say(theme.Muted, "graph "), say(graphRole(state), string(state))))
	}
	return s.paint([]line{s.dotted(s.width, parts...)})
}
