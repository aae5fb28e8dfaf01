package answer

import (
	"context"
	"fmt"
	"path/filepath"

	"agent-hud/cgc"
)

// Asker answers questions about one workspace.
type Asker struct {
	Root  string
	Graph Graph
	// NoCaveat leaves out the note that the graph is behind the files.
	NoCaveat bool
}

// An inquiry is one question being answered, which may take several searches and reads of the graph.
type inquiry struct {
	Asker
	gate cgc.Gate // the worst that any read saw
	// graphErr is why the graph was not used, if it was not.
	graphErr error
	// partial means that the graph had more facts than it gave.
	partial bool
	// skipped holds the files that a search could not read, and graphOnly those that have facts and were not searched.
	skipped, graphOnly map[string]bool
	// skippedClones holds the repositories inside the workspace that a search left out.
	skippedClones map[string]bool
	// relevant holds the files in which a name of the question occurs.
	relevant map[string]bool
}

func (a Asker) newInquiry() *inquiry {
	return &inquiry{
		Asker: a, skipped: map[string]bool{}, graphOnly: map[string]bool{}, skippedClones: map[string]bool{}, relevant: map[string]bool{},
	}
}

// Supports reports whether Ask answers a question. The others are for cgc's own tools.
func Supports(question cgc.Question) bool {
	names, known := map[string]int{
		"callers": 1, "calls": 1, "impact": 1, "reach": 1, "overrides": 1, "chain": 2, "dead-code": 0,
	}[question.Words[0]]
	return known && len(question.Words) == 1+names
}

// Ask answers a question that it Supports. The question's file is an absolute path.
func (a Asker) Ask(ctx context.Context, question cgc.Question) (answer Answer, err error) {
	if question.Limit < 0 || question.Depth < 0 {
		return Answer{}, fmt.Errorf("a limit or a depth cannot be %d", min(question.Limit, question.Depth))
	}
	file, err := a.relative(question.File)
	if err != nil {
		return Answer{}, err
	}
	within, err := a.relative(question.Within)
	if err != nil {
		return Answer{}, err
	}
	q, words := a.newInquiry(), question.Words
	symbol := ParseSymbol(words[min(1, len(words)-1)], file)
	switch words[0] {
	case "callers":
		answer, err = q.callers(ctx, symbol)
	case "calls":
		answer, err = q.reach(ctx, symbol, 1)
	case "reach":
		answer, err = q.reach(ctx, symbol, depthOr(question.Depth, walkDepth))
	case "impact":
		answer, err = q.impact(ctx, symbol, depthOr(question.Depth, walkDepth))
	case "chain":
		answer, err = q.chain(ctx, symbol, ParseSymbol(words[2], ""), depthOr(question.Depth, chainDepth))
	case "overrides":
		answer, err = q.overrides(ctx, symbol)
	default:
		answer, err = q.deadCode(ctx, file, question.Decorators)
	}
	if err != nil {
		return Answer{}, err
	}
	answer.confine(within)
	answer.Total = len(answer.Rows)
	answer.cut(question.Limit)
	q.addCaveats(&answer)
	return answer, nil
}

func (a Asker) relative(file string) (string, error) {
	if file == "" {
		return "", nil
	}
	relative, err := filepath.Rel(a.Root, file)
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%q is not in this project", file)
	}
	return filepath.ToSlash(relative), nil
}
