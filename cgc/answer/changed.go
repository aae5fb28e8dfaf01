package answer

import (
	"context"
	"slices"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/search"
	"agent-hud/session"
)

const (
	maxChangedFunctions = 200
	maxChangedCallers   = 500
)

// ChangedFile is a file's text before and after a change. A side is nil if the file did not exist,
// and both are if it is not source. A renamed file is one that went and one that came.
type ChangedFile struct {
	Path          string // relative to the workspace
	Before, After []byte
}

// HasGraph reports whether a workspace has a graph to ask, for the price of one file read.
func HasGraph(root string) bool {
	return slices.Contains([]cgc.State{cgc.Clean, cgc.Drift, cgc.Syncing}, client.Recorded(root).State)
}

// CallersOfChanges returns the direct, resolved calls of the functions that were changed or removed, in the files
// that are not listed. Those of removed functions come first. It returns nil if they cannot be known.
// truncated means that a limit was reached, so there may be more.
func CallersOfChanges(ctx context.Context, root string, files []ChangedFile) (callers []session.Caller, truncated bool, err error) {
	if !HasGraph(root) {
		return nil, false, nil
	}
	err = client.AsAgent(root, func(graph client.Client, _ context.Context) (_ cgc.Gate, err error) {
		callers, truncated, err = Asker{Root: root, Graph: graph}.callersOfChanges(ctx, files)
		return cgc.Gate{}, err
	})
	return callers, truncated, err
}

func (a Asker) callersOfChanges(ctx context.Context, files []ChangedFile) (_ []session.Caller, truncated bool, _ error) {
	diff, err := compareFunctions(ctx, files)
	if err != nil {
		return nil, false, err
	}
	if len(diff.changed) == 0 {
		return []session.Caller{}, diff.truncated, nil
	}
	q, names := a.newInquiry(), namesOf(diff.changed)
	now, err := q.gather(ctx, names, request{defined: names, called: names, wait: true})
	if err != nil || !now.hasGraph {
		return nil, false, err
	}
	var gone []search.Definition
	var ofChanged []link
	for _, function := range diff.changed {
		if targets := now.definitionsOf(function); len(targets) > 0 {
			ofChanged = append(ofChanged, now.linksTo(targets)...)
		} else {
			gone = append(gone, function)
		}
	}
	ofGone, err := q.linksToGone(ctx, gone, diff, now)
	if err != nil {
		return nil, false, err
	}
	callers := []session.Caller{}
	for _, l := range slices.Concat(ofGone, ofChanged) {
		if _, touched := diff.before[l.Path]; !touched && l.certainty == Resolved {
			if len(callers) == maxChangedCallers {
				return callers, true, nil
			}
			symbol := Symbol{Name: l.target.Name}
			if l.target.Owner != "" {
				symbol.Scope = []string{l.target.Owner}
			}
			callers = append(callers, session.Caller{Symbol: symbol.String(), Path: l.Path, Line: l.Line, DefinedIn: l.target.Path})
		}
	}
	return callers, diff.truncated || q.mayHaveMissed(diff), nil
}

// mayHaveMissed reports whether a limit kept the graph or the search from a call in a file that did not change.
func (q *inquiry) mayHaveMissed(diff functionDiff) bool {
	for file := range q.skipped {
		if _, touched := diff.before[file]; !touched {
			return true
		}
	}
	return q.partial || len(q.skippedClones) > 0
}

// linksToGone finds the calls of functions that the graph no longer has, by searching the source as it was.
func (q *inquiry) linksToGone(ctx context.Context, gone []search.Definition, diff functionDiff, now *evidence) ([]link, error) {
	if len(gone) == 0 {
		return nil, nil
	}
	found, err := search.FindWith(ctx, q.Root, diff.before, namesOf(gone)...)
	if err != nil {
		return nil, err
	}
	then := q.join(found, facts{})
	var links []link
	for _, function := range gone {
		// A call that has followed the function to another file is as it was.
		followed := map[site]bool{}
		for _, moved := range diff.movedTo[function] {
			for _, l := range now.linksTo(now.definitionsOf(moved)) {
				followed[siteOf(l.Occurrence)] = l.certainty == Resolved
			}
		}
		all := then.linksTo(then.definitionsOf(function))
		links = append(links, slices.DeleteFunc(all, func(l link) bool { return followed[siteOf(l.Occurrence)] })...)
	}
	return links, nil
}

// definitionsOf finds a function that is given without its line.
func (e *evidence) definitionsOf(function search.Definition) []search.Definition {
	return slices.DeleteFunc(slices.Clone(e.definitions(function.Name)), func(d search.Definition) bool {
		return d.Path != function.Path || d.Owner != function.Owner
	})
}
