package answer

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/cgc/search"
)

// callers lists the direct calls of a symbol.
func (q *inquiry) callers(ctx context.Context, symbol Symbol) (Answer, error) {
	e, err := q.gatherCallers(ctx, symbol)
	if err != nil {
		return Answer{}, err
	}
	answer, targets := q.newAnswer(e, Callers, symbol)
	if len(targets) == 0 {
		answer.Rows = e.callsAsWritten(symbol)
	} else {
		e.listCallers(&answer, targets)
	}
	answer.sort()
	return answer, nil
}

func (e *evidence) listCallers(a *Answer, targets []search.Definition) {
	unlikely := 0
	for _, l := range e.linksTo(targets) {
		if e.isUnlikely(l, targets) {
			unlikely++
		} else {
			a.Rows = append(a.Rows, l.row())
		}
	}
	if unlikely > 0 {
		a.note("Calls on a value of unknown type, which fit other definitions too, are left out: %d. "+
			"To see them, ask for %s with no class or file.", unlikely, targets[0].Name)
	} else {
		e.explainCallers(a, targets)
	}
}

func (q *inquiry) gatherCallers(ctx context.Context, symbols ...Symbol) (*evidence, error) {
	var r request
	for _, symbol := range symbols {
		r.defined = append(r.defined, symbol.Name)
	}
	r.called = r.defined
	return q.gatherSymbols(ctx, r, symbols...)
}

// gatherSymbols is gather, with the types' bases too if a symbol may name an inherited method.
func (q *inquiry) gatherSymbols(ctx context.Context, r request, symbols ...Symbol) (*evidence, error) {
	e, err := q.gather(ctx, r.defined, r)
	for _, symbol := range symbols {
		if err == nil && !r.bases && symbol.class() != "" && len(q.targets(e, symbol)) == 0 {
			var f facts
			f, err = q.read(ctx, request{bases: true})
			e.Bases, r.bases = f.Bases, true
		}
	}
	return e, err
}

// targets returns the definitions that a symbol stands for.
func (q *inquiry) targets(e *evidence, symbol Symbol) []search.Definition {
	all, project := e.definitions(symbol.Name), filepath.Base(q.Root)
	if own := symbol.choose(all, project); len(own) > 0 {
		return own
	}
	for _, ancestor := range ancestors(e.Bases, symbol.class(), symbol.File) {
		inherited := Symbol{Name: symbol.Name, Scope: []string{ancestor.Base}, File: ancestor.BasePath}
		if found := inherited.choose(all, project); len(found) > 0 {
			return found
		}
	}
	return nil
}

// newAnswer starts an answer about a symbol. If that has no definition, the answer says so.
func (q *inquiry) newAnswer(e *evidence, kind Kind, symbol Symbol) (Answer, []search.Definition) {
	targets := q.targets(e, symbol)
	answer := Answer{Kind: kind, Symbol: symbol.String()}
	if len(targets) == 0 {
		e.explainUndefined(&answer, symbol)
	} else if kind != Overrides && len(symbol.Scope) == 0 && symbol.File == targets[0].Path {
		targets = e.preferFunctions(&answer, targets)
	}
	answer.Definitions = placesOf(targets)
	return answer, targets
}

// preferFunctions takes a bare name for a file's function rather than its methods, which have fuller names.
func (e *evidence) preferFunctions(a *Answer, all []search.Definition) []search.Definition {
	functions := slices.DeleteFunc(slices.Clone(all), e.IsMember)
	if len(functions) == 0 || len(functions) == len(all) {
		return all
	}
	methods := slices.DeleteFunc(all, func(d search.Definition) bool { return !e.IsMember(d) })
	a.note("For the method of this name (%s), give its class or no file.", listOf(placesOf(methods)))
	return functions
}

// callsAsWritten returns the calls of a symbol that is defined outside the workspace, such as errors.New.
func (e *evidence) callsAsWritten(symbol Symbol) []Row {
	var links []link
	for _, o := range e.calls(symbol.Name) {
		qualifier := "." + strings.ReplaceAll(o.Qualifier, "::", ".")
		if symbol.File == "" && (symbol.class() == "" || strings.HasSuffix(qualifier, "."+symbol.class())) {
			links = addLink(links, link{o, binding{certainty: Text}})
		}
	}
	var rows []Row
	for _, l := range links {
		rows = append(rows, l.row())
	}
	return rows
}
