package codex

import (
	"fmt"
	"slices"
	"strings"

	"agent-hud/cgc/client"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/proc"
	"agent-hud/internal/shell"
)

const (
	// pidEnv tells the hook which process is Codex, since a shell stands between them.
	pidEnv = "AGENT_HUD_CODEX_PID"
	// hookTimeout is in seconds. Codex would wait ten minutes.
	hookTimeout = 2
)

// hookCommand is the command for every hook. Codex gives it to the user's shell, which may be any. It asks for a
// new review whenever this text or the timeout changes, so leave them as they are.
func hookCommand() string {
	const program = pidEnv + `=$PPID "$0" hook codex`
	script := host.AlwaysSucceed + `test -s "$0" || exit; hud_mark=$0.codex; ` + host.DefineLimit + host.DetachIfHung(program) +
		host.MarkRunning + program + ` && trap - EXIT; ` + host.MarkDone + `exit 0`
	return shell.Join("exec", "/bin/sh", "-c", script, binary.HookPath())
}

// Launch implements host.Host.
func (h Host) Launch(args []string, _ config.Config) (host.Launch, error) {
	launch := host.Launch{Command: []string{h.Name()}, Interactive: isInteractive(args)}
	if !launch.Interactive && !slices.Contains(headlessSubcommands, subcommandOf(args)) {
		launch.Command = append(launch.Command, args...)
		return launch, nil
	}
	if !h.Check().Installed { // Or else each hook would run twice.
		for _, event := range hookEvents {
			hook := fmt.Sprintf(`hooks.%s=[{hooks=[{type="command",command=%s,timeout=%d}]}]`, event, jsonfile.Encode(hookCommand()), hookTimeout)
			launch.Command = append(launch.Command, "-c", hook)
		}
	}
	if s, _, err := readSettings(settingsPath(environment())); err == nil && s.lacksGraphServer() && client.Installed() {
		launch.Command = append(launch.Command, "-c", serverTable+"={"+strings.Join(serverSettings(), ",")+"}")
	}
	// The shared daemon would not tell the hooks which terminal this is.
	if launch.Interactive && !slices.ContainsFunc(args, choosesServer) {
		launch.Command = append(launch.Command, "--no-daemon")
	}
	launch.Command = append(launch.Command, args...)
	return launch, nil
}

func choosesServer(arg string) bool {
	return arg == "--no-daemon" || arg == "--cloud" || strings.HasPrefix(arg, "--remote")
}

var (
	headlessSubcommands = []string{"exec", "e", "review"}
	// otherSubcommands start no session of their own.
	otherSubcommands = []string{
		"agents", "login", "logout", "mcp", "mcp-server", "plugin", "app", "app-server", "remote-control", "completion", "update", "doctor",
		"sandbox", "debug", "apply", "a", "queue", "archive", "unarchive", "delete", "migrate-rollouts", "migrate-nfs-db", "cloud",
		"exec-server", "features", "help",
	}
	flagsWithValue = []string{
		"-c", "--config", "--enable", "--disable", "--remote", "--remote-auth-token-env", "--env", "-i", "--image", "-m", "--model",
		"--local-provider", "-p", "--profile", "-s", "--sandbox", "-C", "--cd", "--add-dir", "-a", "--ask-for-approval",
	}
)

// subcommandOf returns the first argument that is no option. It may be a prompt.
func subcommandOf(args []string) string {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if slices.Contains(flagsWithValue, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return ""
}

func isInteractive(args []string) bool {
	subcommand := subcommandOf(args)
	return !slices.Contains(headlessSubcommands, subcommand) && !slices.Contains(otherSubcommands, subcommand) &&
		!slices.ContainsFunc(args, func(arg string) bool { return slices.Contains([]string{"-h", "--help", "-V", "--version"}, arg) })
}

func argumentsOf(agent proc.ID) []string {
	args := agent.Args()
	return args[min(1, len(args)):]
}
