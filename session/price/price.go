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

// Rates is one model's prices, in a form that is quick to apply to many requests. What is unknown is NaN.
type Rates struct {
	tokens, longTokens [5]float64 // input, output, cache reads, cache writes, cache writes for an hour
	fast, longOver     float64
}

// Cost prices a request, and is nil if the table lacks its model or a rate that it needs.
func (t *Table) Cost(r Request) *session.Money {
	if cost, ok := t.Rates(r.Model).Cost(r.Usage, r.Billing); ok {
		return &cost
	}
	return nil
}

// Cost prices a request, or reports false if a rate that it needs is unknown.
func (r *Rates) Cost(u session.Usage, b session.Billing) (session.Money, bool) {
	if r == nil || b.UnknownRate {
		return 0, false
	}
	rates, perMillion := &r.tokens, 0.0
	if float64(u.InputSide()) > r.longOver {
		rates = &r.longTokens
	}
	for i, tokens := range [...]int{u.Input, u.Output, u.CacheRead, u.CacheWrite - b.HourWrites, b.HourWrites} {
		if tokens > 0 {
			perMillion += float64(tokens) * rates[i]
		}
	}
	if b.Fast {
		perMillion *= r.fast
	}
	if b.USOnly {
		perMillion *= usOnlyFactor
	}
	if math.IsNaN(perMillion) {
		return 0, false
	}
	return session.Money(math.Round(perMillion*float64(session.Dollar)/1e6)) + session.Money(b.Searches)*perSearch, true
}

// Priced returns a Replied event with the Cost of its Model, Usage and Billing.
func (t *Table) Priced(e session.Event) session.Event {
	e.Cost = t.Cost(Request{e.Model, e.Usage, e.Billing})
	return e
}

// Rates returns a model's prices, or nil.
func (t *Table) Rates(name string) *Rates {
	if rates, seen := t.cache.Load(name); seen {
		return rates.(*Rates)
	}
	var rates *Rates
	if model := t.find(name); model != nil {
		rates = model.rates()
	}
	t.cache.Store(name, rates)
	return rates
}

func (e entry) rates() *Rates {
	rate := func(key string) float64 {
		if !e.has(key) {
			return math.NaN()
		}
		return e[key]
	}
	r := &Rates{fast: rate(fast), longOver: rate(longOver)}
	for i, key := range [...]string{input, output, cacheRead, cacheWrite, cacheWriteHour} {
		factor := long
		if key == output && e.has(longOutput) {
			factor = longOutput
		}
		r.tokens[i], r.longTokens[i] = rate(key), rate(key)*rate(factor)
	}
	return r
}

// find tries the exact name first, so that the user can give one region or revision its own price.
func (t *Table) find(name string) entry {
	for _, key := range []string{strings.ToLower(name), withoutProvider(name), Canonical(name)} {
		if model := t.models[key]; model != nil {
			return model
		}
	}
	return listed(name)
}
