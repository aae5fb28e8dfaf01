package answer

import (
	"context"
	"path/filepath"
	"strings"

	"agent-hud/cgc/search"
)

func (q *inquiry) callersOfOne(ctx context.Context, symbol Symbol) (Answer, error) {
	answers, err := q.callers(ctx, []Symbol{symbol})
	if err != nil {
		return Answer{}, err
	}
	return answers[0], nil
}

func (q *inquiry) callers(ctx context.Context, symbols []Symbol) ([]Answer, error) {
	e, err := q.gatherCallers(ctx, symbols...)
	if err != nil {
		return nil, err
	}
	var answers []Answer
	for _, symbol := range symbols {
		answer, targets := q.begin(e, Callers, symbol)
		if len(targets) == 0 {
			answer.Rows = e.callsAsWritten(symbol)
		} else {
			for _, l := range e.linksTo(targets) {
				answer.Rows = append(answer.Rows, l.row())
			}
			e.explainCallers(&answer, targets)
		}
		answer.sort()
		answers = append(answers, answer)
	}
	return answers, nil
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

// begin starts an answer about a symbol. If that has no definition, the answer says so.
func (q *inquiry) begin(e *evidence, kind Kind, symbol Symbol) (Answer, []search.Definition) {
	targets := q.targets(e, symbol)
	answer := Answer{Kind: kind, Symbol: symbol.String(), Definitions: placesOf(targets)}
	if len(targets) == 0 {
		e.explainUndefined(&answer, symbol)
	}
	return answer, targets
}

// callsAsWritten returns the calls of a symbol that is defined outside the workspace, such as errors.New.
func (e *evidence) callsAsWritten(symbol Symbol) []Row {
	var links []link
	for _, o := range e.calls(symbol.Name) {
		if symbol.File == "" && strings.HasSuffix("."+strings.ReplaceAll(o.Qualifier, "::", "."), prefixed(symbol.class())) {
			links = addLink(links, link{o, binding{certainty: Text}})
		}
	}
	var rows []Row
	for _, l := range links {
		rows = append(rows, l.row())
	}
	return rows
}

func prefixed(class string) string {
	if class == "" {
		return ""
	}
	return "." + class
}
