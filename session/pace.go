package session

import (
	"slices"
	"time"

	"agent-hud/internal/value"
)

const (
	// paceLookBack is how far back the present pace goes.
	paceLookBack = 30 * time.Minute
	// A forecast needs this many rises, over this time and this many points.
	paceMinRises, paceMinSpan, paceMinPoints = 3, 5 * time.Minute, 2
	// paceReach is how many times as far as it looks back a forecast may look ahead.
	paceReach = 10
	// paceMinLife is how long a forecast outlives the last rise, unless rises are rarer than that.
	paceMinLife = 5 * time.Minute
	// paceStep bounds the rises that are kept.
	paceStep = 10 * time.Second
)

// Forecast says when a limit would be reached at the present pace.
type Forecast struct {
	Name   string    `json:"name"`
	Resets time.Time `json:"resets_at"`
	FullAt time.Time `json:"full_at"`
	// Until is when it lapses, unless the limit rises again.
	Until time.Time `json:"until"`
}

// Pace follows one limit of one account, from the readings of all its agents.
type Pace struct {
	highest Limit
	rises   []rise
}

type rise struct {
	at      time.Time
	percent float64
}

// Observe takes a reading. An idle agent repeats an old one, so only a rise tells the time of a percentage.
func (p *Pace) Observe(limit Limit, now time.Time) {
	switch {
	case limit.Resets.After(p.highest.Resets):
		*p = Pace{highest: limit}
	case limit.Resets.Equal(p.highest.Resets) && limit.Percent > p.highest.Percent:
		p.highest = limit
		p.rises = slices.DeleteFunc(p.rises, func(r rise) bool { return now.Sub(r.at) > paceLookBack || r.at.After(now) })
		if n := len(p.rises); n > 1 && p.rises[n-1].at.Sub(p.rises[n-2].at) < paceStep {
			p.rises = p.rises[:n-1]
		}
		p.rises = append(p.rises, rise{now, limit.Percent})
	}
}

// Forecast reports false if the evidence is thin or old, or if the reset comes first.
func (p *Pace) Forecast(now time.Time) (Forecast, bool) {
	if len(p.rises) < paceMinRises {
		return Forecast{}, false
	}
	first, last := p.rises[0], p.rises[len(p.rises)-1]
	span, points, left := last.at.Sub(first.at), last.percent-first.percent, 100-last.percent
	if span < paceMinSpan || points < paceMinPoints || left > paceReach*points {
		return Forecast{}, false
	}
	full := last.at.Add(time.Duration(float64(span) * left / points)).Truncate(time.Second)
	life := max(paceMinLife, 2*span/time.Duration(len(p.rises)-1))
	f := Forecast{Name: p.highest.Name, Resets: p.highest.Resets, FullAt: full, Until: value.Earlier(full, last.at.Add(life))}
	return f, now.Before(f.Until) && full.Before(f.Resets)
}
