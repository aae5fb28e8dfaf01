package answer

import (
	"context"

	"agent-hud/cgc/search"
)

// callersOf returns the calls of functions that enclosing gave.
func (q *inquiry) callersOf(ctx context.Context, functions []search.Definition) ([]link, error) {
	names := namesOf(functions)
	e, err := q.gather(ctx, names, request{defined: names, called: names})
	if err != nil {
		return nil, err
	}
	var links []link
	for _, function := range functions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if targets := e.definitionsOfEnclosing(function); len(targets) > 0 {
			for _, l := range e.linksTo(targets) {
				l.target = function // The walk knows it in this form.
				links = append(links, l)
			}
		}
	}
	return links, nil
}

// definitionsOfEnclosing returns the definitions of a function that lacks its line.
func (e *evidence) definitionsOfEnclosing(function search.Definition) []search.Definition {
	found, _ := lookUp(withoutLines(e.definitions(function.Name)), function)
	return found
}

// withoutLines groups definitions by file, owner and name.
func withoutLines(definitions []search.Definition) map[search.Definition][]search.Definition {
	groups := map[search.Definition][]search.Definition{}
	for _, d := range definitions {
		groups[withoutLine(d)] = append(groups[withoutLine(d)], d)
	}
	return groups
}

// impact lists the callers of a symbol, their callers, and so on.
func (q *inquiry) impact(ctx context.Context, symbol Symbol, depth int) (Answer, error) {
	e, err := q.gatherCallers(ctx, symbol)
	if err != nil {
		return Answer{}, err
	}
	answer, targets := q.newAnswer(e, Callers, symbol)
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
	answer, starts := q.newAnswer(e, Chain, from)
	end, targets := q.newAnswer(e, Chain, to)
	answer.Symbol += " → " + end.Symbol
	answer.Definitions = append(answer.Definitions, end.Definitions...)
	if answer.Notes = append(answer.Notes, end.Notes...); len(starts) == 0 || len(targets) == 0 {
		return answer, nil
	}
	wanted := withoutLines(starts)
	isStart := func(function search.Definition) bool {
		_, found := lookUp(wanted, function)
		return found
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
