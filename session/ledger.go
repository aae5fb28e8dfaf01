package session

import (
	"cmp"
	"slices"
	"time"

	"agent-hud/internal/value"
)

// ledger counts each model request once, by its id alone. A request may be recorded on
// several lines and in several files, and an early record may not have all of the output.
type ledger struct {
	Requests idMap[requestCost]
	Times    requestTimes
	Accounts []tally
	Index    map[accountKey]int32 // into Accounts
	First    time.Time
}

// requestCost is small, as a long session has tens of thousands.
type requestCost struct {
	Input, Output, CacheRead, CacheWrite int32
	Account, Place                       int32 // in Accounts, and in Times, which has its cost
	Pricing                              pricing
}

// pricing says who priced a request.
type pricing uint8

const (
	unpriced pricing = iota
	pricedByUs
	pricedByHost
)

func (r requestCost) usage() Usage {
	return Usage{int(r.Input), int(r.Output), int(r.CacheRead), int(r.CacheWrite)}
}

type accountKey struct{ Agent, Purpose, Model string }

func (k accountKey) compare(other accountKey) int {
	return cmp.Or(cmp.Compare(k.Purpose, other.Purpose), cmp.Compare(k.Agent, other.Agent), cmp.Compare(k.Model, other.Model))
}

// tally is an account from which a request can be taken out again.
type tally struct {
	Key      accountKey
	Usage    Usage
	Cost     Money
	Requests [pricedByHost + 1]int
}

func (l *ledger) add(e Event) {
	l.First = value.Earlier(l.First, e.At)
	// Such a record says nothing of what was spent.
	if e.Usage.Total() == 0 && (e.Cost == nil || *e.Cost == 0) {
		return
	}
	request, key := hashID(e.ID), accountKey{e.Agent, e.Purpose, e.Model}
	old, seen := l.Requests.get(request)
	place := l.Times.note(old.Place, e.At)
	if seen {
		// The fullest record wins. Of equal ones the main thread's does, whichever file was read first.
		account := &l.Accounts[old.Account]
		if cmp.Or(e.Usage.Total()-old.usage().Total(), account.Key.compare(key)) <= 0 {
			return
		}
		if account.Usage = account.Usage.Minus(old.usage()); old.Pricing != unpriced {
			account.Cost -= l.Times.Cost[place-1]
		}
		account.Requests[old.Pricing]--
	}
	entry := requestCost{int32(e.Usage.Input), int32(e.Usage.Output), int32(e.Usage.CacheRead), int32(e.Usage.CacheWrite), l.accountFor(key), place, pricingOf(e)}
	account := &l.Accounts[entry.Account]
	account.Usage, l.Times.Cost[place-1] = account.Usage.Plus(entry.usage()), noPrice
	if e.Cost != nil {
		account.Cost, l.Times.Cost[place-1] = account.Cost+*e.Cost, *e.Cost
	}
	account.Requests[entry.Pricing]++
	l.Requests.set(request, entry)
}

func pricingOf(e Event) pricing {
	switch {
	case e.Cost == nil:
		return unpriced
	case e.HostPriced && !e.OmitsSome:
		return pricedByHost
	}
	return pricedByUs
}

// accountFor returns the index of an account, which it adds if need be.
func (l *ledger) accountFor(key accountKey) int32 {
	i, known := l.Index[key]
	if !known {
		i, l.Accounts = int32(len(l.Accounts)), append(l.Accounts, tally{Key: key})
		put(&l.Index, key, i)
	}
	return i
}

// cost leaves out what has no price.
func (l *ledger) cost() (sum Money) {
	for _, account := range l.Accounts {
		sum += account.Cost
	}
	return sum
}

func (l *ledger) summary() []Account {
	var accounts []Account
	for _, t := range slices.SortedFunc(slices.Values(l.Accounts), func(a, b tally) int { return a.Key.compare(b.Key) }) {
		if requests := t.Requests[unpriced] + t.Requests[pricedByUs] + t.Requests[pricedByHost]; requests > 0 {
			accounts = append(accounts, Account{
				Agent: t.Key.Agent, Purpose: t.Key.Purpose, Model: t.Key.Model, Requests: requests, Usage: t.Usage, Cost: t.Cost,
				Computed: t.Requests[pricedByUs] > 0, Unpriced: t.Requests[unpriced] > 0,
			})
		}
	}
	return accounts
}

// total has no price if any account has none, since a partial sum would look complete.
func total(accounts []Account) (Usage, Cost) {
	var usage Usage
	var sum Money
	priced, cost := true, Cost{Source: HostReported}
	for _, account := range accounts {
		usage, sum = usage.Plus(account.Usage), sum+account.Cost
		priced = priced && !account.Unpriced
		if account.Computed || account.Unpriced {
			cost.Source = Computed
		}
	}
	if len(accounts) == 0 {
		cost.Source = Computed
	}
	if priced {
		cost.USD = new(sum.USD())
	}
	return usage, cost
}

// addSpending fills in what the session has used and cost.
func (s *State) addSpending(sum *Summary) {
	sum.Usage, sum.Cost = total(sum.Accounts)
	// The agent has worked, and no record says on how many tokens.
	if len(sum.Accounts) == 0 && (sum.Prompts > 0 || !s.Spending.First.IsZero() || len(s.Agents.Agents) > 0) {
		sum.UsageUnknown, sum.Cost.USD = true, nil
	}
	// A total that is behind our own sum has missed something, or was reset.
	if host := sum.HostTotal; s.Figures.Live.Cost != nil && covers(host.Total-host.Inherited, s.Spending.cost()) {
		sum.Cost = Cost{new((host.Total - host.Inherited).USD()), HostReported}
	}
	if accounts := s.Inherited.summary(); accounts != nil {
		usage, cost := total(accounts)
		sum.Inherited = &Spending{usage, cost}
	}
}
