package terminal_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agent-hud/internal/registry"
	"agent-hud/terminal"
	"agent-hud/terminal/terminaltest"
)

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > 20*time.Second {
			t.Fatal("never true: " + what)
		}
	}
}

// attachTmux runs a command line that starts tmux, and waits for its client.
func attachTmux(t *testing.T, socket string, command ...string) (realTmux, registry.PaneID) {
	t.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	client, err := terminaltest.StartTTY(t, terminaltest.Columns, []string{"TERM=xterm", "HOME=" + t.TempDir()}, command)
	if err != nil {
		t.Fatal(err)
	}
	x := realTmux{socket: socket, client: client}
	t.Cleanup(x.Quit)
	waitFor(t, "the client has attached", func() bool { return x.run("list-clients") != "" })
	return x, registry.PaneID{Kind: "tmux", Server: socket, Instance: strings.TrimSpace(x.run("display-message", "-p", "#{pid}")), Pane: "%0"}
}

func TestTmuxTrustsTheFocusFlagOnlyOfAClientThatWasAskedToReport(t *testing.T) {
	t.Parallel()
	start := func(option string) (realTmux, registry.PaneID) {
		socket := filepath.Join(terminaltest.ShortDir(t), "tmux")
		return attachTmux(t, socket, "tmux", "-S", socket, "-f", "/dev/null", "set", "-s", "focus-events", option, ";", "new-session", "cat")
	}
	// The client that reports starts first, so it has been idle longest.
	reporting, on := start("on")
	silent, off := start("off")
	_, late := start("off")
	sightIs := func(what string, pane registry.PaneID, want bool) {
		t.Helper()
		waitFor(t, what, func() bool {
			visible, err := terminal.Visible(t.Context(), pane)
			return err == nil && visible == want && terminal.HasFocus(t.Context(), pane) == want
		})
	}
	server, _ := terminal.TmuxOf(late)
	if !server.FocusEventsOff(t.Context()) || server.ReportFocus(t.Context()) != nil || server.FocusEventsOff(t.Context()) {
		t.Error("focus-events did not go from off to on")
	}
	if !server.MayReturnUnnoticed(t.Context(), off) || server.MayReturnUnnoticed(t.Context(), on) {
		t.Error("only a client that does not report has to be polled")
	}
	sightIs("an idle client is away", off, false)
	sightIs("so is one that attached before the option was set", late, false)
	sightIs("an idle client that reports is there", on, true)
	silent.client.Type("x")
	sightIs("a key brings the client back", off, true)
	reporting.client.Type("\x1b[O")
	sightIs("a report takes the client away", on, false)
}

func TestOurTmuxPassesOnNotificationsAndAsksForShiftEnter(t *testing.T) {
	const notice = "\x1b]9;from the agent\a"
	t.Setenv("TMPDIR", terminaltest.ShortDir(t))
	command, err := terminal.InNewTmux([]string{"sh", "-c", `while read -r _; do printf '\033Ptmux;\033%s\033\\' "$0"; done`, notice}, "true")
	if err != nil {
		t.Skip(err)
	}
	sockets, _ := filepath.Glob(filepath.Join(os.TempDir(), "agent-hud-*"))
	x, _ := attachTmux(t, filepath.Join(sockets[0], "tmux"), command...)
	waitFor(t, "the notification reaches the terminal", func() bool { x.client.Type("\r"); return strings.Contains(x.Notices(), notice) })
	if features := x.run("list-clients", "-F", "#{client_termfeatures}"); !strings.Contains(features, "extkeys") {
		t.Errorf("the terminal's features are %s", features)
	}
	// The option came with 3.5.
	if format := x.run("show", "-sqv", "extended-keys-format"); format != "" && format != "csi-u\n" {
		t.Errorf("keys are sent as %s", format)
	}
}

// A tmux client passes its output to the server, so that stays open after the client is killed.
func TestAFrozenTmuxServerHoldsNoCallerPastItsDeadline(t *testing.T) {
	t.Parallel()
	socket := filepath.Join(terminaltest.ShortDir(t), "tmux")
	_, pane := attachTmux(t, socket, "tmux", "-S", socket, "-f", "/dev/null", "new-session", "cat")
	server, err := strconv.Atoi(pane.Instance)
	if err != nil || syscall.Kill(server, syscall.SIGSTOP) != nil {
		t.Fatalf("cannot stop the server %q", pane.Instance)
	}
	defer func() { _ = syscall.Kill(server, syscall.SIGCONT) }()

	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	failure := make(chan error, 1)
	go func() {
		_, err := terminal.Screen(ctx, pane)
		failure <- err
	}()
	terminaltest.Await(t, "the call to return", func() bool { return len(failure) > 0 })
	if <-failure == nil {
		t.Error("got no error")
	}
}
