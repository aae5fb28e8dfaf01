package cmd

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/history/index"
)

func TestProgressShowsOnlyWhenSlow(t *testing.T) {
	var out strings.Builder
	start := time.Now()
	bar := progress{out: &out, next: start.Add(progressDelay)}
	bar.show(1, 9, start)
	bar.clear()
	bar.show(2, 9, start.Add(progressDelay))
	bar.show(3, 9, start.Add(progressDelay+progressInterval/2))
	bar.clear()
	if want := "\rReading sessions: 2/9\x1b[K\r\x1b[K"; out.String() != want {
		t.Errorf("got %q", &out)
	}
}

func TestAnUpdateSaysWhatWentWrong(t *testing.T) {
	var out strings.Builder
	warnOfUpdate(&out, index.Result{SetAside: "/state/aside", Problems: slices.Repeat([]error{errors.New("a\x1b[31m.jsonl")}, 7)})
	got := out.String()
	if !strings.Contains(got, "now at /state/aside") || strings.Count(got, "in full: a.jsonl") != 5 || !strings.Contains(got, "and 2 more") {
		t.Errorf("got %q", got)
	}
}
