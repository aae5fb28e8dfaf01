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

	"agent-hud/fifo"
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

func asksForPane(rec registry.Record, at time.Duration) bool {
	needsPane, _ := handOff(rec, time.Unix(1e9, 0).Add(at), false)
	return needsPane
}

func TestAnOpenPaneIsSignalledAndNoSecondOneOpens(t *testing.T) {
	rec, slot := newAgent(t)
	if !asksForPane(rec, 0) || asksForPane(rec, time.Second) {
		t.Fatal("two quick starts should ask for one pane")
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	defer signal.Stop(signals)
	claim, err := slot.Claim()
	check(t, err)
	if _, err := slot.Claim(); !errors.Is(err, ErrTaken) {
		t.Errorf("a second pane got %v", err)
	}

	rec.ID = "s2"
	if asksForPane(rec, time.Minute) {
		t.Error("opened a second pane")
	}
	<-signals
	if shown, _ := slot.Handoff(); shown.ID != "s2" {
		t.Errorf("handed over %q", shown.ID)
	}
	claim.Release()
	if !asksForPane(rec, time.Minute) {
		t.Error("a pane that died did not come back")
	}
}

func TestAPromptSignalsOnlyAPaneThatShowsAnotherSession(t *testing.T) {
	rec, slot := newAgent(t)
	asksForPane(rec, 0)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGUSR2)
	defer signal.Stop(signals)
	claim, err := slot.Claim()
	check(t, err)
	defer claim.Release()
	channel := fifo.ForSession(rec.ID)
	check(t, channel.Append([]byte("{}")))

	check(t, Show(rec, time.Now(), true))
	<-signals

	reader, err := os.OpenFile(channel.Pipe(), os.O_RDWR, 0)
	check(t, err)
	defer reader.Close()
	check(t, Show(rec, time.Now(), true))
	check(t, syscall.Kill(os.Getpid(), syscall.SIGUSR2)) // Signals arrive in the order of their numbers.
	if <-signals != syscall.SIGUSR2 {
		t.Error("the pane that follows the session was signalled")
	}
}

func TestPaneRenewsADeletedClaimOrYields(t *testing.T) {
	rec, slot := newAgent(t)
	asksForPane(rec, 0)
	claim, err := slot.Claim()
	check(t, err)

	check(t, os.RemoveAll(store.Path()))
	asksForPane(rec, 0)
	check(t, claim.Renew())
	if _, err := slot.Claim(); !errors.Is(err, ErrTaken) {
		t.Errorf("a second pane got %v", err)
	}

	check(t, os.RemoveAll(store.Path()))
	asksForPane(rec, 0)
	second, err := slot.Claim()
	check(t, err)
	defer second.Release()
	check(t, store.Save(slot.openingPath(), time.Now()))
	if err := claim.Renew(); !errors.Is(err, ErrTaken) {
		t.Errorf("the first pane got %v", err)
	}
	claim.Release()
	if _, err := os.Stat(slot.panePath()); err != nil {
		t.Errorf("it withdrew the second: %v", err)
	}
}

func TestRecycledPidIsNotSignalled(t *testing.T) {
	rec, slot := newAgent(t)
	unrelated := sleeper(t)
	check(t, store.Save(slot.panePath(), proc.ID{PID: unrelated.PID, Start: unrelated.Start - 1, Namespace: unrelated.Namespace}))
	if !asksForPane(rec, 0) || !unrelated.Alive() {
		t.Error("an unrelated process was taken for the pane")
	}
}

func TestClosedPaneStaysClosedUntilTheNextAgent(t *testing.T) {
	rec, slot := newAgent(t)
	asksForPane(rec, 0)
	check(t, slot.StayClosed())
	if asksForPane(rec, time.Minute) {
		t.Error("it came back for the same agent")
	}
	if rec.Process = sleeper(t); !asksForPane(rec, time.Minute) {
		t.Error("it did not come back for the next")
	}
}

func TestHeadlessAndNestedAgentsLeaveThePaneAlone(t *testing.T) {
	child, slot := newAgent(t)
	parent, headless := child, child
	parent.ID, headless.Attended = "parent", false
	parent.Process, _ = proc.Self()
	if asksForPane(headless, 0) || !asksForPane(parent, 0) || asksForPane(child, time.Minute) {
		t.Error("only the parent should open a pane")
	}
	if shown, _ := slot.Handoff(); shown.ID != "parent" {
		t.Errorf("the pane shows %q", shown.ID)
	}
}

func TestHintIsGivenOnceForEachCause(t *testing.T) {
	rec, slot := newAgent(t)
	asksForPane(rec, 0)
	if hint := Hint(rec); hint != "" {
		t.Errorf("before any refusal: %s", hint)
	}
	if slot.Open(t.Context()) == nil || !strings.Contains(Hint(rec), "teletype refused") || Hint(rec) != "" {
		t.Error("a refusal should be told once")
	}
	if rec.Terminal, rec.Attended = (registry.PaneID{}), false; Hint(rec) != "" {
		t.Error("a headless agent got a hint")
	}
	if rec.Attended = true; !strings.Contains(Hint(rec), "cannot be split") || Hint(rec) != "" {
		t.Error("a plain terminal should be told once")
	}
}

func TestWindowsTerminalIsSplitOnlyAtAPrompt(t *testing.T) {
	rec, _ := newAgent(t)
	rec.Terminal.Kind = "windows-terminal"
	now := time.Now()
	atStart, _ := handOff(rec, now, false)
	if atPrompt, _ := handOff(rec, now, true); atStart || !atPrompt {
		t.Errorf("a pane was asked for at the start: %v; at the prompt: %v", atStart, atPrompt)
	}
}
