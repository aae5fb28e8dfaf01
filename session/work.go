package session

import (
	"sort"
	"time"
)

// callTimes has when each call began, so that it can be given to a turn.
// It is in columns of plain numbers, which a checkpoint stores quickly.
type callTimes struct {
	At         []int64
	BySubagent []byte // 1 or 0
}

// note records a call at its place, which counts from 1. Given 0, it returns a new place.
func (c *callTimes) note(place int32, e Event) int32 {
	if place == 0 {
		c.At, c.BySubagent = append(c.At, e.At.UnixNano()), append(c.BySubagent, 0)
		place = int32(len(c.At))
	}
	if c.At[place-1] = min(c.At[place-1], e.At.UnixNano()); e.Agent != "" {
		c.BySubagent[place-1] = 1
	}
	return place
}

// requestTimes has when each request was first recorded, and its cost or noPrice.
type requestTimes struct {
	At   []int64
	Cost []Money
}

const noPrice Money = -1

// note is as for callTimes.
func (r *requestTimes) note(place int32, at time.Time) int32 {
	if place == 0 {
		r.At, r.Cost = append(r.At, at.UnixNano()), append(r.Cost, noPrice)
		return int32(len(r.At))
	}
	r.At[place-1] = min(r.At[place-1], at.UnixNano())
	return place
}

// work is what happened between one sign and the next.
type work struct {
	spend
	calls       int
	firstCall   int64
	lastOwnCall int64 // of the main thread
}

type spend struct {
	cost             Money
	priced, unpriced bool
}

func (s *spend) add(more spend) {
	*s = spend{s.cost + more.cost, s.priced || more.priced, s.unpriced || more.unpriced}
}

// usd is nil if no request is recorded, or one has no price.
func (s *spend) usd() *float64 {
	if !s.priced || s.unpriced {
		return nil
	}
	return new(s.cost.USD())
}

// workBetween sums up the work before the first sign, and after each.
func workBetween(signs []sign, calls *callTimes, requests *requestTimes) []work {
	gaps, gap := make([]work, len(signs)+1), 0
	// Times are mostly in order, so the last gap is tried first.
	find := func(at int64) *work {
		if gap > 0 && at < signs[gap-1].At || gap < len(signs) && at >= signs[gap].At {
			gap = sort.Search(len(signs), func(i int) bool { return signs[i].At > at })
		}
		return &gaps[gap]
	}
	for i, at := range calls.At {
		w := find(at)
		if w.calls++; w.calls == 1 || at < w.firstCall {
			w.firstCall = at
		}
		if calls.BySubagent[i] == 0 {
			w.lastOwnCall = max(w.lastOwnCall, at)
		}
	}
	for i, at := range requests.At {
		cost := requests.Cost[i]
		find(at).add(spend{max(cost, 0), cost != noPrice, cost == noPrice})
	}
	return gaps
}
