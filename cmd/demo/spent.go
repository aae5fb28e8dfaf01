package demo

import (
	"time"

	"agent-hud/feed"
	"agent-hud/session"
)

// What the script's week had cost before its sessions began, in all and in the shop.
const earlierThisWeek, earlierInShop = 48.30, 9.15

// totals stands in for the monitor, which does not run for the scratch directory.
func totals(snap feed.Snapshot) *session.Totals {
	var today, inShop float64
	for _, s := range append([]session.Summary{snap.Session}, snap.Others...) {
		if s.Cost.USD == nil {
			continue
		}
		if today += *s.Cost.USD; s.Cwd == snap.Session.Cwd {
			inShop += *s.Cost.USD
		}
	}
	return &session.Totals{
		Today: session.Amount{USD: &today}, Week: session.Amount{USD: new(earlierThisWeek + today)},
		Project: &session.Amount{USD: new(earlierInShop + inShop)}, DayEnds: time.Now().Add(time.Hour),
	}
}
