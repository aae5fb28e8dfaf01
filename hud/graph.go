package hud

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/guidance"
	"agent-hud/theme"
)

const (
	graphTitle = "Graph"
	// driftShown is the most files that the overview lists as not yet in the graph.
	driftShown = 3
)

func (s scene) graphSection(width int) section {
	g := s.Graph
	if g.State == "" {
		return section{}
	}
	sec := section{
		title:   graphTitle,
		summary: styled(g.State.Role(), string(g.State)),
		size:    len(g.Drift),
		row:     func(i int) row { return s.driftRow(g.Drift[i]) },
	}
	// Files that are about to be synced are left out, or each edit would move the rows.
	if !g.AutoSync && !g.State.Running() {
		sec.overview = firstIndexes(min(sec.size, driftShown))
		sec.pending = len(sec.overview)
	}
	switch {
	case g.State.Running() && g.Percent > 0:
		sec.summary = join(space(1), sec.summary, styled(theme.Text, fmt.Sprintf("%d%%", g.Percent)), s.stopwatch(theme.Muted, g.Since))
	case g.State.Running():
		sec.summary = join(space(1), sec.summary, s.stopwatch(theme.Muted, g.Since))
	case g.AutoSync:
		sec.summary = styled(theme.Accent, string(g.State))
	case isNotInstalled(g):
		sec.summary = styled(theme.Muted, "no cgc")
	case !needsWarning(g): // A problem that needs no warning is shown here, muted.
		sec.above = append(s.wrap(theme.Muted, g.Cause, width, 3), s.wrap(theme.Muted, s.nextStep(g), width, 3)...)
	}
	if guidance.Ready(g) {
		sec.below = s.graphAccess(width)
		if card := s.Guidance.State; card != "" && card != guidance.Withheld {
			status := styled(theme.Muted, "guidance "+string(card))
			if both := s.joinDotted(math.MaxInt, sec.summary, status); both.width() <= width-len(graphTitle+" - ") {
				sec.summary = both
			} else {
				sec.below = append([]line{status.cut(width, s.th.Ellipsis)}, sec.below...)
			}
		}
	}
	sec.description = s.graphFacts(width)
	return sec
}

// graphAccess says what keeps the agent from the shared server, if anything.
func (s scene) graphAccess(width int) (lines []line) {
	switch s.Access.Kind {
	case feed.NoServer:
		lines = append(lines, s.wrap(theme.Muted, "no graph server is configured", width, 2)...)
	case feed.OwnServer:
		lines = append(lines, s.wrap(theme.Muted, "to share the graph's server:", width, 2)...)
		lines = append(lines, s.wrap(theme.Muted, s.Access.Switch, width, 2)...)
	}
	return lines
}

// nextStep returns the gate's next step, as a key where the pane has one for it.
func (s scene) nextStep(g cgc.Gate) string {
	if verb, ok := strings.CutPrefix(g.Next, "agent-hud cgc "); ok && s.canAct() && (verb == "index" || verb == "sync") {
		return verb[:1] + " to " + verb
	}
	return g.Next
}

func (s scene) graphFacts(width int) []line {
	g := s.Graph
	var lines []line
	if needsWarning(g) || isNotInstalled(g) {
		lines = append(s.wrap(theme.Text, g.Cause, width, 8), s.wrap(theme.Text, g.Next, width, 8)...)
	}
	if s.Guidance.State == guidance.Withheld {
		lines = append(lines, s.wrap(theme.Muted, "guidance withheld until there is an index", width, 2)...)
	}
	if tools := s.Session.Tools; guidance.Ready(g) && tools.GraphQueries+tools.TextSearches > 0 {
		lines = append(lines, s.wrapFacts([]string{plural(tools.GraphQueries, "graph call"), plural(tools.TextSearches, "search call")}, width)...)
	}
	fact := func(name string, value line) {
		if value != nil {
			lines = append(lines, concat(styled(theme.Muted, name).pad(8), value.cutPath(width-8, s.th.Ellipsis)))
		}
	}
	fact("root", styled(theme.Text, g.Root))
	if age := s.age(theme.Text, g.IndexedAt); age != nil {
		fact("indexed", concat(age, styled(theme.Text, " ago")))
	}
	if g.Files > 0 {
		fact("files", styled(theme.Text, strconv.Itoa(g.Files)))
	}
	fact("backend", styled(theme.Text, g.Backend))
	fact("cgc", styled(theme.Text, g.Version))
	if g.Polled > 0 {
		fact("polled", styled(theme.Text, plural(g.Polled, "dir")))
		lines = append(lines, s.wrap(theme.Muted, "An edit in a directory that is polled, not watched, shows later.", width, 4)...)
	}
	return lines
}

func isNotInstalled(g cgc.Gate) bool { return g.Cause == cgc.ErrNotInstalled.Gate(g.Root).Cause }

// needsWarning reports whether the graph may give the agent wrong answers. A missing graph cannot.
func needsWarning(g cgc.Gate) bool {
	return g.State == cgc.Drift && !g.AutoSync || g.State == cgc.Corrupt
}

func (s scene) graphWarnings() (warnings []warning) {
	if g := s.Graph; needsWarning(g) {
		cause := "Graph is " + plural(len(g.Drift), "file") + " behind"
		if g.State == cgc.Corrupt {
			cause = "Graph is damaged"
		} else if len(g.Drift) == 0 {
			cause = "Graph is unverified"
		}
		warnings = append(warnings, warning{g.State.Role(), cmp.Or(g.Cause, cause), s.nextStep(g)})
	}
	if s.Access.Failed {
		warnings = append(warnings, warning{theme.Warn, "The agent's graph server failed", "agent-hud cgc doctor"})
	}
	if s.Guidance.State == guidance.Failed {
		warnings = append(warnings, warning{theme.Warn, "The agent was not told of the graph", "agent-hud doctor"})
	}
	return warnings
}

func (s scene) driftRow(file cgc.FileDrift) row {
	mark := styled(theme.Warn, "~")
	switch file.Change {
	case cgc.Added:
		mark = styled(theme.Good, "+")
	case cgc.Deleted:
		mark = styled(theme.Bad, s.th.Minus)
	}
	return row{
		key: file.Path, mark: mark, text: pathLine(file.Path), isPath: true,
		full: file.Path, facts: []string{string(file.Change) + " since indexing"},
	}
}
