package terminal

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"agent-hud/internal/watch"
)

// privateTmux starts a server with two panes, of which %0 has the focus.
func privateTmux(t *testing.T) (Tmux, func(args ...string) string) {
	t.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	dir, err := os.MkdirTemp("", "hud") //nolint:usetesting // A socket's path must be short.
	if err != nil {
		t.Fatal(err)
	}
	server := Tmux{filepath.Join(dir, "tmux")}
	run := func(args ...string) string {
		t.Helper()
		out, err := server.run(context.Background(), args...)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	run("-f", "/dev/null", "new-session", "-d", "cat")
	t.Cleanup(func() {
		run("kill-server")
		_ = os.RemoveAll(dir)
	})
	run("split-window", "-d", "cat")
	return server, run
}

func TestABindingTakesAFreeKeyAndKeepsIt(t *testing.T) {
	server, run := privateTmux(t)
	run("bind", "-r", "a", "display-message", "mine")
	for range 2 {
		if key, err := server.Bind(t.Context(), Binding{Note: "ours", Keys: []string{"c", "a", "M-a", "A"}, Command: "true"}); key != "M-a" || err != nil {
			t.Errorf("bound %q: %v", key, err)
		}
	}
	if key, err := server.Bind(t.Context(), Binding{Note: "other", Keys: []string{"a", "M-a"}, Command: "true"}); err == nil {
		t.Errorf("took %q", key)
	}
}

func TestTheLineIsShownOnceAndStaysText(t *testing.T) {
	server, run := privateTmux(t)
	run("set", "-g", "status-right", "mine;x")
	for range 2 {
		if err := server.ShowLine(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	// The bar draws ## as #.
	for line, want := range map[string]string{"": "mine;x", "-a,} #[bold]#{pid} %d;": " -a,} ##[bold]##{pid} %d; mine;x"} {
		if err := server.SetLine(t.Context(), FitLine(func(int) string { return line })); err != nil {
			t.Fatal(err)
		}
		if got := run("display-message", "-p", "#{T:status-right}"); got != want {
			t.Errorf("status-right = %q, want %q", got, want)
		}
	}
}

func TestEachClientGetsTheLineThatFits(t *testing.T) {
	server, run := privateTmux(t)
	if err := server.SetLine(t.Context(), FitLine(strconv.Itoa)); err != nil {
		t.Fatal(err)
	}
	for columns, want := range map[string]int{"80": narrowCells, "120": middleCells, "200": wideCells} {
		if got := run("display-message", "-p", strings.ReplaceAll(fittedLine, "#{client_width}", columns)); got != strconv.Itoa(want) {
			t.Errorf("%s columns get %s cells, want %d", columns, got, want)
		}
	}
}

func TestTheFocusRunsACommandAndTheUsersHookStays(t *testing.T) {
	server, run := privateTmux(t)
	run("set-hook", "-g", "window-pane-changed", "set -g @mine ran")
	mark := filepath.Join(t.TempDir(), `a "#{pid}" $b;`)
	if err := server.OnFocus(t.Context(), "%1", "touch '"+mark+"'"); err != nil {
		t.Fatal(err)
	}
	run("select-pane", "-t", "%1")
	ctx, cancel := context.WithTimeout(t.Context(), commandTimeout)
	defer cancel()
	if err := watch.Until(ctx, mark, func() bool { _, err := os.Stat(mark); return err == nil }); err != nil {
		t.Errorf("the command did not run: %v", err)
	}
	if !strings.Contains(run("show", "-g"), "@mine ran") {
		t.Error("the user's hook did not run")
	}
}
