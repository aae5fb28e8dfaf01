package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/binary"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal"
	"agent-hud/terminal/attach"
)

const install = "agent-hud install"

// fifo sends a record through a pipe in the state directory.
func (e exam) fifo(ctx context.Context) (works bool) {
	if err := roundTrip(ctx); err != nil {
		e.broken("fifo", err.Error(), "set "+store.HomeEnv+" to a directory of yours on a local disk with room")
		return false
	}
	e.sound("fifo", "events pass through "+store.Path())
	return true
}

func roundTrip(ctx context.Context) error {
	dir := store.Path(fmt.Sprint("doctor-", os.Getpid()))
	defer os.RemoveAll(dir)
	channel := fifo.Channel(dir)
	if err := channel.Append([]byte("journaled")); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	err := errors.New("nothing came through the pipe")
	channel.Follow(ctx, fifo.Position{}, nil, func(update fifo.Update) {
		if slices.ContainsFunc(update.Records, func(record []byte) bool { return string(record) == "piped" }) {
			err = nil
			cancel()
		} else {
			_ = channel.Send([]byte("piped"))
		}
	})
	return err
}

// agents reports whether any calls us: installed, or started by `run`.
func (e exam) agents() (wired bool) {
	present, live := all.OnPath(), registry.Live()
	if len(present) == 0 {
		e.broken("agent", "found no "+all.Choice()+" on PATH", "install one")
	}
	found := map[host.Host]host.Installation{}
	for _, h := range present {
		found[h] = host.Check(h)
		wired = wired || found[h].Installed || len(live) > 0
	}
	for _, h := range present {
		in, name := found[h], h.Name()
		for _, fault := range in.Problems {
			e.broken(name, fault.Cause, fault.Fix)
		}
		cause, fix := "the "+in.Kind+" is not installed", fmt.Sprintf("%s %s, or start it with: agent-hud run %[2]s", install, name)
		if in.Required {
			fix = install + " " + name
		}
		switch {
		case in.Problems != nil:
		case in.PendingReview != "":
			e.broken(name, "the "+in.Kind+" awaits your review", in.PendingReview)
		case in.Installed:
			e.sound(name, "the "+in.Kind+" is installed")
		case wired:
			e.absent(name, cause, fix)
		default:
			e.broken(name, cause, fix)
		}
		if _, taps := h.(host.StatusLineDecoder); in.StatusLineProblem.Cause != "" {
			e.absent(name, in.StatusLineProblem.Cause, in.StatusLineProblem.Fix)
		} else if taps && in.Problems == nil {
			e.sound(name, "the status line is tapped")
		}
		e.hooks(name, in, live)
	}
	return wired
}

func (e exam) hooks(name string, in host.Installation, live []registry.Record) {
	for _, agent := range in.Running {
		if in.Installed && !slices.ContainsFunc(live, func(rec registry.Record) bool { return rec.Process == agent }) {
			e.broken(name, fmt.Sprintf("no hook has come from process %d", agent.PID), "restart that agent, and trust its folder")
		}
	}
	all := registry.All()
	if i := slices.IndexFunc(all, func(rec registry.Record) bool { return rec.Host == name }); i >= 0 {
		e.sound(name, "hooks arrive; the last session began "+all[i].Since.Local().Format(time.DateTime))
	} else if in.Installed {
		e.absent(name, "no hook has arrived yet", "start "+name)
	}
}

// binary runs the copy that agents call.
func (e exam) binary(ctx context.Context, wired bool) {
	if !wired {
		e.sound("binary", binary.Version())
		return
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	out, err := exec.CommandContext(ctx, binary.Path(), "--version").Output()
	theirs := strings.TrimSpace(string(out[strings.LastIndexByte(string(out), ' ')+1:]))
	switch {
	case err != nil:
		e.broken("binary", "the copy that agents call does not run: "+err.Error(), install)
	case theirs != binary.Version():
		e.broken("binary", "agents call "+theirs+", and this is "+binary.Version(), install)
	default:
		e.sound("binary", theirs+", also for the agents")
	}
}

func (e exam) terminal(ctx context.Context) {
	const link, byHand = "terminal", "start agent-hud in any other pane"
	spot := terminal.CurrentPane(os.Getenv)
	_, noTmux := exec.LookPath("tmux")
	_, err := terminal.Visible(ctx, spot)
	switch refusal := attach.Slot(spot.Key()).OpenError(); {
	case spot.Kind == "" && os.Getenv("KITTY_WINDOW_ID") != "":
		e.broken(link, "kitty takes no commands", "put `allow_remote_control socket-only` and `listen_on unix:${HOME}/.kitty` in kitty.conf")
	case spot.Kind == "" && noTmux != nil:
		e.broken(link, "this one cannot be split, and there is no tmux", "install tmux, or "+byHand)
	case spot.Kind == "":
		e.absent(link, "this one cannot be split", "agent-hud run opens tmux; or "+byHand)
	case err != nil:
		e.broken(link, err.Error(), "put "+spot.Kind+" on PATH and let it take commands, or "+byHand)
	case refusal != "":
		e.broken(link, refusal, "make room for a pane, and send a prompt")
	default:
		e.sound(link, spot.Kind+" answers")
	}
}
