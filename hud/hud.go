// Package hud draws a feed.Snapshot, live or as one frame. It is the only importer of Bubble Tea, and
// names no host.
//
// A scene holds all that a frame depends on. Panels turn it into sections of
// unstyled lines, the overview or the browser fits those to the screen, and
// paint adds the theme. Text that time will change says when, and the earliest
// such moment on screen is the only timer.
package hud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"agent-hud/feed"
	"agent-hud/internal/config"
	"agent-hud/session"
	"agent-hud/theme"
)

// Options says how to draw.
type Options struct {
	Display config.Display
	// Demo marks the session as a recording.
	Demo bool
	// Control is needed by a live pane that is no demo.
	Control Control
}

// Control does what keys ask for outside the pane. Its methods may take long.
type Control interface {
	Index(root string) error
	Sync(root string) error
	Rebuild(root string) error
	Jump(session string) error
	// SaveLayout stores the layout for later panes, and is quick.
	SaveLayout(config.Layout) error
}

// Run shows the pane until ctx ends or the person quits, and reports which. It
// leaves signals to the caller.
func Run(ctx context.Context, snapshots <-chan feed.Snapshot, opts Options) (quit bool, err error) {
	m := newModel(snapshots, opts, os.Getenv, time.Now)
	_, err = tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = nil
	}
	return m.quit, err
}

// Print writes one frame with the colours that w supports, and never queries
// the terminal. A height of 0 means as tall as needed.
func Print(w io.Writer, snap feed.Snapshot, opts Options, width, height int, now time.Time) error {
	out, s := still(w, opts, now)
	s.Snapshot, s.width, s.height = snap, width, height
	_, err := fmt.Fprintln(out, s.overview().content)
	return err
}

// PrintSessions writes the pane's list of sessions, whole.
func PrintSessions(w io.Writer, sessions []session.Summary, opts Options, width int, now time.Time) error {
	out, s := still(w, opts, now)
	s.Others, s.width = sessions, width
	lines := []line{say(theme.Muted, "No agent is running.")}
	if sec := s.sessions(s.inner()); sec.size > 0 {
		lines = s.draw(&placed{section: sec, width: s.inner(), head: 1, shown: sec.size, unders: sec.detailed})
	}
	_, err := fmt.Fprintln(out, s.paint(indent(1, lines...)).content)
	return err
}

func still(w io.Writer, opts Options, now time.Time) (io.Writer, scene) {
	out := colorprofile.NewWriter(w, os.Environ())
	th := theme.Choose(opts.Display.Theme, opts.Display.Glyphs, theme.Terminal{Getenv: os.Getenv, Colors: colorsOf(out.Profile)})
	return out, scene{th: th, layout: opts.Display.Layout, now: now, demo: opts.Demo}
}
