package answer

import (
	"context"
	"maps"
	"slices"

	"agent-hud/cgc/search"
)

// callersOf returns the calls of functions that are known by file, name and owner.
func (q *inquiry) callersOf(ctx context.Context, functions []search.Definition) ([]link, error) {
	names := namesOf(functions)
	e, err := q.gather(ctx, names, request{defined: names, called: names})
	if err != nil {
		return nil, err
	}
	byName := map[string][]search.Definition{}
	for _, d := range e.located(functions) {
		byName[d.Name] = append(byName[d.Name], d)
	}
	var links []link
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		links = append(links, e.linksTo(byName[name])...)
	}
	return links, nil
}

// located returns the definitions of functions that lack their lines.
func (e *evidence) located(functions []search.Definition) []search.Definition {
	var found []search.Definition
	for _, function := range functions {
		for _, d := range e.definitions(function.Name) {
			if withoutLine(d) == function {
				found = append(found, d)
			}
		}
	}
	return found
}

// impact lists the callers of a symbol, their callers, and so on.
func (q *inquiry) impact(ctx context.Context, symbol Symbol, depth int) (Answer, error) {
	e, err := q.gatherCallers(ctx, symbol)
	if err != nil {
		return Answer{}, err
	}
	answer, targets := q.begin(e, Callers, symbol)
	if len(targets) == 0 {
		return answer, nil
	}
	w := walk{expand: q.callersOf}
	if err := w.run(ctx, targets, e.linksTo(targets), depth); err != nil {
		return Answer{}, err
	}
	for _, s := range w.steps {
		row := s.row()
		if row.Depth, row.Certainty = s.depth, s.overall; s.depth > 1 {
			row.Name = s.Name
		}
		answer.Rows = append(answer.Rows, row)
	}
	answer.sort()
	e.explainCallers(&answer, targets)
	w.explain(&answer, depth)
	return answer, nil
}

// chain lists the calls of a shortest way from one symbol to another. It walks back from the end.
func (q *inquiry) chain(ctx context.Context, from, to Symbol, depth int) (Answer, error) {
	e, err := q.gatherCallers(ctx, from, to)
	if err != nil {
		return Answer{}, err
	}
	answer, starts := q.begin(e, Chain, from)
	end, targets := q.begin(e, Chain, to)
	answer.Symbol += " → " + end.Symbol
	answer.Definitions = append(answer.Definitions, end.Definitions...)
	if answer.Notes = append(answer.Notes, end.Notes...); len(starts) == 0 || len(targets) == 0 {
		return answer, nil
	}
	isStart := func(d search.Definition) bool {
		return slices.ContainsFunc(starts, func(start search.Definition) bool { return withoutLine(start) == d })
	}
	w := walk{expand: q.callersOf, guesses: true, until: isStart}
	if err := w.run(ctx, targets, e.linksTo(targets), depth); err != nil {
		return Answer{}, err
	}
	var best *step
	for _, s := range w.steps {
		if isStart(enclosing(s.Occurrence)) && (best == nil || s.overall.doubt() < best.overall.doubt()) {
			best = s
		}
	}
	for s := best; s != nil; s = s.before {
		row := s.row()
		row.Name = s.Name
		answer.Rows = append(answer.Rows, row)
	}
	if w.explain(&answer, depth); best == nil && !w.exhausted {
		answer.note("No chain of up to %d calls was found. One through a callback or reflection would not show.", depth)
	}
	return answer, nil
}
