package answer

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/cgc/search"
	"agent-hud/internal/lazy"
	"agent-hud/internal/regular"
)

const sourceLimit = 4 << 20

// calledWord matches more than calls. The search then tells which are.
var calledWord = lazy.Regexp(`([\pL_$][\pL\pN_$]*)\s*(?:[(<\[!{]|::<)|[@<]([\pL_$][\pL\pN_$]*)`)

// reach lists the calls in a symbol, the calls in what those call, and so on.
func (q *inquiry) reach(ctx context.Context, symbol Symbol, depth int) (Answer, error) {
	names := []string{symbol.Name}
	e, err := q.gatherSymbols(ctx, request{defined: names, calling: names}, symbol)
	if err != nil {
		return Answer{}, err
	}
	answer, targets := q.newAnswer(e, Calls, symbol)
	if len(targets) == 0 {
		return answer, nil
	}
	links, err := q.linksFrom(ctx, e, targets)
	if err != nil {
		return Answer{}, err
	}
	w := walk{expand: q.calleesOf, forwards: true}
	if err := w.run(ctx, targets, links, depth); err != nil {
		return Answer{}, err
	}
	for _, s := range w.steps {
		row := s.row()
		if row.Name, row.Certainty = s.Name, s.overall; s.firm || s.certainty == Likely {
			row.Target = new(placeOf(s.target))
		}
		if depth > 1 {
			row.Depth = s.depth
		}
		answer.Rows = append(answer.Rows, row)
	}
	answer.sort()
	if w.explain(&answer, depth); len(answer.Rows) == 0 {
		answer.note("It calls nothing that this workspace defines. Calls of libraries and of callbacks are not listed.")
	}
	return answer, nil
}

func (q *inquiry) calleesOf(ctx context.Context, functions []search.Definition) ([]link, error) {
	names := namesOf(functions)
	e, err := q.gather(ctx, names, request{defined: names, calling: names})
	if err != nil {
		return nil, err
	}
	var located []search.Definition
	for _, function := range functions {
		located = append(located, e.definitionsOfEnclosing(function)...)
	}
	return q.linksFrom(ctx, e, located)
}

// linksFrom returns the calls in the functions. It takes a second search, for the names that they call.
func (q *inquiry) linksFrom(ctx context.Context, about *evidence, functions []search.Definition) ([]link, error) {
	var names []string
	callers, files := map[search.Definition]bool{}, map[string]bool{}
	for _, function := range functions {
		callers[withoutLine(function)], files[function.Path] = true, true
		for _, match := range calledWord().FindAllStringSubmatch(q.body(about, function), -1) {
			names = append(names, match[1]+match[2])
		}
	}
	for _, call := range about.Calls {
		if files[call.Path] {
			names = append(names, call.Name) // The source may have it under an alias.
		}
	}
	names = unique(names)
	found, err := q.find(ctx, names, about.facts)
	if err != nil {
		return nil, err
	}
	e := q.join(found, about.facts)
	var links []link
	for _, name := range names {
		for _, o := range e.calls(name) {
			if _, inside := lookUp(callers, enclosing(o)); !inside {
				continue
			}
			if b, bound := e.bind(o, e.definitions(name)); bound {
				links = addLink(links, link{o, b})
			}
		}
	}
	return links, ctx.Err()
}

// body returns a function's text, to the later of the ends that the search and the graph give it.
func (q *inquiry) body(e *evidence, function search.Definition) string {
	end := max(function.Line, e.LastLine(function))
	if i := slices.IndexFunc(e.nodes[function.Name], func(n node) bool { return n.holds(function) }); i >= 0 {
		end = max(end, e.nodes[function.Name][i].EndLine)
	}
	lines := q.lines(function.Path)
	return strings.Join(lines[min(function.Line-1, len(lines)):min(end, len(lines))], "\n")
}

// lines returns none for a file that cannot be read, which the search reports.
func (q *inquiry) lines(file string) []string {
	text, _ := regular.Read(filepath.Join(q.Root, file), sourceLimit)
	return strings.Split(string(text), "\n")
}
