package hud

import (
	"maps"
	"slices"
)

// rank is the priority of a line. A short pane keeps the lines with the lowest ranks.
type rank int

const (
	rankStatus rank = iota
	rankNotice      // the answer to a key
	rankContext
	rankFirstNeed // the session that most needs the user, with its reason and the section's title
	rankNeed
	rankNeedReason
	rankReason
	rankWarning
	rankFooter
	rankMoreWarnings
	rankTitle  // with the section's first row, if that is urgent
	rankDetail // the rest of a text in the header
	rankUrgent
	rankWorkspace
	rankGate
	rankPending
	rankAbove
	rankSubline
	rankQuietTitle // of a section in which nothing is running or wrong
	rankPrompt
	rankGap
	rankFinished // plus the row's number, so that sections grow in turn
)

// lineRequest asks for one line of the screen. The counter is incremented if it gets one.
type lineRequest struct {
	rank    rank
	column  int // or fullWidth
	counter *int
}

const fullWidth = -1

// allocateLines grants requests in the order of rank until height is used up. The gaps between sections are granted
// all together or not at all.
func allocateLines(requests []lineRequest, height int) {
	byRank := map[rank][]lineRequest{}
	for _, req := range requests {
		byRank[req.rank] = append(byRank[req.rank], req)
	}
	var used [2]int
	take := func(requests ...lineRequest) {
		next := used
		for _, req := range requests {
			for column := range next {
				if req.column == column || req.column == fullWidth {
					next[column]++
				}
			}
		}
		if height > 0 && max(next[0], next[1]) > height {
			return
		}
		used = next
		for _, req := range requests {
			*req.counter++
		}
	}
	for _, r := range slices.Sorted(maps.Keys(byRank)) {
		if r == rankGap {
			take(byRank[r]...)
			continue
		}
		for _, req := range byRank[r] {
			take(req)
		}
	}
}
