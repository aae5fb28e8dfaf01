package cmd

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agent-hud/host/all"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/terminal"
	"agent-hud/workspace"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run HOST [ARG…]",
		Short: "Start an agent with the pane beside it",
		Long: "Start an agent with the pane beside it, changing none of its settings.\n" +
			"HOST is " + all.Choice() + ". Outside a multiplexer this opens tmux. Every ARG goes to the agent.",
		Example:   "  agent-hud run claude\n  agent-hud run claude --continue",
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
	launch, err := h.Launch(args, config.Load(root))
	if err = errors.Join(err, binary.Lend()); err != nil {
		fmt.Fprintf(os.Stderr, "agent-hud: starting %s without the pane: %v\n", name, err)
		return execCommand(append([]string{name}, args...))
	}
	needsTerminal := launch.Interactive && hasTerminal() && term.IsTerminal(os.Stdout.Fd())
	if !needsTerminal || terminal.CurrentPane(os.Getenv) != (registry.PaneID{}) {
		return execCommand(launch.Command)
	}
	wrapped, err := terminal.InNewTmux(launch.Command)
	if err != nil {
		fmt.Fprintf(os.Stderr, "agent-hud: %v. For the pane, run agent-hud in another terminal, in this directory.\n", err)
		return execCommand(launch.Command)
	}
	return execCommand(wrapped)
}

// execCommand replaces this process, so that signals and the exit code are the command's own.
func execCommand(command []string) error {
	path, err := exec.LookPath(command[0])
	if err != nil {
		return err
	}
	return syscall.Exec(path, command, os.Environ())
}
