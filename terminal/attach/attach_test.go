package attach

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sleeper(t *testing.T) proc.ID {
	cmd := exec.Command("sleep", "600")
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	id, err := proc.Of(cmd.Process.Pid)
	check(t, err)
	return id
}

func newAgent(t *testing.T) (registry.Record, Slot) {
	t.Setenv(store.HomeEnv, t.TempDir())
	rec := registry.Record{ID: "s1", Attended: true, Process: sleeper(t), Terminal: registry.PaneID{Kind: "teletype"}}
	return rec, Slot(rec.Terminal.Key())
}

func opens(rec registry.Record, at time.Duration) bool {
	missing, _ := ring(rec, time.Unix(1e9, 0).Add(at))
	return missing
}

func TestSeatedPaneIsRungAndNoSecondOneOpens(t *testing.T) {
	rec, seat := newAgent(t)
	if !opens(rec, 0) || opens(rec, time.Second) {
		t.Fatal("two quick starts should ask for one pane")
	}
	rung := make(chan os.Signal, 1)
	signal.Notify(rung, syscall.SIGUSR1)
	defer signal.Stop(rung)
	leave, err := seat.Claim()
	check(t, err)
	if _, err := seat.Claim(); !errors.Is(err, ErrTaken) {
		t.Errorf("a second pane got %v", err)
	}

	rec.ID = "s2"
	if opens(rec, time.Minute) {
		t.Error("opened a second pane")
	}
	<-rung
	if shown, _ := seat.Handoff(); shown.ID != "s2" {
		t.Errorf("handed over %q", shown.ID)
	}
	leave()
	if !opens(rec, time.Minute) {
		t.Error("a pane that died did not come back")
	}
}

func TestRecycledPidIsNotSignalled(t *testing.T) {
	rec, seat := newAgent(t)
	stranger := sleeper(t)
	check(t, store.Save(seat.panePath(), proc.ID{PID: stranger.PID, Start: stranger.Start - 1}))
	if !opens(rec, 0) || !stranger.Alive() {
		t.Error("the stranger was taken for the pane")
	}
}

func TestClosedPaneStaysClosedUntilTheNextAgent(t *testing.T) {
	rec, seat := newAgent(t)
	opens(rec, 0)
	check(t, seat.StayClosed())
	if opens(rec, time.Minute) {
		t.Error("it came back for the same agent")
	}
	if rec.Process = sleeper(t); !opens(rec, time.Minute) {
		t.Error("it did not come back for the next")
	}
}

func TestHeadlessAndNestedAgentsLeaveThePaneAlone(t *testing.T) {
	child, seat := newAgent(t)
	parent, headless := child, child
	parent.ID, headless.Attended = "parent", false
	parent.Process, _ = proc.Self()
	if opens(headless, 0) || !opens(parent, 0) || opens(child, time.Minute) {
		t.Error("only the parent should open a pane")
	}
	if shown, _ := seat.Handoff(); shown.ID != "parent" {
		t.Errorf("the pane shows %q", shown.ID)
	}
}

func TestThePersonIsToldOnceWhyNoPaneOpens(t *testing.T) {
	rec, seat := newAgent(t)
	opens(rec, 0)
	if hint := Hint(rec); hint != "" {
		t.Errorf("before any refusal: %s", hint)
	}
	if seat.Open(t.Context()) == nil || !strings.Contains(Hint(rec), "teletype refused") || Hint(rec) != "" {
		t.Error("a refusal should be told once")
	}
	if rec.Terminal, rec.Attended = (registry.PaneID{}), false; Hint(rec) != "" {
		t.Error("told no one")
	}
	if rec.Attended = true; !strings.Contains(Hint(rec), "cannot be split") || Hint(rec) != "" {
		t.Error("a plain terminal should be told once")
	}
}
