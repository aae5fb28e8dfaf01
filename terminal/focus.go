package terminal

import (
	"context"
	"os"
	"time"

	"agent-hud/internal/registry"
)

// recentInput is how long after a key the user is taken to be there still, where the terminal cannot tell.
const recentInput = 5 * time.Second

// onFocusOption is the pane option that holds the shell command to run when the pane gets the focus.
const onFocusOption = "@agent-hud-on-focus"

// focusHooks are tmux's hooks for each way in which a pane gets the focus. The first needs focus-events.
// Each has a numbered slot, which leaves the user's own hooks alone.
var focusHooks = []string{"pane-focus-in[81]", "window-pane-changed[81]", "session-window-changed[81]", "client-session-changed[81]"}

// Here is where the calling process runs. A tmux popup, or a command of tmux.conf, has a server but no pane.
func Here() registry.PaneID {
	if os.Getenv("TMUX_PANE") != "" || os.Getenv("TMUX") == "" {
		return CurrentPane(os.Getenv)
	}
	env := map[string]string{"TMUX": os.Getenv("TMUX"), "TMUX_PANE": "none"}
	server := CurrentPane(func(name string) string { return env[name] })
	server.Pane = ""
	return server
}

// HasFocus reports whether the user's keys go to the pane. It is false if that cannot be known.
func HasFocus(ctx context.Context, pane registry.PaneID) bool {
	m, err := multiplexerOf(pane)
	if err != nil {
		return false
	}
	if exact, ok := m.(interface {
		hasFocus(context.Context, registry.PaneID) bool
	}); ok {
		return exact.hasFocus(ctx, pane)
	}
	visible, _ := m.visible(ctx, pane) // In the other terminals only the focused pane counts as visible.
	return visible
}

func (k kitty) hasFocus(ctx context.Context, pane registry.PaneID) bool {
	osWindow, tab, _ := k.find(ctx, pane)
	return osWindow.Get("is_focused").Bool() && tab.Get("is_focused").Bool() && tab.Get("windows.#(is_focused==true).id").Raw == pane.Pane
}

// OnFocus has tmux run a shell command whenever the pane may have got the focus. An empty command ends that.
func (s Tmux) OnFocus(ctx context.Context, pane, command string) error {
	if command == "" {
		return s.runAll(ctx, []string{"set", "-pu", "-t", pane, onFocusOption})
	}
	// tmux would show any output, or a failure, over the agent's screen.
	commands := [][]string{{"set", "-p", "-t", pane, onFocusOption, command + " >/dev/null 2>&1 || :"}}
	for _, hook := range focusHooks {
		const option = "#{" + onFocusOption + "}"
		commands = append(commands, []string{"set-hook", "-g", hook, `if -F '` + option + `' 'run-shell -b "` + option + `"'`})
	}
	return s.runAll(ctx, commands...)
}
