package answer

import (
	"context"
	"path"
	"slices"

	"agent-hud/cgc/search"
)

// ancestors returns the bases of a type, their bases and so on, the nearest first.
func ancestors(all []base, name, file string) []base {
	var found []base
	for queue := []base{{Base: name, BasePath: file}}; len(queue) > 0; queue = queue[1:] {
		for _, b := range all {
			if b.Name == queue[0].Base && isWithin(b.Path, queue[0].BasePath) && !slices.Contains(found, b) {
				found, queue = append(found, b), append(queue, b)
			}
		}
	}
	return found
}

// overrides lists the methods that replace or implement a method.
func (q *inquiry) overrides(ctx context.Context, symbol Symbol) (Answer, error) {
	e, err := q.gatherSymbols(ctx, request{defined: []string{symbol.Name}, bases: true}, symbol)
	if err != nil {
		return Answer{}, err
	}
	answer, targets := q.newAnswer(e, Overrides, symbol)
	if len(targets) == 0 {
		return answer, nil
	}
	all := e.definitions(symbol.Name)
	narrowed := symbol.class() != "" || symbol.File != ""
	for _, method := range all {
		certainty := e.overriding(method, targets)
		// In Go and Rust the graph does not know what implements an interface or a trait.
		unknown := q.graphErr != nil || slices.Contains([]string{".go", ".rs"}, path.Ext(method.Path))
		if method.Owner != "" && (certainty != Text || !narrowed || unknown && !slices.Contains(targets, method)) {
			answer.Rows = append(answer.Rows, Row{Place: placeOf(method), In: &method.Owner, Name: method.Name, Certainty: certainty})
		}
	}
	if answer.sort(); len(answer.Rows) == 0 {
		answer.note("No subclass that the graph knows of defines %s.", symbol.Name)
	}
	return answer, nil
}

// overriding says how sure it is that a method overrides one of the targets. Text means that they only share a name.
func (e *evidence) overriding(method search.Definition, targets []search.Definition) Certainty {
	certainty := Resolved
	for _, b := range ancestors(e.Bases, method.Owner, method.Path) {
		// Among types of one name, cgc may have taken the wrong one for the base.
		isSameName := func(d search.Definition) bool { return d.Owner == b.Base && d.Path != b.BasePath }
		if b.BasePath == "" || b.Path != b.BasePath && slices.ContainsFunc(e.definitions(method.Name), isSameName) {
			certainty = Likely
		}
		isBase := func(d search.Definition) bool {
			return d != method && d.Owner == b.Base && isWithin(d.Path, b.BasePath)
		}
		if slices.ContainsFunc(targets, isBase) {
			return certainty
		}
	}
	return Text
}
