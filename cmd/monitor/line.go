package monitor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agent-hud/session"
)

// nameCells is the most that one name takes of a status bar.
const nameCells = 16

// lineWithin says who needs the person in at most the given cells. It names as many as fit, the most urgent first,
// and gives one count for all if even the kinds do not fit.
func lineWithin(sessions []session.Summary, cells int) string {
	needing := slices.DeleteFunc(slices.Clone(sessions), func(s session.Summary) bool { return s.Attention == "" })
	slices.SortFunc(needing, session.CompareUrgency)
	for named := min(len(needing), cells); named >= 0; named-- {
		if line := namedLine(needing, named); ansi.StringWidth(line) <= cells {
			return line
		}
	}
	return fmt.Sprintf("%d need you", len(needing))
}

// namedLine counts sorted sessions by kind, and names the first few.
func namedLine(sessions []session.Summary, named int) string {
	var parts []string
	for len(sessions) > 0 {
		var names []string
		size := 0
		for ; size < len(sessions) && sessions[size].Attention == sessions[0].Attention; size++ {
			if s := sessions[size]; size < named {
				names = append(names, ansi.Truncate(cmp.Or(s.Name, filepath.Base(s.Cwd)), nameCells, "…"))
			} else if size == named && named > 0 {
				names = append(names, "…")
			}
		}
		part := session.Line(sessions[:size])
		if names != nil {
			part += " (" + strings.Join(names, ", ") + ")"
		}
		parts, sessions, named = append(parts, part), sessions[size:], named-size
	}
	return strings.Join(parts, ", ")
}
