package index

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"agent-hud/internal/parallel"
	"agent-hud/session"
	"agent-hud/session/price"
)

const (
	quarterSeconds = 15 * 60
	// countBatch is how many bytes of blocks are added up at once, on all cores.
	countBatch = 256 << 10
)

// Tallies calls add with what was spent, each request once, in no order.
func Tallies(q Query, add func(Tally)) error {
	// Nothing is handed out before all is read, so that damage cannot leave half an answer, nor the caller hold the lock.
	var c *counter
	err := withRepair(func(ctx context.Context) error {
		c = &counter{prices: q.Prices, since: max(0, q.Since.Unix()), until: math.MaxInt64}
		if !q.Until.IsZero() {
			c.until = max(0, q.Until.Unix())
		}
		return view(ctx, func(t *tables) error {
			if err := c.scan(t); err != nil || !q.WithOwners {
				return err
			}
			return c.loadOwners(t)
		})
	})
	if err != nil {
		return err
	}
	for _, block := range c.blocks {
		for i := range block.sums {
			sum := &block.sums[i]
			tally := Tally{
				Session: block.session, Owner: c.owners[block.session], At: time.Unix(sum.quarter*quarterSeconds, 0),
				Model: sum.model, Requests: int(sum.requests), Usage: sum.usage,
			}
			if sum.priced {
				tally.Cost = &sum.cost
			}
			add(tally)
		}
	}
	return nil
}

// counter prices the requests of a span of time, and adds them up.
type counter struct {
	prices       *price.Table
	since, until int64
	blocks       []blockSums
	owners       map[SessionKey]*Owner
}

type blockSums struct {
	session SessionKey
	sums    []sum
}

// sum is a Tally in less room.
type sum struct {
	quarter  int64
	model    string
	usage    session.Usage
	cost     session.Money
	requests int32
	priced   bool
}

func (c *counter) scan(t *tables) error {
	var from, before []byte
	if c.since > 0 {
		from = blockKey{day: c.since / daySeconds}.bytes()
	}
	if day := c.until/daySeconds + 1; day <= math.MaxUint32 {
		before = blockKey{day: day}.bytes()
	}
	// The other cores get copies, since only this goroutine recovers from a fault in the mapped file.
	var copies []byte
	var batch []blockReader
	addBatch := func() {
		c.blocks = append(c.blocks, parallel.Map(batch, c.add)...)
		copies, batch = copies[:0], batch[:0]
	}
	err := t.requests.scan(from, before, func(key, block []byte) error {
		if len(key) != blockKeySize {
			return fmt.Errorf("%w: an entry is in the wrong table", errDamaged)
		}
		if len(copies)+len(block) > countBatch {
			addBatch()
		}
		copies = append(slices.Grow(copies, countBatch-len(copies)), block...)
		batch = append(batch, readBlock(blockKeyAt(key), copies[len(copies)-len(block):]))
		return nil
	})
	addBatch()
	return err
}

func (c *counter) loadOwners(t *tables) error {
	c.owners = map[SessionKey]*Owner{}
	for _, block := range c.blocks {
		if len(block.sums) == 0 || c.owners[block.session] != nil {
			continue
		}
		var f sessionInfo
		if found, err := t.sessions.load(block.session.bytes(), &f); err != nil {
			return err
		} else if !found {
			return fmt.Errorf("%w: a session is missing", errDamaged)
		}
		c.owners[block.session] = &Owner{Host: f.Host, ID: f.ID, Name: f.name(), Project: f.Project}
	}
	return nil
}

func (c *counter) add(b blockReader) blockSums {
	sums, model, rates := make([]sum, 0, 16), "", (*price.Rates)(nil)
	for b.next() {
		if b.at < c.since || b.at >= c.until {
			continue
		}
		if b.model != model {
			model, rates = b.model, c.prices.Rates(b.model)
		}
		cost, priced := b.hostCost, true
		if !b.hostPriced {
			cost, priced = rates.Cost(b.usage, b.billing)
		}
		// The requests are in order of time, so this quarter's sums are the last.
		quarter, i := b.at/quarterSeconds, len(sums)-1
		for i >= 0 && sums[i].quarter == quarter && (sums[i].model != model || sums[i].priced != priced) {
			i--
		}
		if i < 0 || sums[i].quarter != quarter {
			i, sums = len(sums), append(sums, sum{quarter: quarter, model: model, priced: priced})
		}
		s := &sums[i]
		s.requests, s.usage, s.cost = s.requests+1, s.usage.Plus(b.usage), s.cost+cost
	}
	return blockSums{b.session, append([]sum(nil), sums...)}
}
