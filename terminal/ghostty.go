package terminal

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"

	"golang.org/x/sys/unix"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/shell"
	"agent-hud/internal/store"
)

// ghostty controls Ghostty through AppleScript, which it has on macOS from 1.3. No variable names a pane there, so a
// PaneID holds the device and its session's leader, and ghosttyid.go finds Ghostty's own id when it is needed.
type ghostty struct {
	defaults
	// platform is a value of runtime.GOOS.
	platform string
}

const (
	ghosttyFocused = `if not frontmost then return ""
if (count of windows) is 0 then return ""
return id of focused terminal of selected tab of front window`

	// ghosttySplit splits only the pane that the user is in, because handing the focus back also raises its window.
	// The new pane takes the focus a moment after the split has returned.
	ghosttySplit = `if not frontmost then return ""
if (id of focused terminal of selected tab of front window) is not (item 1 of argv) then return ""
set agentPane to terminal id (item 1 of argv)
set paneSettings to new surface configuration
set command of paneSettings to (item 2 of argv)
set newPane to split agentPane direction %s with configuration paneSettings
delay 0.1
focus agentPane
return id of newPane`

	ghosttyFocus  = `focus (terminal id (item 1 of argv))`
	ghosttyClose  = `close (terminal id (item 1 of argv))`
	ghosttyAction = `perform action (item 2 of argv) on (terminal id (item 1 of argv))`
)

func (ghostty) name() string { return "ghostty" }

func (g ghostty) locate(getenv func(string) string) (registry.PaneID, bool) {
	var major, minor int
	_, err := fmt.Sscanf(getenv("TERM_PROGRAM_VERSION"), "%d.%d", &major, &minor)
	tooOld := err == nil && (major < 1 || major == 1 && minor < 3)
	return registry.PaneID{}, g.platform == "darwin" && getenv("TERM_PROGRAM") == "ghostty" && !tooOld
}

func (g ghostty) identify(process proc.ID) registry.PaneID {
	tty, leader, ok := process.TTY()
	if !ok {
		return registry.PaneID{}
	}
	return registry.PaneID{Kind: g.name(), Instance: leader.String(), Pane: tty}
}

func (g ghostty) open(ctx context.Context, pane registry.PaneID, split Split) error {
	id, err := g.find(ctx, pane)
	if err != nil {
		return err
	}
	// Ghostty keeps a pane whose command has ended. So ours then closes itself, by the id that this split returns.
	idFile := ghosttyFile(pane, fmt.Sprint(rand.Uint64()))
	script := fmt.Sprintf(`%s; id=$(cat %[2]s) && rm %[2]s && exec %s "$id"`,
		shell.Join(split.Command...), shell.Join(idFile), shell.Join(appleScript("Ghostty", ghosttyClose)...))
	opened, err := g.run(ctx, fmt.Sprintf(ghosttySplit, split.side()), id, shell.Join(encodedShell(script)...))
	if err != nil {
		return err
	} else if opened == "" {
		return ErrNotFocused
	}
	return store.WriteFile(idFile, []byte(opened))
}

// place moves the divider. Ghostty takes the distance in points, and a point is one or two pixels.
func (g ghostty) place(ctx context.Context, pane registry.PaneID, split Split) error {
	size, err := unix.IoctlGetWinsize(int(os.Stdout.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Xpixel == 0 {
		return nil //nolint:nilerr // With no size to go by, the pane keeps its half.
	}
	id, err := g.find(ctx, pane)
	if err != nil {
		return err
	}
	return shrinkTo(split.Width, func(excess int) error {
		points := excess * int(size.Xpixel) / int(size.Col) / 2
		_, err := g.run(ctx, ghosttyAction, id, fmt.Sprintf("resize_split:%s,%d", split.side(), points))
		return err
	})
}

func (g ghostty) focus(ctx context.Context, pane, _ registry.PaneID) error {
	id, err := g.find(ctx, pane)
	if err == nil {
		_, err = g.run(ctx, ghosttyFocus, id)
	}
	return err
}

// visible is asked often, so it does not repeat a search that failed.
func (g ghostty) visible(ctx context.Context, pane registry.PaneID) (bool, error) {
	focused, err := g.run(ctx, ghosttyFocused)
	if focused == "" || err != nil {
		return false, err
	}
	id, searched := lastGhosttyID(pane)
	if !searched {
		id, err = g.find(ctx, pane)
	}
	return focused == id, err
}

func (ghostty) run(ctx context.Context, script string, argv ...string) (string, error) {
	return runAppleScript(ctx, "Ghostty", script, argv...)
}
