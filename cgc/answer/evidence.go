package answer

import (
	"context"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"agent-hud/cgc/search"
)

// evidence is what the search and the graph know about some names.
type evidence struct {
	*search.Result
	facts
	edges   map[site][]edge
	nodes   map[string][]node
	defined map[string][]search.Definition
	// hasGraph is false while the search answers alone, and then no row is marked as resolved.
	hasGraph bool
}

// A site is a name on a line.
type site struct {
	Place
	name string
}

func siteOf(o search.Occurrence) site { return site{Place{o.Path, o.Line}, o.Name} }

// gather searches for the names while it reads the facts.
func (q *inquiry) gather(ctx context.Context, names []string, r request) (*evidence, error) {
	var (
		found *search.Result
		f     facts
	)
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		found, err = search.Find(groupCtx, q.Root, names...)
		return err
	})
	group.Go(func() (err error) {
		f, err = q.read(groupCtx, r)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	found, err := found.Widen(ctx, q.onlyInGraph(found, f), names...)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		q.recordRelevant(found.Occurrences(name))
	}
	return q.join(found, f), nil
}

// find searches for names when the facts are known already.
func (q *inquiry) find(ctx context.Context, names []string, f facts) (*search.Result, error) {
	found, err := search.Find(ctx, q.Root, names...)
	if err != nil {
		return nil, err
	}
	return found.Widen(ctx, q.onlyInGraph(found, f), names...)
}

func (q *inquiry) join(found *search.Result, f facts) *evidence {
	q.recordUnsearched(found, f)
	e := &evidence{found, f, map[site][]edge{}, map[string][]node{}, map[string][]search.Definition{}, q.graphErr == nil}
	for _, call := range f.Calls {
		at := e.siteOfEdge(call)
		e.edges[at] = append(e.edges[at], call)
	}
	for _, n := range f.Nodes {
		e.nodes[n.Name] = append(e.nodes[n.Name], n)
	}
	return e
}

// longestChain is how many lines a chain of calls may put a name below the start of its expression.
const longestChain = 20

// siteOfEdge finds the callee's name. For some languages the graph keeps too little of the call to say its line.
func (e *evidence) siteOfEdge(call edge) site {
	start, all := Place{call.Path, call.nameLine()}, e.Occurrences(call.Name)
	i, exact := slices.BinarySearchFunc(all, start, func(o search.Occurrence, p Place) int { return siteOf(o).compare(p) })
	if !exact && i < len(all) && all[i].Path == start.Path && all[i].Line <= start.Line+longestChain && all[i].Qualifier != "" {
		return siteOf(all[i])
	}
	return site{start, call.Name}
}

// definitions returns the search's, and the graph's where the search took one for a call or a use.
func (e *evidence) definitions(name string) []search.Definition {
	all, known := e.defined[name]
	if known {
		return all
	}
	all = e.Definitions(name)
	for _, n := range e.nodes[name] {
		if slices.ContainsFunc(all, n.holds) {
			continue
		}
		if i := slices.IndexFunc(e.Occurrences(name), n.isNamedBy); i >= 0 {
			all = append(all, search.Definition{Path: n.Path, Name: name, Owner: n.Owner, Line: e.Occurrences(name)[i].Line})
		}
	}
	e.defined[name] = all
	return all
}

func (n node) holds(d search.Definition) bool {
	return d.Path == n.Path && d.Line >= n.Line && d.Line <= max(n.Line, n.EndLine)
}

func (n node) isNamedBy(o search.Occurrence) bool { return o.Path == n.Path && o.Line == n.Line }

// targetOf returns the definition that an edge ends at. The graph's line may be that of an annotation above it.
func (e *evidence) targetOf(call edge) (target search.Definition, found bool) {
	for _, d := range e.definitions(call.Name) {
		if d.Path == call.TargetPath && d.Line >= call.TargetLine && (!found || d.Line < target.Line) {
			target, found = d, true
		}
	}
	return target, found
}

// enclosing returns the function around an occurrence, without its line.
func enclosing(o search.Occurrence) search.Definition {
	return search.Definition{Path: o.Path, Name: o.Function, Owner: o.Owner}
}

// lookUp finds a function that enclosing gave. One that is nested in a method is defined with no owner.
func lookUp[T any](functions map[search.Definition]T, function search.Definition) (T, bool) {
	if _, found := functions[function]; !found {
		function.Owner = ""
	}
	value, found := functions[function]
	return value, found
}

// bareCalls are the extensions of languages in which a call needs no brackets, so that only the graph can tell one.
var bareCalls = []string{".rb", ".ex", ".exs", ".hs", ".el", ".pl", ".pm", ".lua", ".kt", ".scala", ".sc", ".swift"}

// calls returns the occurrences of a name that are calls.
func (e *evidence) calls(name string) []search.Occurrence {
	defines := map[Place]bool{}
	for _, d := range e.definitions(name) {
		defines[placeOf(d)] = true
	}
	for _, d := range e.Definitions(name) {
		delete(defines, placeOf(d)) // The search has told that one from any call on its line.
	}
	return slices.DeleteFunc(slices.Clone(e.Occurrences(name)), func(o search.Occurrence) bool {
		bare := o.Shape == search.Use && len(e.edges[siteOf(o)]) > 0 && slices.Contains(bareCalls, path.Ext(o.Path))
		return o.Shape != search.Call && !bare || defines[Place{o.Path, o.Line}]
	})
}
