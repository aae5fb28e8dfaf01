// Package statusline is the command that an agent runs for its status line. It records the agent's own
// figures, and then runs the user's status line or prints ours.
package statusline

import (
	"io"
	"os"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/hook"
	"agent-hud/host/spent"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/theme"
)

// settingsBudget keeps the line's work constant. What a larger file would say, the host's own percentage corrects.
const settingsBudget = 256 << 10

// Run serves one call on the standard streams. Given the user's own command, it returns only if that
// cannot be started. Errors go to the log.
func Run(h host.StatusLineHost, userCommand string) {
	input, _ := io.ReadAll(io.LimitReader(os.Stdin, fifo.LineLimit))
	now := time.Now()
	figures := hook.RecordFigures(h, input, now)
	if userCommand != "" {
		store.Log("statusline", execShell(userCommand, input))
	} else if figures.Session != "" {
		_, err := os.Stdout.WriteString(load(h, figures, now).String() + "\n")
		store.Log("statusline", err)
	}
}

// load gathers what our line shows. It reads no transcript and scans no source file, so it shows only
// the host's own cost, and the graph only while the keeper watches it.
func load(h host.Host, figures session.Event, now time.Time) line {
	var state session.State
	state.Apply(figures)
	l := line{session: state.Summary(), now: now}
	if l.session.Cost.Source != session.HostReported {
		l.session.Cost.USD = nil
	}
	l.session.ID = figures.Session
	all := spent.Load()
	l.spent, l.session.Limits = all.Totals(l.session, now), all.Limits(l.session, now)
	rec, err := registry.Load(figures.Session)
	if err == nil {
		context := &l.session.Context
		*context = context.WithWindow(host.ContextWindow(h, rec, settingsBudget)(l.session.Model, context.Size, context.HostVersion))
		if gate := client.ForCaller(rec.Root); gate.Watched {
			l.graph = gate.State
		}
	}
	// The output is a pipe, and the agent at its other end shows colours.
	display := config.Load(rec.Root).Display
	l.theme = theme.Choose(display.Theme, display.Glyphs, theme.Terminal{Getenv: os.Getenv, Colors: 256})
	return l
}
