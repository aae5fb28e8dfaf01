package session

import (
	"cmp"
	"slices"
	"time"
)

// historyLength is how many replies the context's history covers.
const historyLength = 120

// contextLog follows the size of the main thread's context.
type contextLog struct {
	samples   []sample // oldest first
	compacted time.Time
	model     latest[string]
	windows   map[string]latest[int] // as the host reports them, by model
}

type sample struct {
	at      time.Time
	request uint64
	tokens  int
}

func (c *contextLog) apply(e Event) {
	if e.Agent != "" || e.Purpose != "" {
		return
	}
	switch e.Kind {
	case Compacted, Rewound:
		c.compacted = later(c.compacted, e.At)
	case ModelChosen, ToolStarted, TurnEnded:
		if e.Model == "" {
			return
		}
		c.model.set(e.At, e.Model)
		if window := c.windows[e.Model]; e.Window > 0 {
			window.set(e.At, e.Window)
			put(&c.windows, e.Model, window)
		}
	case Replied:
		c.model.set(e.At, e.Model)
		if tokens := e.Usage.InputSide(); tokens > 0 {
			c.record(sample{e.At, digest(e.ID), tokens})
		}
	}
}

func (c *contextLog) record(s sample) {
	if i := slices.IndexFunc(c.samples, func(old sample) bool { return old.request == s.request }); i >= 0 {
		s.at, s.tokens = earlier(s.at, c.samples[i].at), max(s.tokens, c.samples[i].tokens)
		c.samples = slices.Delete(c.samples, i, i+1)
	}
	i, _ := slices.BinarySearchFunc(c.samples, s, func(a, b sample) int {
		return cmp.Or(a.at.Compare(b.at), a.tokens-b.tokens, cmp.Compare(a.request, b.request))
	})
	c.samples = slices.Insert(c.samples, i, s)
	c.samples = c.samples[max(0, len(c.samples)-historyLength):]
}

func (c *contextLog) summary() Context {
	var sum Context
	for _, s := range c.samples {
		sum.History = append(sum.History, s.tokens)
	}
	// What a compaction leaves is unknown until the next reply has read it.
	if n := len(c.samples); n > 0 && c.samples[n-1].at.After(c.compacted) {
		sum.Tokens = new(c.samples[n-1].tokens)
	}
	return sum.Against(c.windows[c.model.value].value, false)
}
