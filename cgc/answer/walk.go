package answer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"agent-hud/cgc/search"
)

// The budget of a walk.
const (
	walkDepth     = 3
	chainDepth    = 6
	maxDepth      = 20
	walkFunctions = 2000
	walkTimeout   = 8 * time.Second
)

func depthOr(given, usual int) int { return min(cmp.Or(given, usual), maxDepth) }

// A step is a call that a walk came to, and the step that led there.
type step struct {
	link
	depth  int
	before *step
	// overall is the weakest certainty on the way here.
	overall Certainty
}

// A walk follows calls breadth first, to the callers or to the callees.
type walk struct {
	// expand returns the calls of the functions, or the calls in them.
	expand   func(context.Context, []search.Definition) ([]link, error)
	forwards bool
	// guesses has it follow calls that may mean another function of the name.
	guesses bool
	// until ends the walk after the level that reaches such a function.
	until func(search.Definition) bool

	steps      []*step
	unfollowed int
	exhausted  bool
}

// ends returns the function that a link was found from, and the one that it leads to. Neither has
// its line, which is not known for the function around a call.
func (w *walk) ends(l link) (near, far search.Definition) {
	if w.forwards {
		return enclosing(l.Occurrence), withoutLine(l.target)
	}
	return withoutLine(l.target), enclosing(l.Occurrence)
}

func withoutLine(d search.Definition) search.Definition {
	d.Line = 0
	return d
}

// run goes on from the links of the first level. Running out of budget is no error.
func (w *walk) run(ctx context.Context, start []search.Definition, links []link, depth int) error {
	budget, cancel := context.WithTimeout(ctx, walkTimeout)
	defer cancel()
	reached := map[search.Definition]*step{}
	for _, d := range start {
		reached[withoutLine(d)] = nil
	}
	for level := 1; ; level++ {
		frontier, arrived := w.take(links, level, reached)
		if arrived || level == depth || len(frontier) == 0 {
			return nil
		}
		if w.exhausted = len(reached) > walkFunctions; w.exhausted {
			return nil
		}
		var err error
		if links, err = w.expand(budget, frontier); err != nil {
			if w.exhausted = ctx.Err() == nil && errors.Is(budget.Err(), context.DeadlineExceeded); w.exhausted {
				return nil
			}
			return err
		}
	}
}

// take records one level's links, and returns the functions that are new.
func (w *walk) take(links []link, level int, reached map[search.Definition]*step) (frontier []search.Definition, arrived bool) {
	// A function is reached by its surest call.
	slices.SortStableFunc(links, func(a, b link) int { return a.certainty.doubt() - b.certainty.doubt() })
	for _, l := range links {
		near, far := w.ends(l)
		before, _ := lookUp(reached, near)
		s := &step{l, level, before, l.certainty}
		if s.before != nil {
			s.overall = weaker(s.overall, s.before.overall)
		}
		w.steps = append(w.steps, s)
		arrived = arrived || w.until != nil && w.until(far)
		switch _, seen := reached[far]; {
		case seen || far.Name == "":
		case l.firm || w.guesses:
			reached[far] = s
			frontier = append(frontier, far)
		default:
			w.unfollowed++
		}
	}
	return frontier, arrived
}

func (w *walk) explain(a *Answer, depth int) {
	if w.exhausted {
		a.Truncated = true
		a.note("The walk used up its budget at depth %d, so there may be more.", w.steps[len(w.steps)-1].depth)
	}
	if w.unfollowed > 0 && depth > 1 {
		a.note("Calls that may mean another function of their name were not followed further: %d.", w.unfollowed)
	}
}
