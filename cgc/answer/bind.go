package answer

import (
	"slices"

	"agent-hud/cgc/search"
	"agent-hud/internal/value"
)

// A binding says that an occurrence refers to a definition, or may.
type binding struct {
	target    search.Definition
	certainty Certainty
	// firm means that there is evidence for this definition, or that the name has no other.
	firm bool
}

// bind returns the best binding of an occurrence to one of the targets. It reports false if the
// occurrence is known to mean something else. The source overrules the graph, which guesses.
func (e *evidence) bind(o search.Occurrence, targets []search.Definition) (best binding, found bool) {
	guesses, trusted := e.graphTargets(o)
	for _, target := range targets {
		verdict, guessed := e.Judge(o, target), slices.Contains(guesses, target)
		b := binding{target, Text, verdict == search.Is || len(e.definitions(o.Name)) == 1}
		switch {
		case verdict == search.Other, verdict == search.Maybe && trusted && !guessed:
			continue
		case guessed && trusted, verdict == search.Is && e.hasGraph:
			b.certainty, b.firm = Resolved, true
		case guessed:
			b.certainty = Likely
		}
		if !found || b.beats(best) {
			best, found = b, true
		}
	}
	return best, found
}

func (b binding) beats(other binding) bool {
	if b.firm != other.firm {
		return b.firm
	}
	return b.certainty.doubt() < other.certainty.doubt()
}

// graphTargets returns the definitions that the graph binds an occurrence to, and whether that can be relied on.
func (e *evidence) graphTargets(o search.Occurrence) (targets []search.Definition, trusted bool) {
	for _, call := range e.edges[siteOf(o)] {
		if target, found := e.targetOf(call); found && !slices.Contains(targets, target) {
			targets = append(targets, target)
			trusted = call.trusted(o.Qualifier != "", len(e.definitions(o.Name)))
		}
	}
	return targets, trusted && len(targets) == 1 && e.Judge(o, targets[0]) != search.Other
}

// manyRivals is how many other definitions a call must fit before it is too unlikely to list.
const manyRivals = 4

// isUnlikely reports whether nothing but its name ties a call to the targets, and it fits many others as well.
func (e *evidence) isUnlikely(l link, targets []search.Definition) bool {
	if l.firm || !e.HasUnknownReceiver(l.Occurrence) {
		return false
	}
	rivals, enough := 0, manyRivals
	if e.NeedsImport(l.Occurrence, l.target) {
		enough = 1
	}
	for _, d := range e.definitions(l.Name) {
		if rivals < enough && !slices.Contains(targets, d) && e.Competes(d, l.target) && e.Judge(l.Occurrence, d) == search.Maybe &&
			!e.NeedsImport(l.Occurrence, d) {
			rivals++
		}
	}
	return rivals == enough
}

// A link is a call from one function to another.
type link struct {
	search.Occurrence
	binding
}

func (l link) row() Row {
	return Row{Place: Place{l.Path, l.Line}, In: value.NilIfZero(l.Function), Certainty: l.certainty}
}

// linksTo returns the calls of the targets, which share a name: the best one of each line.
func (e *evidence) linksTo(targets []search.Definition) []link {
	if len(targets) == 0 {
		return nil
	}
	var links []link
	for _, o := range e.calls(targets[0].Name) {
		if b, found := e.bind(o, targets); found {
			links = addLink(links, link{o, b})
		}
	}
	return links
}

func addLink(links []link, l link) []link {
	last := len(links) - 1
	if last < 0 || siteOf(links[last].Occurrence) != siteOf(l.Occurrence) {
		return append(links, l)
	}
	if l.beats(links[last].binding) {
		links[last] = l
	}
	return links
}
