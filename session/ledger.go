package session

import (
	"cmp"
	"slices"
	"time"
)

// ledger counts each model request once. A transcript repeats a request's usage
// on each of its lines, and an early line may not have all of the output.
type ledger struct {
	Requests idMap[requestCost]
	Accounts map[accountKey]Account
	First    time.Time
}

// requestCost is small, as a long session has tens of thousands.
type requestCost struct {
	Input, Output, CacheRead, CacheWrite int32
	Cost                                 Money
}

func (b requestCost) usage() Usage {
	return Usage{int(b.Input), int(b.Output), int(b.CacheRead), int(b.CacheWrite)}
}

type accountKey struct{ Agent, Purpose, Model string }

func (l *ledger) add(e Event) {
	l.First = earlier(l.First, e.At)
	request := hashID(e.ID)
	old, seen := l.Requests.get(request)
	if seen && e.Usage.Total() <= old.usage().Total() {
		return
	}
	key := accountKey{e.Agent, e.Purpose, e.Model}
	account := l.Accounts[key]
	account.Agent, account.Purpose, account.Model = e.Agent, e.Purpose, e.Model
	if !seen {
		account.Requests++
	}
	entry := requestCost{int32(e.Usage.Input), int32(e.Usage.Output), int32(e.Usage.CacheRead), int32(e.Usage.CacheWrite), 0}
	if e.Cost != nil {
		entry.Cost = *e.Cost
		account.Computed = account.Computed || !e.HostPriced
	} else {
		account.Unpriced = true
	}
	account.Usage = account.Usage.Minus(old.usage()).Plus(entry.usage())
	account.Cost += entry.Cost - old.Cost
	put(&l.Accounts, key, account)
	l.Requests.set(request, entry)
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
	for _, account := range l.Accounts {
		accounts = append(accounts, account)
	}
	slices.SortFunc(accounts, func(a, b Account) int {
		return cmp.Or(cmp.Compare(a.Purpose, b.Purpose), cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Model, b.Model))
	})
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
	// A total that is behind our own sum has missed something, or was reset.
	if bill := sum.HostTotal; s.Figures.Live.Cost != nil && covers(bill.Total-bill.Inherited, s.Spending.cost()) {
		sum.Cost = Cost{new((bill.Total - bill.Inherited).USD()), HostReported}
	}
	if accounts := s.Inherited.summary(); accounts != nil {
		usage, cost := total(accounts)
		sum.Inherited = &Spending{usage, cost}
	}
}
