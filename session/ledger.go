package session

import (
	"cmp"
	"slices"
	"time"
)

// ledger books each model request once. A transcript repeats a request's usage
// on each of its lines, and an early line may not have all of the output.
type ledger struct {
	booked   map[uint64]booking
	accounts map[accountKey]Account
	first    time.Time
}

// booking is small, as a long session has tens of thousands.
type booking struct {
	input, output, cacheRead, cacheWrite int32
	cost                                 Money
}

func (b booking) usage() Usage {
	return Usage{int(b.input), int(b.output), int(b.cacheRead), int(b.cacheWrite)}
}

type accountKey struct{ agent, purpose, model string }

func (l *ledger) add(e Event) {
	l.first = earlier(l.first, e.At)
	request := digest(e.ID)
	old, seen := l.booked[request]
	if seen && e.Usage.Total() <= old.usage().Total() {
		return
	}
	key := accountKey{e.Agent, e.Purpose, e.Model}
	account := l.accounts[key]
	account.Agent, account.Purpose, account.Model = e.Agent, e.Purpose, e.Model
	if !seen {
		account.Requests++
	}
	entry := booking{int32(e.Usage.Input), int32(e.Usage.Output), int32(e.Usage.CacheRead), int32(e.Usage.CacheWrite), 0}
	if e.Cost != nil {
		entry.cost = *e.Cost
		account.Computed = account.Computed || !e.HostPriced
	} else {
		account.Unpriced = true
	}
	account.Usage = account.Usage.Minus(old.usage()).Plus(entry.usage())
	account.Cost += entry.cost - old.cost
	put(&l.accounts, key, account)
	put(&l.booked, request, entry)
}

// cost leaves out what has no price.
func (l *ledger) cost() (sum Money) {
	for _, account := range l.accounts {
		sum += account.Cost
	}
	return sum
}

func (l *ledger) summary() []Account {
	var accounts []Account
	for _, account := range l.accounts {
		accounts = append(accounts, account)
	}
	slices.SortFunc(accounts, func(a, b Account) int {
		return cmp.Or(cmp.Compare(a.Purpose, b.Purpose), cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Model, b.Model))
	})
	return accounts
}

// total gives no price unless it has all of them: a part would pass for the whole.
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
