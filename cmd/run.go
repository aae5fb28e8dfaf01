package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"agent-hud/cmd/monitor"
	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/terminal"
	"agent-hud/workspace"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run HOST [ARG…]",
		Short: "Start an agent with the pane beside it",
		Long: "Start an agent with the pane beside it, changing none of its settings.\n" +
			"HOST is " + all.Choice() + ". Every ARG goes to the agent.\n" +
			"If your terminal cannot open a pane, this starts tmux.",
		Example:   "  agent-hud run claude\n  agent-hud run claude --continue\n  agent-hud run codex resume --last",
		Args:      cobra.ArbitraryArgs,
		ValidArgs: all.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the agent to run: " + all.Choice())
			}
			return runAgent(args[0], args[1:])
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func runAgent(name string, args []string) error {
	h, err := all.Named(name)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath(name); err != nil {
		return fmt.Errorf("%s is not installed, or not on PATH", name)
	}
	root, err := workspace.Current()
	if err != nil {
		return err
	}
	var launch host.Launch
	if err = binary.EnsureCopies(); err == nil {
		launch, err = prepareLaunch(h, args, config.Load(root), os.Stderr)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "agent-hud: starting %s without the pane: %v\n", name, err)
		return execCommand(append([]string{name}, args...))
	}
	needsTerminal := launch.Interactive && hasScreen()
	if !needsTerminal || terminal.CanSplit(terminal.CurrentPane(os.Getenv)) {
		return execCommand(launch.Command)
	}
	wrapped, err := terminal.InNewTmux(launch.Command, monitor.ShellCommand("tmux"))
	if err != nil {
		fmt.Fprintf(os.Stderr, "agent-hud: %v. For the pane, run agent-hud in another terminal, in this directory.\n", err)
		return execCommand(launch.Command)
	}
	return execCommand(wrapped)
}

// prepareLaunch wires one start of the agent. It puts the launch's variables in this
// process's environment, which the agent inherits directly or through a new tmux server.
func prepareLaunch(h host.Host, args []string, cfg config.Config, stderr io.Writer) (host.Launch, error) {
	in := host.Check(h)
	if in.Required && !in.Installed {
		return host.Launch{}, fmt.Errorf("it cannot be wired for one start only; run `agent-hud install %s`", h.Name())
	}
	launch, err := h.Launch(args, cfg)
	if err != nil {
		return host.Launch{}, err
	}
	for name, value := range launch.Env {
		if err := os.Setenv(name, value); err != nil {
			return host.Launch{}, err
		}
	}
	if in.PendingReview != "" && launch.Interactive {
		_, _ = fmt.Fprintln(stderr, "agent-hud: "+reviewNotice(in))
	}
	return launch, nil
}

// execCommand replaces this process, so that signals and the exit code are the command's own.
func execCommand(command []string) error {
	path, err := exec.LookPath(command[0])
	if err != nil {
		return err
	}
	return syscall.Exec(path, command, os.Environ())
}
