package terminal

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"agent-hud/internal/shell"
)

// tmuxSettings make tmux behave like a bare terminal, which gives the agent Shift+Enter and shows its notifications.
// Ctrl+Z is off because there is no shell to return to, and detaching is off because a forgotten agent would go on
// spending. -q passes over an option that this version lacks.
const tmuxSettings = `start-server
set -s escape-time 10
set -s focus-events on
set -sq extended-keys on
set -sq extended-keys-format csi-u
set -saq terminal-features xterm*:extkeys
set -gq allow-passthrough on
set -g mouse on
set -g status off
set -g history-limit 50000
unbind -q d
bind -n C-z refresh-client`

// wrapperScript runs the agent. If the user has opened other panes, they go on. Otherwise it replaces the tmux client
// with a command that prints the agent's last screen and exits with the agent's code.
const wrapperScript = `finish=$1; shift; trap : INT QUIT; "$@"; code=$?
if tmux list-panes -a -F '#{?` + ownerOption + `,,#{pane_id}}' | grep -qvxF -e '' -e "$TMUX_PANE"; then exit; fi
printf '%s\n' "$(tmux capture-pane -p -e -J -t "$TMUX_PANE")" | tmux load-buffer -b last -
tmux set destroy-unattached off \; detach-client -E "$finish; exit $code" && exec sleep 10`

// removeSocket is for a server that ends in any other way. $TMUX is "socket,server pid,session".
const removeSocket = `run-shell 's=${TMUX%,*,*}; tmux has-session 2>/dev/null || { rm -f "$s"; rmdir "${s%/*}"; } || :'`

// InNewTmux wraps a command so that it runs in a tmux server of its own. In a
// server that is already running it would get that server's environment. setup is a shell command for the server to run.
func InNewTmux(command []string, setup string) ([]string, error) {
	if _, err := exec.LookPath("tmux"); err != nil {
		return nil, errors.New("tmux is not installed")
	}
	dir, err := os.MkdirTemp("", "agent-hud-")
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(dir, "tmux")
	finish := shell.Join("tmux", "-S", socket, "show-buffer", "-b", "last", ";", "kill-server") +
		"; " + shell.Join("rm", "-rf", dir)

	wrapped := []string{"tmux", "-u", "-S", socket}
	for setting := range strings.Lines(tmuxSettings) {
		wrapped = append(append(wrapped, strings.Fields(setting)...), ";")
	}
	wrapped = append(wrapped, "set-hook", "-ag", "after-new-window", "set -g status on", ";") // Windows need their list.
	wrapped = append(wrapped, "set-hook", "-ag", "session-closed", removeSocket, ";")
	wrapped = append(wrapped, "run-shell", "-b", escapeFormat(setup)+" >/dev/null 2>&1 || :", ";")
	wrapped = append(wrapped, "new-session", "--", "/bin/sh", "-c", wrapperScript, "sh", finish)
	return append(append(wrapped, escapeSemicolons(command)...), ";", "set", "destroy-unattached", "on"), nil
}
