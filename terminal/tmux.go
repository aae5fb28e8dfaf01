package terminal

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

type tmux struct{ defaults }

func (tmux) name() string { return "tmux" }

// locate reads $TMUX, which is "socket,server pid,session".
func (tmux) locate(getenv func(string) string) (registry.PaneID, bool) {
	parts, pane := strings.Split(getenv("TMUX"), ","), getenv("TMUX_PANE")
	// An editor that was started from tmux passes those on to a terminal of its own.
	program, term := getenv("TERM_PROGRAM"), getenv("TERM")
	inherited := program != "" && program != "tmux" && !strings.HasPrefix(term, "screen") && !strings.HasPrefix(term, "tmux")
	if len(parts) < 3 || pane == "" || inherited {
		return registry.PaneID{}, false
	}
	pid := len(parts) - 2
	return registry.PaneID{Server: strings.Join(parts[:pid], ","), Instance: parts[pid], Pane: pane}, true
}

func (t tmux) open(ctx context.Context, pane registry.PaneID, split Split) error {
	args := append([]string{"split-window", "-P", "-F", "#{pane_id}"}, splitFlags(pane, split)...)
	// A split ends a zoom. -Z keeps it, but would also zoom a window that was not.
	if zoomed, _ := t.run(ctx, pane, "display-message", "-p", "-t", pane.Pane, "#{window_zoomed_flag}"); zoomed == "1\n" {
		args = append(args, "-Z")
	}
	// Given more than one word, tmux runs the command with no shell.
	opened, err := t.run(ctx, pane, append(append(args, "--"), split.Command...)...)
	if err != nil {
		return err
	}
	pane.Pane = strings.TrimSpace(opened)
	return t.markOurs(ctx, pane)
}

// splitFlags place a pane by the given one, for split-window and join-pane.
func splitFlags(pane registry.PaneID, split Split) []string {
	flags := []string{"-d", "-t", pane.Pane}
	if split.Rows > 0 {
		return append(flags, "-v", "-l", strconv.Itoa(split.Rows))
	}
	if split.Left {
		flags = append(flags, "-b")
	}
	return append(flags, "-h", "-l", strconv.Itoa(split.Width))
}

// waitGone waits for the pane's process to exit and then checks again, because the pane may have been respawned.
func (t tmux) waitGone(ctx context.Context, pane registry.PaneID, _ proc.ID) error {
	for {
		out, err := t.run(ctx, pane, "list-panes", "-a", "-F", "#{pane_id} #{pane_pid}")
		if err != nil {
			return err
		}
		var pid int
		for line := range strings.Lines(out) {
			if rest, ok := strings.CutPrefix(line, pane.Pane+" "); ok {
				pid, _ = strconv.Atoi(strings.TrimSpace(rest))
			}
		}
		owner, err := proc.Of(pid)
		if err != nil {
			return nil //nolint:nilerr // The pane has no process, so it is gone.
		}
		if err := owner.Wait(ctx); err != nil {
			return err
		}
	}
}

func (t tmux) focus(ctx context.Context, pane, from registry.PaneID) error {
	selects := [][]string{{"select-window", "-t", pane.Pane}, {"select-pane", "-t", pane.Pane}}
	if from.Server != pane.Server {
		return cmp.Or(t.runAll(ctx, pane, selects...), errOtherWindow)
	}
	if t.runAll(ctx, pane, append(selects, []string{"switch-client", "-t", pane.Pane})...) == nil {
		return nil
	}
	return t.runAll(ctx, pane, selects...) // The switch fails if no client is attached, which is fine.
}

func (t tmux) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	// A pane behind another's zoom is in no window that a client shows.
	const shownIn = "#{?#{&&:#{window_zoomed_flag},#{==:#{pane_active},0}},,#{window_id}}"
	window, err := t.run(ctx, pane, "display-message", "-p", "-t", pane.Pane, shownIn)
	return slices.ContainsFunc(t.clients(ctx, pane), func(c tmuxClient) bool { return c.window+"\n" == window && c.attended }), err
}

// notify also rings the bell of each client's terminal, which may be behind another window.
func (t tmux) notify(ctx context.Context, pane registry.PaneID, _ proc.ID, text string) error {
	clients, err := t.run(ctx, pane, "list-clients", "-F", "#{client_tty}")
	// tmux expands a message as a format, and with strftime.
	text = strings.NewReplacer("#", "##", "%", "%%").Replace(text)
	for tty := range strings.FieldsSeq(clients) {
		err = errors.Join(err, t.showMessage(ctx, pane, tty, text))
		_ = writeTo(tty, "\a")
	}
	return err
}

// showMessage drops the flags that this tmux refuses: -C before 3.6, -c before 3.3 and -d before 3.2. Without -C, tmux
// draws no pane while the message shows, so it is brief. Without -c, it goes to the client that was last used.
func (t tmux) showMessage(ctx context.Context, pane registry.PaneID, tty, text string) (err error) {
	for _, flags := range [][]string{{"-C", "-c", tty, "-d", "8000"}, {"-c", tty, "-d", "2000"}, {"-d", "2000"}, nil} {
		if _, err = t.run(ctx, pane, slices.Concat([]string{"display-message"}, flags, []string{"--", text})...); err == nil {
			break
		}
	}
	return err
}

func (tmux) run(ctx context.Context, pane registry.PaneID, args ...string) (string, error) {
	return runCommand(ctx, "tmux", append([]string{"-S", pane.Server}, escapeSemicolons(args)...)...)
}

// runAll runs several commands with one start of tmux.
func (tmux) runAll(ctx context.Context, pane registry.PaneID, commands ...[]string) error {
	args := []string{"-S", pane.Server}
	for _, command := range commands {
		args = append(append(args, escapeSemicolons(command)...), ";")
	}
	_, err := runCommand(ctx, "tmux", args[:len(args)-1]...)
	return err
}

// escapeSemicolons escapes each final semicolon, which tmux would take for a command separator.
func escapeSemicolons(args []string) []string {
	escaped := make([]string, len(args))
	for i, arg := range args {
		if rest, ok := strings.CutSuffix(arg, ";"); ok {
			arg = rest + `\;`
		}
		escaped[i] = arg
	}
	return escaped
}
