package hud

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/session"
	"agent-hud/theme"
)

func TestRowsOfJobsAndOfACallThatWaited(t *testing.T) {
	snap := feed.Snapshot{Session: session.Summary{
		ID: "s", Phase: session.Idle,
		Tools: session.Tools{Calls: map[string]int{"Bash": 2}, Recent: []session.Call{
			{ID: "t2", Name: "Bash", Text: "make", Outcome: session.Done, Started: ago(9), Ended: ago(2), Took: 1070 * time.Millisecond},
			{ID: "t3", Name: "Bash", Text: "sync", Outcome: session.Done, Started: ago(15), Ended: ago(10), Waited: true},
			{ID: "t1", Name: "Bash", Text: "npm run dev", Outcome: session.Done, Started: ago(20), Ended: ago(20)},
		}},
	}}
	for status, row := range map[session.JobStatus]string{
		session.JobRunning: `▸ job +Dev server`, session.JobDone: `✓ job +Dev server`,
		session.JobFailed: `× job +Dev server +failed`, session.JobStopped: `– job +Dev server +stopped`,
	} {
		snap.Session.Jobs = []session.Job{{ID: "b1", Description: "Dev server", Status: status, Call: "t1", Started: ago(20)}}
		screen := strings.Join(overviewOf("", snap, 0).at(44, &theme.Theme{Glyphs: theme.Unicode()}), "\n")
		for pattern, want := range map[string]bool{row: true, `✓ Bash +make +1\.1s`: true, `(?m)✓ Bash +sync *$`: true, "npm run dev": false} {
			if regexp.MustCompile(pattern).MatchString(screen) != want {
				t.Errorf("%q on screen should be %t:\n%s", pattern, want, screen)
			}
		}
	}
}

func TestAnEditThatFilesDoesNotListKeepsItsRow(t *testing.T) {
	edit := func(path string) session.Call {
		return session.Call{ID: path, Name: "Edit", Text: path, Outcome: session.Done, Started: ago(9), Edit: &session.File{Path: path, Added: 1}}
	}
	changes := &session.Changes{Exact: true, Files: []session.ChangedFile{{Path: "cart.go", Change: session.FileModified}}}
	snap := feed.Snapshot{TurnChanges: changes, SessionChanges: changes, Session: session.Summary{
		ID: "s", Phase: session.Idle,
		Tools: session.Tools{Calls: map[string]int{"Edit": 3}, Recent: []session.Call{edit("/etc/hosts"), edit("ignored.log"), edit("cart.go")}},
	}}
	snap.Session.TurnEnded = ago(5)
	screen := strings.Join(overviewOf("", snap, 0).at(44, &theme.Theme{Glyphs: theme.Unicode()}), "\n")
	for pattern, want := range map[string]bool{`Edit +/etc/hosts`: true, `Edit +ignored.log`: true, `Edit +cart.go`: false} {
		if regexp.MustCompile(pattern).MatchString(screen) != want {
			t.Errorf("%q on screen should be %t:\n%s", pattern, want, screen)
		}
	}
}
