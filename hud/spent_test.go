package hud

import (
	"agent-hud/feed"
	"agent-hud/session"
)

func spentExamples() (all []example) {
	add := func(name string, details bool, change func(*feed.Snapshot)) {
		snap := smallSnapshot()
		snap.Session.Cost, snap.Session.Prompt = session.Cost{USD: new(0.73), Source: session.HostReported}, ""
		snap.Session.Limits = []session.Limit{{Name: "5h", Percent: 41}, {Name: "7d", Percent: 12}}
		snap.Spent = &session.Totals{
			Today: session.Amount{USD: new(14.2)}, Week: session.Amount{USD: new(162.5)}, Project: &session.Amount{USD: new(9.88)}, DayEnds: ago(-3600),
		}
		change(&snap)
		all = append(all, example{name, snap, 0, []int{28, 44, 120}, scene.overview})
		if details {
			all = append(all, example{name + ", in the details", snap, 24, []int{28, 44, 120}, func(s scene) frame {
				f, _ := s.browser(s.costSection(s.innerWidth()), cursor{title: costTitle})
				return f
			}})
		}
	}
	add("today", true, func(*feed.Snapshot) {})
	add("a limit in sight, a model with no price", true, func(snap *feed.Snapshot) {
		snap.Session.Limits[0] = session.Limit{Name: "5h", Percent: 61, FullAt: ago(-43 * 60), ForecastUntil: ago(-60)}
		snap.Spent.Today.Unpriced, snap.Spent.Week.Unpriced = []string{"qwen-local"}, []string{"qwen-local"}
	})
	add("nothing with a price", false, func(snap *feed.Snapshot) { snap.Spent.Today = session.Amount{Unpriced: []string{"qwen-local"}} })
	add("yesterday's figures, a lapsed forecast", false, func(snap *feed.Snapshot) {
		snap.Spent.DayEnds, snap.Session.Limits[0].FullAt, snap.Session.Limits[0].ForecastUntil = noon, ago(-600), noon
	})
	return all
}
