package claude

import (
	"slices"

	"github.com/kballard/go-shellquote"

	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/shell"
)

// Claude Code runs these commands with sh. They stand between it and our program, which cannot promise to
// succeed: it may be missing or half written, and a Go runtime that gets no thread or memory exits 2 before
// main. To Claude Code that status means "block this tool" or "drop this prompt".

// hookCommand is the command for every hook. It is not given as /bin/sh with args: a version that knows no
// args would hand the payload to that shell as its script. Those versions set no CLAUDE_PID either.
func hookCommand() string {
	return shell.Join("set", "--", binary.HookPath()) + "; " + host.AlwaysSucceed +
		`test -s "$1" && CLAUDE_PID=${CLAUDE_PID:-$PPID} "$1" hook claude && trap - EXIT`
}

// In the scripts for the status line, $0 is our program and $1 the user's own command.
const (
	// ourLineScript prints our status line.
	ourLineScript = host.AlwaysSucceed + `"$0" statusline && trap - EXIT`
	// tapScript gives the input to our program. Whatever comes of that, the user's command then
	// replaces the shell, with a copy of the input.
	tapScript = `trap 'exec sh -c "$1"' EXIT; { hud_input=$(cat) && exec <<END && "$0" statusline <<END; } >/dev/null 2>&1
$hud_input
END
$hud_input
END`
	// firstTapScript is in the settings of those who installed an earlier version.
	firstTapScript = `test -x "$0" && exec "$0" statusline -- "$1"; eval "$1"`
)

// statusLine is the command in Claude Code's statusLine setting.
type statusLine struct {
	program string // ours, which runs first; empty if the line is not tapped
	user    string // the user's own command
}

// parseStatusLine takes a tapped command apart. One that the user wrote or changed is all theirs.
func parseStatusLine(command string) statusLine {
	words, _ := shellquote.Split(command)
	if n := len(words); (n == 5 || n == 6 && words[0] == "exec") && shell.Join(words...) == command &&
		slices.Contains([]string{ourLineScript, tapScript, firstTapScript}, words[n-3]) {
		return statusLine{program: words[n-2], user: words[n-1]}
	}
	return statusLine{user: command}
}

// tapped returns the command that runs our hook program, and then the user's own.
func (l statusLine) tapped() string {
	script := tapScript
	if l.user == "" {
		script = ourLineScript
	}
	return shell.Join("exec", "sh", "-c", script, binary.HookPath(), l.user)
}

// callsUs reports whether the line is tapped by a program of this state directory.
func (l statusLine) callsUs() bool {
	return l.program == binary.HookPath() || l.program == binary.Path()
}
