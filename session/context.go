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
	growth    growthLog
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
	case ModelChosen, ToolStarted, TurnEnded, HostFigures:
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
	c.growth.apply(e, c.compacted)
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
	c.samples = slices.Delete(c.samples, 0, max(0, len(c.samples)-historyLength))
}

func (c *contextLog) summary(quote Figures) Context {
	sum := Context{Largest: append([]Contributor{}, c.growth.largest...), quote: quote, size: c.windows[c.model.value].value}
	last := sample{at: quote.TokensAt, tokens: quote.Tokens}
	for _, s := range c.samples {
		if sum.History = append(sum.History, s.tokens); s.at.After(last.at) {
			last = s
		}
	}
	// What a compaction leaves is unknown until the next reply has read it.
	if last.tokens > 0 && last.at.After(c.compacted) {
		sum.Tokens, sum.PerTurn = &last.tokens, known(c.growth.perTurn(last.tokens))
	}
	return sum.WithWindow(Window{Tokens: sum.size, Kind: ModelSize})
}

// Context is how full the main thread's context is. Nil means unknown.
type Context struct {
	Tokens *int `json:"tokens"`
	Window *int `json:"window"`
	// Percent is nil too when Tokens exceed Window, which puts Window in doubt.
	Percent *float64   `json:"percent"`
	Kind    WindowKind `json:"window_kind,omitempty"`
	// Inferred marks a Window that the host did not state.
	Inferred bool `json:"window_inferred"`

	// These are estimates. Largest goes back to the last compaction.
	CompactsAt *int          `json:"compacts_at"`
	PerTurn    *int          `json:"per_turn"`
	TurnsLeft  *int          `json:"turns_left"`
	Largest    []Contributor `json:"largest"`

	// History holds Tokens at each recent reply, oldest first.
	History []int `json:"-"`

	quote Figures
	size  int
}

// Window is a limit that a context is measured against. Zero Tokens is unknown.
type Window struct {
	Tokens   int
	Kind     WindowKind
	Inferred bool
	// Reserve is how far short of it the host compacts.
	Reserve int
}

// WindowKind says which limit a Window is.
type WindowKind string

// A host may compact well below what its model holds.
const (
	CompactionLimit WindowKind = "compaction"
	ModelSize       WindowKind = "model"
)

// Size is that of the model's context as the host reports it, or 0.
func (c Context) Size() int { return c.size }

// WithWindow measures the context against a window, unless the host's own percentage tells of another.
func (c Context) WithWindow(w Window) Context {
	w = c.quote.calibrate(w, c.size)
	c.Window, c.Kind, c.Inferred = known(w.Tokens), w.Kind, w.Inferred
	c.Percent, c.CompactsAt, c.TurnsLeft = nil, known(max(0, w.Tokens-w.Reserve)), nil
	if w.Tokens == 0 {
		c.Kind = ""
	} else if c.Tokens != nil && *c.Tokens <= w.Tokens {
		c.Percent = new(100 * float64(*c.Tokens) / float64(w.Tokens))
		if c.PerTurn != nil {
			c.TurnsLeft = new(max(0, w.Tokens-w.Reserve-*c.Tokens) / *c.PerTurn)
		}
	}
	return c
}
