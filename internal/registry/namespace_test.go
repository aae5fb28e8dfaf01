package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/proc/proctest"
	"agent-hud/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func registerSelf(t *testing.T, id string) {
	t.Helper()
	self, err := proc.Self()
	must(t, errors.Join(err, Register(Record{ID: id, Process: self})))
}

func wantLive(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, rec := range Live() {
		got = append(got, rec.ID)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("live: %v, want %v", got, want)
	}
}

func TestAgentsInTwoNamespacesKeepEachOther(t *testing.T) {
	sweepAndCheck := func(other string) {
		_ = os.Remove(store.Path("swept.json"))
		must(t, Sweep(time.Now()))
		wantLive(t, "inside", "outside")

		rec, err := Load(other)
		must(t, err)
		if err := rec.Process.Signal(0); err == nil || errors.Is(err, os.ErrProcessDone) {
			t.Errorf("signal: %v", err)
		}
		if leader, err := rec.Process.Leader(); err == nil {
			t.Errorf("took the stranger %v for its leader", leader)
		}
		ctx, cancel := context.WithCancel(t.Context())
		if cancel(); rec.Process.Wait(ctx) == nil {
			t.Error("Wait reported an exit")
		}
	}
	proctest.Contained(t, func() {
		t.Setenv(store.HomeEnv, t.TempDir())
		registerSelf(t, "outside")
	}, func() {
		registerSelf(t, "inside")
		sweepAndCheck("outside")
	})
	sweepAndCheck("inside")
}

func TestUnseenAgentIsListedWhileItHasEvents(t *testing.T) {
	proctest.Contained(t, func() { t.Setenv(store.HomeEnv, t.TempDir()) }, func() { registerSelf(t, "inside") })
	old := time.Now().Add(-25 * time.Hour)
	journal := filepath.Join(Dir("inside"), "journal")
	must(t, errors.Join(os.WriteFile(journal, nil, 0o600), os.Chtimes(journal, old, old), os.Chtimes(Path("inside"), old, old)))
	must(t, Sweep(time.Now()))
	if wantLive(t); !AnyUnseen() {
		t.Error("the lapsed agent is forgotten")
	}

	must(t, os.WriteFile(journal, []byte("{}\n"), 0o600))
	wantLive(t, "inside")

	must(t, Sweep(time.Now().AddDate(0, 0, 15)))
	if left, _ := os.ReadDir(LiveDir()); len(left) != 0 || len(All()) != 0 {
		t.Errorf("left after two weeks: %v, %v", left, All())
	}
}

func TestRecordWithoutANamespaceIsTheSameProcess(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	self, _ := proc.Self()
	path := filepath.Join(LiveDir(), fmt.Sprintf("%d-%d.json", self.PID, self.Start))
	released := fmt.Appendf(nil, `{"v":1,"data":{"id":"old","process":{"pid":%d,"start":%d}}}`, self.PID, self.Start)

	must(t, store.WriteFile(path, released))
	if rec, err := Current(self); err != nil || rec.Process != self || proc.Parse(filepath.Base(path)) != self {
		t.Errorf("got %+v, %v", rec, err)
	}
	wantLive(t, "old")
	Unregister(self)
	wantLive(t)

	must(t, store.WriteFile(path, released))
	registerSelf(t, "new")
	wantLive(t, "new")
}
