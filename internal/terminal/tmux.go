package terminal

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"agent-hud/internal/proc"
)

const askDeadline = 5 * time.Second

type tmux struct{}

func (tmux) name() string { return "tmux" }

// locate reads $TMUX, which is "socket,server pid,session".
func (tmux) locate(getenv func(string) string) (Spot, bool) {
	parts, pane := strings.Split(getenv("TMUX"), ","), getenv("TMUX_PANE")
	if len(parts) < 3 || pane == "" {
		return Spot{}, false
	}
	pid := len(parts) - 2
	return Spot{Server: strings.Join(parts[:pid], ","), Instance: parts[pid], Pane: pane}, true
}

func (tmux) open(spot Spot, split Split) error {
	args := []string{"split-window", "-d", "-h", "-l", strconv.Itoa(split.Width), "-t", spot.Pane}
	if split.Left {
		args = append(args, "-b")
	}
	for _, pair := range split.Env {
		args = append(args, "-e", pair)
	}
	// Given more than one word, tmux runs the command with no shell.
	args = append(append(args, "--"), split.Command...)
	return proc.Detach(exec.Command("tmux", append([]string{"-S", spot.Server}, literal(args)...)...))
}

// waitGone sleeps on the pane's own process, and then asks again: the pane may
// have been given a new one.
func (tmux) waitGone(ctx context.Context, spot Spot) error {
	for {
		askCtx, cancel := context.WithTimeout(ctx, askDeadline)
		out, err := exec.CommandContext(askCtx, "tmux", "-S", spot.Server,
			"list-panes", "-a", "-F", "#{pane_id} #{pane_pid}").Output()
		cancel()
		if err != nil {
			return fmt.Errorf("tmux list-panes: %w", err)
		}
		var pid int
		for line := range strings.Lines(string(out)) {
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
