package answer

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/cgc"
	"agent-hud/cgc/search"
	"agent-hud/internal/regular"
)

const nearNames = 3

func (e *evidence) explainUndefined(a *Answer, symbol Symbol) {
	where := "this workspace"
	if symbol.File != "" {
		where = symbol.File
	}
	var others []string
	for _, d := range e.definitions(symbol.Name) {
		others = append(others, fmt.Sprintf("%s (%s)", strings.TrimPrefix(d.Owner+"."+d.Name, "."), placeOf(d)))
	}
	if len(others) == 0 && len(e.Occurrences(symbol.Name)) == 0 {
		others = e.Near(symbol.Name, nearNames)
	}
	if len(others) == 0 {
		a.note("No definition of %s in %s.", symbol, where)
	} else {
		a.note("No definition of %s in %s. Did you mean %s?", symbol, where, listOf(others))
	}
}

// explainCallers says how a function may be used where no call of it is written.
func (e *evidence) explainCallers(a *Answer, targets []search.Definition) {
	first := targets[0]
	if first.Owner != "" && slices.Contains(constructors, first.Name) {
		a.note("A constructor is called by the name of its class: ask for the callers of %s.", first.Owner)
		return
	}
	if len(a.Rows) > 0 {
		return
	}
	var uses []Place
	for _, o := range e.Occurrences(first.Name) {
		if _, bound := e.bind(o, targets); bound && o.Shape != search.Define && o.Shape != search.Call {
			uses = append(uses, Place{o.Path, o.Line})
		}
	}
	if others := len(e.calls(first.Name)); others > 0 {
		a.note("Calls of something else named %s are left out: %d.", first.Name, others)
	}
	if len(uses) > 0 {
		a.note("It is named without a call at %s.", listOf(slices.Compact(uses)))
	} else {
		a.note("Nothing else in the source names it. A framework, reflection or another project may still call it.")
	}
}

func (q *inquiry) recordRelevant(occurrences []search.Occurrence) {
	for _, o := range occurrences {
		q.relevant[o.Path] = true
	}
}

// recordUnsearched remembers the files that a search missed. Every row comes from a search, so they give none.
func (q *inquiry) recordUnsearched(found *search.Result, f facts) {
	for _, file := range found.Skipped {
		q.skipped[file] = true
	}
	for _, clone := range found.SkippedClones {
		q.skippedClones[clone] = true
	}
	for _, file := range q.onlyInGraph(found, f) {
		q.graphOnly[file] = true
	}
}

// onlyInGraph returns the source files that have facts and were not searched. cgc reads hidden
// directories, and no .gitignore but the root's.
func (q *inquiry) onlyInGraph(found *search.Result, f facts) (files []string) {
	cited := map[string]bool{}
	for _, n := range f.Nodes {
		cited[n.Path] = true
	}
	for _, call := range f.Calls {
		cited[call.Path], cited[call.TargetPath] = true, true
	}
	for file := range cited {
		if search.IsSource(file) && !found.Covers(file) && regular.Exists(filepath.Join(q.Root, file)) {
			files = append(files, file)
		}
	}
	return files
}

// addCaveats adds the graph's state, and whatever kept the graph or the search from seeing everything.
func (q *inquiry) addCaveats(a *Answer) {
	a.State = q.gate.State
	caveat := cgc.Caveat(q.gate, a.String())
	for _, gap := range []struct {
		reason cgc.Gap
		note   string
	}{
		{cgc.SyntaxError, "Does not parse, so its rows may be wrong or missing: %s."},
		{cgc.Skipped, "Not in the graph, as cgc passed it over: %s."},
	} {
		if files := q.unparsed(a, gap.reason); len(files) > 0 {
			a.note(gap.note, listOf(files))
		}
	}
	if len(q.skipped) > 0 {
		a.note("Not searched, being too large or unreadable: %s.", listOf(slices.Sorted(maps.Keys(q.skipped))))
	}
	if len(q.skippedClones) > 0 {
		a.note("Repositories not searched, being too many or unreadable: %s.", listOf(slices.Sorted(maps.Keys(q.skippedClones))))
	}
	if len(q.graphOnly) > 0 {
		a.note("Not searched, being in a linked worktree, so its rows may be missing: %s.", listOf(slices.Sorted(maps.Keys(q.graphOnly))))
	}
	if q.partial {
		a.note("The graph has more facts on this than can be read at once, so some rows are less sure than they could be.")
	}
	if q.graphErr != nil {
		a.note("This comes from a text search alone: %v.", q.graphErr)
	} else if caveat != "" && !q.NoCaveat {
		sentence := strings.TrimPrefix(caveat, cgc.NotePrefix)
		a.note("%s%s", strings.ToUpper(sentence[:1]), sentence[1:])
	}
}

// unparsed returns the files with this gap that could affect an answer. For dead code any could.
func (q *inquiry) unparsed(a *Answer, reason cgc.Gap) []string {
	var files []string
	for _, file := range q.gate.Unparsed {
		if file.Reason == reason && (q.relevant[file.Path] || a.Kind == Candidates) {
			files = append(files, file.Path)
		}
	}
	return files
}
