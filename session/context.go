package session

import (
	"cmp"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// historyLength is how many replies the context's history covers.
const historyLength = 120

// contextLog follows the size of the main thread's context.
type contextLog struct {
	Samples []sample // oldest first
	Dropped dropped
	Growth  growthLog
	Model   latest[string]
	Windows map[string]latest[int] // as the host reports them, by model
	Version latest[string]         // of the host
}

type sample struct {
	At      time.Time
	Request uint64
	Tokens  int
}

func (c *contextLog) apply(e Event) {
	if e.Agent != "" || e.Purpose != "" {
		return
	}
	switch e.Kind {
	case Compacted, Rewound:
		if c.Dropped.add(e); e.Kind == Rewound && e.Tokens > 0 {
			c.record(sample{e.At, hashID(e.ID), e.Tokens})
		}
	case ModelChosen, ToolStarted, TurnEnded, HostFigures:
		if e.Model == "" {
			return
		}
		c.Model.set(e.At, e.Model)
		if window := c.Windows[e.Model]; e.Window > 0 {
			window.set(e.At, e.Window)
			put(&c.Windows, e.Model, window)
		}
	case Replied:
		c.Version.set(e.At, e.HostVersion)
		c.Model.set(e.At, e.Model)
		if tokens := e.ContextTokens(); tokens > 0 {
			c.record(sample{e.At, hashID(e.ID), tokens})
		}
	}
	c.Growth.apply(e, &c.Dropped)
}

func (c *contextLog) record(s sample) {
	if i := slices.IndexFunc(c.Samples, func(old sample) bool { return old.Request == s.Request }); i >= 0 {
		s.At, s.Tokens = value.Earlier(s.At, c.Samples[i].At), max(s.Tokens, c.Samples[i].Tokens)
		c.Samples = slices.Delete(c.Samples, i, i+1)
	}
	i, _ := slices.BinarySearchFunc(c.Samples, s, func(a, b sample) int {
		return cmp.Or(a.At.Compare(b.At), a.Tokens-b.Tokens, cmp.Compare(a.Request, b.Request))
	})
	c.Samples = slices.Insert(c.Samples, i, s)
	c.Samples = slices.Delete(c.Samples, 0, max(0, len(c.Samples)-historyLength))
}

func (c *contextLog) summary(figures Figures) Context {
	sum := Context{Figures: figures, HostVersion: c.Version.Value, Size: c.Windows[c.Model.Value].Value}
	for _, s := range c.Samples {
		sum.History = append(sum.History, s.Tokens)
	}
	last, growth := c.newest(figures), c.Growth
	if since, ok := c.wentBackTo(last); ok || figures.NoReply && last.Tokens == 0 {
		growth = growth.without(func(at time.Time) bool { return at.After(since) })
	}
	sum.Largest = append([]Contributor{}, growth.Largest...)
	// What a compaction leaves is unknown until the next reply has read it.
	if last.Tokens > 0 && !c.Dropped.has(last.At) {
		sum.Tokens, sum.PerTurn = &last.Tokens, value.NilIfZero(growth.perTurn(last.Tokens))
	}
	return sum.WithWindow(Window{Tokens: sum.Size, Kind: ModelSize})
}

// newest is the host's own figure, unless a reply came after it.
func (c *contextLog) newest(figures Figures) sample {
	if n := len(c.Samples); n > 0 && c.Samples[n-1].At.After(figures.TokensAt) {
		return c.Samples[n-1]
	}
	return sample{At: figures.TokensAt, Tokens: figures.Tokens}
}

// tookBack reports that a rewind has removed a finished turn from the conversation. The agent's process began at started.
func (c *contextLog) tookBack(turn TurnRecord, figures Figures, started time.Time) bool {
	switch {
	case turn.Outcome != Done && turn.Outcome != Asked: // A host may take back a failed turn itself, and the failure is still news.
		return false
	case c.Dropped.rewound(turn.TurnEnded):
		return true
	case !figures.TokensAt.After(turn.TurnEnded):
		return false
	case figures.NoReply && figures.Tokens == 0: // A compaction or a new process may leave it empty too.
		return turn.Began.After(value.Later(started, c.Dropped.Until))
	}
	since, ok := c.wentBackTo(c.newest(figures))
	return ok && since.Before(turn.Began)
}

// wentBackTo notices a rewind that the host has not recorded yet: its own figure
// has fallen to exactly that of an earlier reply. It returns the time of that reply.
func (c *contextLog) wentBackTo(now sample) (at time.Time, ok bool) {
	if n := len(c.Samples); n > 0 && now.Tokens < c.Samples[n-1].Tokens {
		for _, s := range slices.Backward(c.Samples) {
			if s.Tokens == now.Tokens && !c.Dropped.has(s.At) {
				return s.At, true
			}
		}
	}
	return at, false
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

	// These are estimates. Largest leaves out what a compaction or a rewind dropped.
	CompactsAt *int          `json:"compacts_at"`
	PerTurn    *int          `json:"per_turn"`
	TurnsLeft  *int          `json:"turns_left"`
	Largest    []Contributor `json:"largest"`

	// History holds Tokens at each recent reply, oldest first.
	History []int `json:"-"`

	// Figures is what the host last said, and Size its model's context size or 0.
	Figures Figures `json:"-"`
	Size    int     `json:"-"`
	// HostVersion is that of the latest reply, if its record says.
	HostVersion string `json:"-"`
}

// Window is a limit that a context is measured against. Zero Tokens is unknown.
type Window struct {
	Tokens   int
	Kind     WindowKind
	Inferred bool
	// Reserve is how far short of it the host compacts.
	Reserve int
	// Manual is set if the host compacts only when it is told to.
	Manual bool
}

// WindowKind says which limit a Window is.
type WindowKind string

// A host may compact well below what its model holds.
const (
	CompactionLimit WindowKind = "compaction"
	ModelSize       WindowKind = "model"
)

// WithWindow measures the context against a window, unless the host's own percentage tells of another.
func (c Context) WithWindow(w Window) Context {
	w = c.Figures.calibrate(w, c.Size)
	c.Window, c.Kind, c.Inferred = value.NilIfZero(w.Tokens), w.Kind, w.Inferred
	c.Percent, c.CompactsAt, c.TurnsLeft = nil, value.NilIfZero(max(0, w.Tokens-w.Reserve)), nil
	if w.Manual {
		c.CompactsAt = nil
	}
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
