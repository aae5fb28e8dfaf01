// Package answer turns a question about the code into path:line rows that say how sure they are.
//
// A search of the workspace finds the places, so none is missed and none is stale. The source's
// scopes, imports and types, or else the graph's edges, then say which definition each of them means.
package answer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"agent-hud/cgc"
	"agent-hud/internal/value"
	"agent-hud/session"
)

// listedDefinitions is how many definitions an answer keeps, however low its limit.
const listedDefinitions = 10

// Certainty says what a row rests on.
type Certainty string

// The certainties, from the strongest down.
const (
	Resolved Certainty = "resolved" // scope, import or type binds it
	Likely   Certainty = "likely"   // the graph bound it by name alone
	Text     Certainty = "text"     // only the search found it
)

func (c Certainty) doubt() int { return slices.Index([]Certainty{Resolved, Likely, Text}, c) }

func weaker(a, b Certainty) Certainty {
	if a.doubt() > b.doubt() {
		return a
	}
	return b
}

// Place is a line of a file, whose path is relative to the workspace.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

func (p Place) compare(q Place) int { return cmp.Or(strings.Compare(p.Path, q.Path), p.Line-q.Line) }

// Row is a call, or for overrides and dead code a definition.
type Row struct {
	Place
	// In is the function around a call, or the type around a definition. It is nil at file level.
	In *string `json:"in"`
	// Name is what is called or defined, unless that is the symbol that was asked about.
	Name string `json:"name,omitempty"`
	// Target is the definition that a call leads to, in answers that follow calls forwards.
	Target *Place `json:"target,omitempty"`
	// Depth is how many calls away from the symbol a walk found it.
	Depth     int       `json:"depth,omitempty"`
	Certainty Certainty `json:"certainty"`
}

func (r Row) String() string {
	var words []string
	if r.In != nil {
		words = append(words, *r.In)
	}
	if r.Name != "" {
		words = append(words, "→", r.Name)
	}
	if r.Target != nil {
		words = append(words, "("+r.Target.String()+")")
	}
	return strings.Join(slices.Concat([]string{r.Place.String()}, words, []string{string(r.Certainty)}), " ")
}

// definitionText is String for a row that is a definition.
func (r Row) definitionText() string {
	name := r.Name
	if r.In != nil {
		name = *r.In + "." + name
	}
	return fmt.Sprintf("%s %s %s", r.Place, name, r.Certainty)
}

// Kind says what an answer's rows are. It is their key in the JSON.
type Kind string

// The kinds of rows.
const (
	Callers    Kind = "callers"
	Calls      Kind = "calls"
	Chain      Kind = "chain"
	Overrides  Kind = "overrides"
	Candidates Kind = "candidates"
)

// Answer is the reply to one question.
type Answer struct {
	Kind        Kind
	Symbol      string
	State       cgc.State
	Definitions []Place
	Rows        []Row
	// Total counts the rows before any were cut.
	Total int
	// Truncated means that there are more rows than these, or that a walk ran out of its budget.
	Truncated bool
	Notes     []string
}

func (a *Answer) note(format string, args ...any) {
	a.Notes = append(a.Notes, session.StripControls(fmt.Sprintf(format, args...)))
}

// sort puts the nearest and surest rows first, since a cut takes the last.
func (a *Answer) sort() {
	slices.SortStableFunc(a.Rows, func(x, y Row) int {
		return cmp.Or(x.Depth-y.Depth, x.Certainty.doubt()-y.Certainty.doubt(), x.compare(y.Place))
	})
}

// confine drops the rows outside a directory. A chain stays whole.
func (a *Answer) confine(dir string) {
	before := len(a.Rows)
	a.Rows = slices.DeleteFunc(a.Rows, func(r Row) bool { return a.Kind != Chain && !isWithin(r.Path, dir) })
	if before > 0 && len(a.Rows) == 0 {
		a.note("There are %d, but none under %s.", before, dir)
	}
}

func (a *Answer) cut(limit int) {
	if limit = cmp.Or(limit, cgc.DefaultLimit); len(a.Rows) > limit {
		a.Rows, a.Truncated = a.Rows[:limit], true
		a.note("%s", cgc.CutNote(limit, a.Total))
	}
	if most := max(limit, listedDefinitions); len(a.Definitions) > most {
		a.note("The name has %d definitions. Give a class or a file to choose one.", len(a.Definitions))
		a.Definitions = a.Definitions[:most]
	}
}

// String is the answer as text: a heading, a line for each row, and the notes.
func (a Answer) String() string {
	lines := []string{a.heading()}
	for _, row := range a.Rows {
		if a.Kind == Overrides || a.Kind == Candidates {
			lines = append(lines, row.definitionText())
		} else {
			lines = append(lines, row.String())
		}
	}
	for _, note := range a.Notes {
		lines = append(lines, cgc.NotePrefix+note)
	}
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(session.StripControls(line), "\n", " ") // A path may hold anything.
	}
	return strings.Join(lines, "\n")
}

func (a Answer) heading() string {
	count := fmt.Sprintf("%s: %d", a.Kind, a.Total)
	if len(a.Definitions) == 0 {
		return strings.TrimSpace(a.Symbol + " " + count)
	}
	return fmt.Sprintf("%s (%s) %s", a.Symbol, listOf(a.Definitions), count)
}

// MarshalJSON implements json.Marshaler. An empty list is [], since null would mean unknown.
func (a Answer) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{
		"symbol": value.NilIfZero(a.Symbol), "state": a.State, "definitions": append([]Place{}, a.Definitions...),
		string(a.Kind): append([]Row{}, a.Rows...), "total": a.Total, "truncated": a.Truncated,
		"notes": append([]string{}, a.Notes...),
	})
}

// listOf names the first three items for a sentence, and counts the rest.
func listOf[T any](items []T) string {
	return cgc.ListFirst(items, 3, func(item T) string { return fmt.Sprint(item) })
}
