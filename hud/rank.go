package hud

import (
	"maps"
	"slices"
)

// rank orders lines by how much they are needed. A short pane keeps the lowest.
type rank int

const (
	rankStatus rank = iota
	rankContext
	rankReason
	rankWarning
	rankFooter
	rankMeter
	rankPlace
	rankMoreWarnings
	rankTitle
	rankUrgent // a section's first urgent row
	rankDetail
	rankLead
	rankMoreUrgent
	rankGap
	rankPrompt
	rankHistory // plus the row's number, so that sections grow in turn
)

// claim asks for one line of the screen.
type claim struct {
	rank    rank
	column  int // or across
	granted *int
}

const across = -1

// grant gives out height by rank. The gaps between sections come all or none.
func grant(claims []claim, height int) {
	byRank := map[rank][]claim{}
	for _, c := range claims {
		byRank[c.rank] = append(byRank[c.rank], c)
	}
	var used [2]int
	take := func(claims ...claim) {
		next := used
		for _, c := range claims {
			for column := range next {
				if c.column == column || c.column == across {
					next[column]++
				}
			}
		}
		if height > 0 && max(next[0], next[1]) > height {
			return
		}
		used = next
		for _, c := range claims {
			*c.granted++
		}
	}
	for _, r := range slices.Sorted(maps.Keys(byRank)) {
		if r == rankGap {
			take(byRank[r]...)
			continue
		}
		for _, c := range byRank[r] {
			take(c)
		}
	}
}
