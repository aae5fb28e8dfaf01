package hud

import (
	"cmp"

	"agent-hud/cgc"
	"agent-hud/guidance"
	"agent-hud/theme"
)

func (s scene) graph(width int) section {
	g := s.Graph
	if g.State == "" {
		return section{}
	}
	sec := section{
		title:   "Graph",
		summary: say(graphRole(g.State), string(g.State)),
		size:    len(g.Drift),
		row:     func(i int) row { return s.drifted(g.Drift[i]) },
		limit:   3,
	}
	switch g.State {
	case cgc.Indexing, cgc.Rebuilding, cgc.Syncing:
		sec.summary = join(space(1), sec.summary, s.stopwatch(theme.Muted, g.Since))
	}
	// What is not worth a warning is said quietly, here.
	if !alarming(g) {
		sec.lead = append(s.wrap(theme.Muted, g.Cause, width, 3), s.wrap(theme.Muted, g.Next, width, 3)...)
	}
	if card := s.Guidance.State; card != "" && card != guidance.Withheld {
		var size line
		if g.Files > 0 {
			size = say(theme.Muted, plural(g.Files, "file"))
		}
		sec.tail = []line{s.dotted(width, say(theme.Muted, "guidance "+string(card)), size)}
	}
	sec.about = s.graphFacts(width)
	return sec
}

func (s scene) graphFacts(width int) []line {
	g := s.Graph
	var lines []line
	if alarming(g) {
		lines = append(s.wrap(theme.Text, g.Cause, width, 8), s.wrap(theme.Text, g.Next, width, 8)...)
	}
	if s.Guidance.State == guidance.Withheld {
		lines = append(lines, s.wrap(theme.Muted, "guidance withheld until there is an index", width, 2)...)
	}
	fact := func(name string, value line) {
		if value != nil {
			lines = append(lines, concat(say(theme.Muted, name).pad(8), value.cutPath(width-8, s.th.Ellipsis)))
		}
	}
	fact("root", say(theme.Text, g.Root))
	if age := s.age(theme.Text, g.IndexedAt); age != nil {
		fact("indexed", concat(age, say(theme.Text, " ago")))
	}
	fact("backend", say(theme.Text, g.Backend))
	fact("cgc", say(theme.Text, g.Version))
	return lines
}

func graphRole(state cgc.State) theme.Role {
	switch state {
	case cgc.Clean:
		return theme.Good
	case cgc.Drift:
		return theme.Warn
	case cgc.Corrupt:
		return theme.Bad
	case cgc.Indexing, cgc.Rebuilding, cgc.Syncing:
		return theme.Accent
	default:
		return theme.Muted
	}
}

// alarming is true of a graph that may give the agent wrong answers. Having
// none is no fault.
func alarming(g cgc.Gate) bool { return g.State == cgc.Drift || g.State == cgc.Corrupt }

func (s scene) graphWarnings() (warnings []warning) {
	if g := s.Graph; alarming(g) {
		cause := "Graph is " + plural(len(g.Drift), "file") + " behind"
		if g.State == cgc.Corrupt {
			cause = "Graph is damaged"
		} else if len(g.Drift) == 0 {
			cause = "Graph is unverified"
		}
		warnings = append(warnings, warning{graphRole(g.State), cmp.Or(g.Cause, cause), g.Next})
	}
	if s.Guidance.State == guidance.Failed {
		warnings = append(warnings, warning{theme.Warn, "The agent was not told of the graph", "agent-hud doctor"})
	}
	return warnings
}

func (s scene) drifted(file cgc.FileDrift) row {
	mark := say(theme.Warn, "~")
	switch file.Change {
	case cgc.Added:
		mark = say(theme.Good, "+")
	case cgc.Deleted:
		mark = say(theme.Bad, s.th.Minus)
	}
	return row{
		key: file.Path, mark: mark, text: path(file.Path), isPath: true,
		full: file.Path, facts: []string{string(file.Change) + " since indexing"},
	}
}
