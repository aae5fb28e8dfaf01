package cmd

import (
	"errors"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"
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

func TestOnlyTheFirstCollectionIsDelayed(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	usual := percent()
	delayFirstCollection(historyHeapMiB)
	for deadline := time.Now().Add(time.Minute); percent() != usual; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("GOGC stays at %d", percent())
		}
	}
}

func TestAnUpdateSaysWhatWentWrong(t *testing.T) {
	var out strings.Builder
	warnOfUnread(&out, slices.Repeat([]error{errors.New("a\x1b[31m.jsonl")}, 7))
	got := out.String()
	if strings.Count(got, "in full: a.jsonl") != 5 || !strings.Contains(got, "and 2 more") {
		t.Errorf("got %q", got)
	}
}
