package notify

import (
	"context"
	"os"
	"os/exec"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/terminal"
)

// desktop is the operating system, and the variables by which an agent reaches its display.
type desktop struct {
	goos   string
	getenv func(string) string
}

// announce tells the user on the desktop and in the terminal, unless that is sure to show the same banner twice.
func announce(ctx context.Context, d desktop, pane registry.PaneID, agent proc.ID, text string) error {
	if delivered := d.show(ctx, text); delivered && terminal.NotifiesOnDesktop(pane) {
		return nil
	}
	return terminal.Notify(ctx, pane, agent, text)
}

// show posts a notification, and reports whether the desktop is known to have taken it.
func (d desktop) show(ctx context.Context, text string) bool {
	ctx, cancel := context.WithTimeout(ctx, desktopTimeout)
	defer cancel()
	switch {
	case d.getenv("SSH_CONNECTION") != "":
	case d.goos == "darwin":
		// osascript succeeds even when macOS withholds the banner, as it does until Script Editor is allowed to notify.
		const script = "on run argv\ndisplay notification (item 1 of argv) with title \"agent-hud\"\nend run"
		_ = exec.CommandContext(ctx, "osascript", "-e", script, "--", text).Run()
	case d.getenv("DISPLAY") != "" || d.getenv("WAYLAND_DISPLAY") != "":
		// The text goes in the summary, because the body is parsed as markup.
		command := exec.CommandContext(ctx, "notify-send", "--app-name=agent-hud", "--", text)
		command.Env = os.Environ()
		for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"} {
			if value := d.getenv(name); value != "" {
				command.Env = append(command.Env, name+"="+value)
			}
		}
		return command.Run() == nil
	}
	return false
}
