// Package price works out the cost of model requests from a table of prices.
package price

import (
	"math"
	"strings"

	"agent-hud/session"
)

// These are the same for every model. They were measured by the method that prices.toml describes.
const (
	perSearch    = session.Dollar / 100
	usOnlyFactor = 1.1
)

// Request is what one model request used.
type Request struct {
	Model string
	Usage session.Usage
	session.Billing
}

// Cost prices a request, and is nil if the table lacks its model or a rate that it needs.
func (t *Table) Cost(r Request) *session.Money {
	model := t.find(r.Model)
	if model == nil || r.UnknownRate {
		return nil
	}
	var perMillion float64
	for _, part := range []struct {
		key    string
		tokens int
	}{
		{input, r.Usage.Input},
		{output, r.Usage.Output},
		{cacheRead, r.Usage.CacheRead},
		{cacheWrite, r.Usage.CacheWrite - r.HourWrites},
		{cacheWriteHour, r.HourWrites},
	} {
		if part.tokens > 0 && !model.has(part.key) {
			return nil
		}
		perMillion += float64(part.tokens) * model[part.key]
	}
	if r.Fast {
		if !model.has(fast) {
			return nil
		}
		perMillion *= model[fast]
	}
	if model.has(long) && float64(r.Usage.InputSide()) > model[longOver] {
		perMillion *= model[long]
	}
	if r.USOnly {
		perMillion *= usOnlyFactor
	}
	return new(session.Money(math.Round(perMillion*float64(session.Dollar)/1e6)) + session.Money(r.Searches)*perSearch)
}

// Priced returns a Replied event with the Cost of its Model, Usage and Billing.
func (t *Table) Priced(e session.Event) session.Event {
	e.Cost = t.Cost(Request{e.Model, e.Usage, e.Billing})
	return e
}

// find tries the exact name first, so that the user can give one region or revision its own price.
func (t *Table) find(name string) entry {
	if model, seen := t.cache.Load(name); seen {
		return model.(entry)
	}
	model := t.models[strings.ToLower(name)]
	if model == nil {
		model = t.models[Canonical(name)]
	}
	t.cache.Store(name, model)
	return model
}
