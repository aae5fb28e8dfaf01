package terminal

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
)

type tmux struct{ plain }

func (tmux) name() string { return "tmux" }

// locate reads $TMUX, which is "socket,server pid,session".
func (tmux) locate(getenv func(string) string) (registry.PaneID, bool) {
	parts, pane := strings.Split(getenv("TMUX"), ","), getenv("TMUX_PANE")
	// An editor that was started from tmux passes those on to a terminal of its own.
	program, term := getenv("TERM_PROGRAM"), getenv("TERM")
	foreign := program != "" && program != "tmux" && !strings.HasPrefix(term, "screen") && !strings.HasPrefix(term, "tmux")
	if len(parts) < 3 || pane == "" || foreign {
		return registry.PaneID{}, false
	}
	pid := len(parts) - 2
	return registry.PaneID{Server: strings.Join(parts[:pid], ","), Instance: parts[pid], Pane: pane}, true
}

func (t tmux) open(ctx context.Context, spot registry.PaneID, split Split) error {
	args := []string{"split-window", "-d", "-h", "-l", strconv.Itoa(split.Width), "-t", spot.Pane}
	if split.Left {
		args = append(args, "-b")
	}
	// Given more than one word, tmux runs the command with no shell.
	_, err := t.ask(ctx, spot, append(append(args, "--"), split.Command...)...)
	return err
}

// waitGone sleeps on the pane's own process, and then asks again: the pane may
// have been given a new one.
func (t tmux) waitGone(ctx context.Context, spot registry.PaneID, _ proc.ID) error {
	for {
		out, err := t.ask(ctx, spot, "list-panes", "-a", "-F", "#{pane_id} #{pane_pid}")
		if err != nil {
			return err
		}
		var pid int
		for line := range strings.Lines(out) {
			if rest, ok := strings.CutPrefix(line, spot.Pane+" "); ok {
				pid, _ = strconv.Atoi(strings.TrimSpace(rest))
			}
		}
		owner, err := proc.Of(pid)
		if err != nil {
			return nil //nolint:nilerr // A pane with no process is what we wait for.
		}
		if err := owner.Wait(ctx); err != nil {
			return err
		}
	}
}

func (t tmux) focus(ctx context.Context, spot, from registry.PaneID) error {
	for _, command := range []string{"select-window", "select-pane"} {
		if _, err := t.ask(ctx, spot, command, "-t", spot.Pane); err != nil {
			return err
		}
	}
	if from.Server != spot.Server {
		return errElsewhere
	}
	_, _ = t.ask(ctx, spot, "switch-client", "-t", spot.Pane) // With no client there is no one to take there.
	return nil
}

func (t tmux) inSight(ctx context.Context, spot registry.PaneID) (bool, error) {
	window, err := t.ask(ctx, spot, "display-message", "-p", "-t", spot.Pane, "#{window_id}")
	clients, _ := t.ask(ctx, spot, "list-clients", "-F", "#{window_id} #{client_flags}")
	for client := range strings.Lines(clients) {
		if shown, flags, _ := strings.Cut(client, " "); shown+"\n" == window && strings.Contains(flags, "focused") {
			return true, nil
		}
	}
	return false, err
}

// announce rings each client's terminal too, which may be behind another window.
func (t tmux) announce(ctx context.Context, spot registry.PaneID, text string) error {
	clients, err := t.ask(ctx, spot, "list-clients", "-F", "#{client_tty}")
	// A message is a format, and goes through strftime.
	text = strings.NewReplacer("#", "##", "%", "%%").Replace(text)
	for tty := range strings.FieldsSeq(clients) {
		_, shown := t.ask(ctx, spot, "display-message", "-c", tty, "-d", "8000", "--", text)
		if file, err := os.OpenFile(tty, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0); err == nil {
			_, _ = file.WriteString("\a")
			_ = file.Close()
		}
		err = errors.Join(err, shown)
	}
	return err
}

func (tmux) ask(ctx context.Context, spot registry.PaneID, args ...string) (string, error) {
	return ask(ctx, "tmux", append([]string{"-S", spot.Server}, literal(args)...)...)
}

// literal escapes the final semicolon that tmux would take for a separator.
func literal(args []string) []string {
	escaped := make([]string, len(args))
	for i, arg := range args {
		if rest, ok := strings.CutSuffix(arg, ";"); ok {
			arg = rest + `\;`
		}
		escaped[i] = arg
	}
	return escaped
}
