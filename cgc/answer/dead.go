package answer

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"agent-hud/cgc/search"
	"agent-hud/internal/lazy"
	"agent-hud/internal/value"
)

var (
	identifier = lazy.Regexp(`^[\pL_$][\pL\pN_$]*$`)
	testFile   = lazy.Regexp(`(^|/)(tests?|__tests__|spec|testdata|benches)/|(^|/)(test_[^/]*|tests|conftest)\.py$|[._](test|spec)\.\w+$|Tests?\.\w+$`)
	// calledByRuntime matches entry points, and methods that a language or its standard library calls.
	calledByRuntime = lazy.Regexp(`^(main|Main|init|constructor|__\w+__|toString|toJSON|equals|hashCode|` +
		`String|GoString|Error|Unwrap|Is|As|ServeHTTP|Len|Less|Swap|Read|Write|Close|(Unm|M)arshal[A-Z]\w*)$`)
	// registration matches a line that gives the definition on or below it to a framework, a test runner or a trait.
	registration = lazy.Regexp(`^\s*(@|#\[(\w+::)*(test|bench|no_mangle|proc_macro|wasm_bindgen|get|post)|export default\b|(\w+ )*override\b|(unsafe )?impl\b.* for )`)
	// plainDecorator matches the decorators that register a function nowhere.
	plainDecorator = lazy.Regexp(`^\s*@(staticmethod|classmethod|property)\b`)
)

// deadCode lists the functions that nothing names. They are candidates, so none is Resolved.
func (q *inquiry) deadCode(ctx context.Context, file string, exempt []string) (Answer, error) {
	f, err := q.read(ctx, request{functions: true, bases: true})
	if err != nil {
		return Answer{}, err
	} else if q.graphErr != nil {
		return Answer{}, fmt.Errorf("dead code takes the graph's list of functions, and %w", q.graphErr)
	}
	functions := slices.DeleteFunc(slices.Clone(f.Nodes), func(n node) bool {
		return !isWithin(n.Path, file) || !n.couldBeDead() || n.isDecoratedWith(exempt)
	})
	var names []string
	for _, n := range functions {
		names = append(names, n.Name)
	}
	found, err := q.find(ctx, unique(names), f)
	if err != nil {
		return Answer{}, err
	}
	e, answer := q.join(found, f), Answer{Kind: Candidates}
	for _, n := range functions {
		if err := ctx.Err(); err != nil {
			return Answer{}, err
		}
		i := slices.IndexFunc(e.definitions(n.Name), n.holds)
		if i < 0 {
			continue
		}
		if d := e.definitions(n.Name)[i]; !e.isNamed(d, n) && !e.extendsLibrary(d) && !isRegistered(q.lines(d.Path), d.Line) {
			answer.Rows = append(answer.Rows, Row{Place: placeOf(d), In: value.NilIfZero(d.Owner), Name: d.Name, Certainty: Likely})
		}
	}
	if answer.sort(); len(answer.Rows) == 0 {
		answer.note("Every function is named somewhere, or is a test or an entry point.")
	}
	return answer, nil
}

// couldBeDead leaves out tests, entry points, and what cgc only files as a function, such as a CSS rule.
func (n node) couldBeDead() bool {
	return identifier().MatchString(n.Name) && !slices.Contains([]string{".css", ".html"}, path.Ext(n.Path)) &&
		!testFile().MatchString(n.Path) && !calledByRuntime().MatchString(n.Name)
}

func (n node) isDecoratedWith(names []string) bool {
	return slices.ContainsFunc(n.Decorators, func(decorator string) bool {
		return !plainDecorator().MatchString("@"+strings.TrimPrefix(decorator, "@")) ||
			slices.ContainsFunc(names, func(name string) bool { return strings.Contains(decorator, strings.TrimPrefix(name, "@")) })
	})
}

// isNamed reports whether anything outside a function's own body may refer to it.
func (e *evidence) isNamed(d search.Definition, body node) bool {
	return slices.ContainsFunc(e.Occurrences(d.Name), func(o search.Occurrence) bool {
		inside := o.Path == body.Path && o.Line >= body.Line && o.Line <= body.EndLine
		return o.Shape != search.Define && !inside && e.Judge(o, d) != search.Other
	})
}

// extendsLibrary reports whether a method's class has a base outside the workspace, which may call it.
func (e *evidence) extendsLibrary(d search.Definition) bool {
	return d.Owner != "" && slices.ContainsFunc(ancestors(e.Bases, d.Owner, d.Path), func(b base) bool {
		return b.BasePath == "" && !slices.ContainsFunc(e.Nodes, func(n node) bool { return n.Owner == b.Base })
	})
}

// isRegistered reports whether something outside the workspace may call a definition. It looks at its line,
// the annotations above it, and the line that opens its block.
func isRegistered(lines []string, line int) bool {
	if line > len(lines) {
		return false
	}
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	own, annotations := lines[line-1], true
	for _, text := range slices.Backward(lines[:line-1]) {
		trimmed := strings.TrimSpace(text)
		annotations = annotations && (strings.HasPrefix(trimmed, "@") || strings.HasPrefix(trimmed, "#["))
		opensBlock := indent(text) < indent(own) && len(trimmed) > len("where")
		if (annotations || opensBlock) && registration().MatchString(text) && !plainDecorator().MatchString(text) {
			return true
		} else if opensBlock || !annotations && indent(own) == 0 {
			break
		}
	}
	return registration().MatchString(own)
}
