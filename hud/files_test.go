package hud

import (
	"testing"

	"agent-hud/feed"
	"agent-hud/session"
)

// withChanges is a session in its fourth turn, with each kind of change.
func withChanges() feed.Snapshot {
	snap := smallSnapshot()
	file := func(path string, change session.Change, added, removed int) session.ChangedFile {
		return session.ChangedFile{Path: path, Change: change, Added: &added, Removed: &removed}
	}
	moved := file("money/cents.go", session.FileRenamed, 0, 0)
	moved.From = new("cents.go")
	snap.TurnChanges = &session.Changes{
		Exact: true,
		Files: []session.ChangedFile{
			file("cart.go", session.FileModified, 12, 3), file("cart_test.go", session.FileAdded, 31, 0), {Path: "logo.png", Change: session.FileModified},
			moved, file("old.go", session.FileDeleted, 0, 9), file("tax.go", session.FileModified, 2, 7),
		},
		Callers: []session.Caller{
			{Symbol: "Round", Path: "invoice.go", Line: 12, DefinedIn: "tax.go"},
			{Symbol: "Round", Path: "invoice.go", Line: 40, DefinedIn: "tax.go"},
			{Symbol: "Round", Path: "refund.go", Line: 7, DefinedIn: "tax.go"},
		},
	}
	snap.SessionChanges = &session.Changes{Files: append([]session.ChangedFile{file("README.md", session.FileModified, 4, 1)}, snap.TurnChanges.Files...)}
	snap.Session.Turns = []session.TurnRecord{
		{N: 1, Prompt: "Why are totals a cent off?", Began: ago(4000), Calls: 6, USD: new(0.41), Files: new(0),
			Turn: session.Turn{Outcome: session.Asked, Reply: "Round once, at the end?", TurnEnded: ago(3950)}},
		{N: 2, Prompt: "Yes", Began: ago(3000), Turn: session.Turn{Outcome: session.Failed, Error: "529 overloaded", TurnEnded: ago(2995)}},
		{N: 3, Prompt: "Try again, and say so in the README", Began: ago(2900), Calls: 14, USD: new(1.2), Files: new(3),
			Turn: session.Turn{Outcome: session.Done, Reply: "Totals are now rounded once.", TurnEnded: ago(2700)}},
		{N: 4, Prompt: snap.Session.Prompt, Began: ago(754), Calls: 1},
	}
	return snap
}

func changeExamples() []example {
	widths := []int{28, 44, 80}
	cut := withChanges()
	cut.TurnChanges.CallersTruncated = true
	opened := func(title string, index int) func(scene) frame {
		return func(s scene) frame {
			sec, _ := cursor{title: title}.find(append(s.sections(), s.turnsSection()))
			f, _ := s.browser(sec, cursor{title: title, index: index})
			return f
		}
	}
	quiet, others := withChanges(), withInbox()
	quiet.TurnChanges = &session.Changes{Exact: true}
	others.Others[3].ChangedFiles, others.Others[4].ChangedFiles = new(3), new(9) // The second is in a new turn.
	return []example{
		overviewOf("this turn", withChanges(), 18),
		{"all turns, not exact", withChanges(), 18, widths, func(s scene) frame {
			s.wholeSession = true
			return s.overview()
		}},
		overviewOf("nothing this turn", quiet, 11),
		{"callers", withChanges(), 15, widths, opened(filesTitle, 5)},
		overviewOf("a count of callers that was cut", cut, 18),
		{"callers that were cut", cut, 15, widths, opened(filesTitle, 5)},
		{"turns", withChanges(), 14, widths, opened(turnsTitle, 1)},
		{"no turn", smallSnapshot(), 4, widths, opened(turnsTitle, 0)},
		{"a finished turn's files", others, 13, widths, opened(sessionsTitle, 3)},
	}
}

func TestTheTitleCountsFilesIfManyHaveNoCountOfLines(t *testing.T) {
	p := newSteppedPane(12)
	files := make([]session.ChangedFile, 50)
	files[0].Added, files[0].Removed = new(1), new(1)
	p.TurnChanges, p.cursor = &session.Changes{Files: files, Exact: true}, cursor{title: filesTitle}
	p.redraw()
	p.want(t, "this turn  50 files")
}
