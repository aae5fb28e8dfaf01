package session

import (
	"math"
	"slices"
	"time"
)

// Figures is the host's own figures at one moment. What is zero was not given.
type Figures struct {
	// Cost is the host's running total, and Models its parts.
	Cost   *Money                `json:"cost,omitempty"`
	Models map[string]ModelTotal `json:"models,omitempty"`

	// Tokens is the context in use, which has stood since TokensAt, and Percent
	// what the host makes of it, to the nearest point.
	Tokens   int       `json:"tokens,omitempty"`
	TokensAt time.Time `json:"tokens_at,omitzero"`
	Percent  float64   `json:"percent,omitempty"`
	// NoReply is set if the host says that the conversation holds no reply.
	NoReply bool `json:"no_reply,omitempty"`

	Limits []Limit `json:"limits,omitempty"`
	// CacheUntil is when the prompt cache expires.
	CacheUntil time.Time `json:"cache_until,omitzero"`
}

// ModelTotal is the host's account of one model.
type ModelTotal struct {
	Usage Usage `json:"usage"`
	Cost  Money `json:"cost"`
}

// Limit is how much of an allowance the account has used.
type Limit struct {
	Name    string    `json:"name"` // such as 5h
	Percent float64   `json:"percent"`
	Resets  time.Time `json:"resets_at,omitzero"`
	// FullAt is when the present pace would reach the limit, an estimate that holds until ForecastUntil. No host gives it.
	FullAt        time.Time `json:"full_at,omitzero"`
	ForecastUntil time.Time `json:"-"`
}

// FillFrom fills in the context from the previous figures, because a host that is
// streaming a reply reports an empty one. If it lost every reply at no cost, it was rewound to its start.
func (f Figures) FillFrom(last Figures) Figures {
	if f.Tokens == 0 && (!f.NoReply || !f.SameCost(last)) {
		f.Tokens, f.Percent = last.Tokens, last.Percent
	}
	if f.Tokens == last.Tokens {
		f.TokensAt = last.TokensAt
	}
	return f
}

// SameCost reports that no request was paid for between two sets of figures.
func (f Figures) SameCost(other Figures) bool {
	return f.Cost != nil && other.Cost != nil && *f.Cost == *other.Cost
}

// figuresLog keeps what the host has said, live and in its record.
type figuresLog struct {
	First, Live, FromTranscript timedFigures
}

type timedFigures struct {
	Figures
	At time.Time
}

func (f timedFigures) cost() Money {
	if f.Cost == nil {
		return 0
	}
	return *f.Cost
}

func (f timedFigures) supersedes(other timedFigures) bool {
	return f.At.After(other.At) || f.At.Equal(other.At) && f.cost() > other.cost()
}

func (l *figuresLog) apply(e Event) {
	if e.Kind != HostFigures || e.Figures == nil {
		return
	}
	f, kept := timedFigures{*e.Figures, e.At}, &l.Live
	if e.FromTranscript {
		kept = &l.FromTranscript
	} else if l.First.At.IsZero() || l.First.supersedes(f) {
		l.First = f
	}
	if f.supersedes(*kept) {
		*kept = f
	}
}

// limits are the live ones, unless the host tells of them only in its record.
func (l *figuresLog) limits() []Limit {
	if l.Live.At.IsZero() {
		return slices.Clone(l.FromTranscript.Limits)
	}
	return slices.Clone(l.Live.Limits)
}

// HostTotal is the host's own total for a session.
type HostTotal struct {
	Total Money
	// Inherited is the part of Total that a fork began with.
	Inherited Money
	// Models is set if the host's record has this same total.
	Models map[string]ModelTotal
}

// covers allows for a request that the host and its record count a little differently.
func covers(total, part Money) bool { return total >= part-part/100 }

// hostTotal is the latest total that the host has given, if any.
func (l *figuresLog) hostTotal(own, inherited *ledger) *HostTotal {
	f := l.Live
	if f.Cost == nil || l.FromTranscript.cost() >= f.cost() && l.FromTranscript.Cost != nil {
		f = l.FromTranscript
	}
	if f.Cost == nil {
		return nil
	}
	host := &HostTotal{Total: *f.Cost, Models: f.Models}
	switch before := inherited.cost(); {
	case before == 0:
	case l.First.Cost != nil && (own.First.IsZero() || l.First.At.Before(own.First)):
		host.Inherited = min(host.Total, l.First.cost())
	case covers(host.Total, own.cost()+before):
		host.Inherited = before
	}
	return host
}

// Fits reports that the host's percentage may be of a window of this size.
func (f Figures) Fits(window int) bool {
	return window > 0 && math.Abs(100*float64(f.Tokens)/float64(window)-f.Percent) < 1
}

// calibrate puts the window where the host's own percentage says that it is.
func (f Figures) calibrate(w Window, size int) Window {
	switch {
	case f.Percent <= 0 || f.Percent >= 100: // The host pins it there.
	case f.Fits(w.Tokens):
		w.Inferred = w.Inferred && w.Tokens != size && f.Fits(size)
	case f.Fits(size):
		w.Tokens, w.Kind, w.Inferred = size, ModelSize, false
	default:
		w.Tokens, w.Kind, w.Inferred = int(100*float64(f.Tokens)/f.Percent), CompactionLimit, true
	}
	return w
}
