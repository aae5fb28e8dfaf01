// Package hud draws a feed.Snapshot, live or as one frame. It is the only importer of Bubble Tea, and
// names no host.
//
// A scene holds everything that a frame depends on. Panels turn it into sections of unstyled lines, the overview or
// the browser fits those to the screen, and paint applies the theme. Text that depends on the time carries an
// expiry, and the pane's only timer is set for the earliest one on screen.
package hud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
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
	// Control is required by Run. A demo uses only its Patch.
	Control Control
}

// Control carries out the keys that act outside the pane. Its methods may be slow.
type Control interface {
	Index(root string) error
	Sync(root string) error
	Rebuild(root string) error
	Jump(session string) error
	// Patch returns the changes of a session's turn, or of AllTurns, to the given files or to all.
	Patch(ctx context.Context, sum session.Summary, turn int, paths ...string) (Patch, error)
	// Pager and Editor return the user's own programs, ready to start. They must be quick. The path is relative to the
	// workspace of cwd.
	Pager(patch []byte) *exec.Cmd
	Editor(cwd, path string) (*exec.Cmd, error)
	// SaveLayout stores the layout for later panes. It must be quick.
	SaveLayout(config.Layout) error
}

// Patch is some changes as git writes them.
type Patch struct {
	Text  []byte
	Root  string // the workspace that its paths are relative to
	Exact bool
}

// AllTurns stands for the whole session where a turn's number is asked for.
const AllTurns = 0

// paneThreads leaves a thread free for a key while a slow read and the collector are at work. The kernel runs a thread
// that wakes at once, but Go makes a goroutine wait for up to 10 ms, and a key passes through several. More would
// only take memory.
const paneThreads = 3

// Run shows the pane until ctx ends or the user quits, and reports which. The caller handles signals.
func Run(ctx context.Context, snapshots <-chan feed.Snapshot, opts Options) (quit bool, err error) {
	runtime.GOMAXPROCS(paneThreads)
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
	out, s := staticScene(w, opts, now)
	s.Snapshot, s.width, s.height = snap, width, height
	_, err := fmt.Fprintln(out, s.overview().content)
	return err
}

// PrintSessions writes the whole Sessions section.
func PrintSessions(w io.Writer, sessions []session.Summary, opts Options, width int, now time.Time) error {
	out, s := staticScene(w, opts, now)
	s.Others, s.width = sessions, width
	lines := []line{styled(theme.Muted, "No agent is running.")}
	if sec := s.sessionsSection(s.innerWidth()); sec.size > 0 {
		sec.overview = firstIndexes(sec.size)
		lines = s.drawSection(&placedSection{section: sec, width: s.innerWidth(), titleLines: 1, rowLines: sec.size, sublines: sec.withSubline})
	}
	_, err := fmt.Fprintln(out, s.paint(indent(1, lines...)).content)
	return err
}

func staticScene(w io.Writer, opts Options, now time.Time) (io.Writer, scene) {
	out := colorprofile.NewWriter(w, os.Environ())
	th := theme.Choose(opts.Display.Theme, opts.Display.Glyphs, theme.Terminal{Getenv: os.Getenv, Colors: colorsOf(out.Profile)})
	s := scene{th: th, layout: opts.Display.Layout, now: now, demo: opts.Demo}
	if out.Profile == colorprofile.NoTTY {
		th.Palette = theme.Palette{} // out would only strip the styles again.
		return w, s
	}
	return out, s
}
