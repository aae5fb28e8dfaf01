package cmd

import (
	"errors"
	"fmt"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agent-hud/cmd/monitor"
	"agent-hud/internal/binary"
	"agent-hud/terminal"
)

func newTmuxCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tmux",
		Short: "Bind keys in tmux, and show who needs you in its status bar",
		Long: "Bind inbox, next and toggle to free keys after tmux's prefix, turn on focus events, and show who needs you\n" +
			"in the status bar. It is safe to repeat. Run it by hand to see the keys, or put this at the end of tmux.conf:\n\n" +
			"  run-shell 'agent-hud tmux'",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server, ok := terminal.TmuxOf(terminal.Here())
			if !ok {
				return errors.New("this is not tmux; put `run-shell 'agent-hud tmux'` in tmux.conf")
			}
			if err := binary.EnsureCopies(); err != nil {
				return err
			}
			errs := []error{server.ReportFocus(cmd.Context()), server.ShowLine(cmd.Context())}
			for _, binding := range tmuxBindings() {
				key, err := server.Bind(cmd.Context(), binding)
				// run-shell would show the output over the first pane.
				if errs = append(errs, err); err == nil && term.IsTerminal(os.Stdout.Fd()) {
					_, _ = fmt.Fprintf(cmd.OutOrStdout(), "prefix %s  %s\n", key, binding.Note)
				}
			}
			return errors.Join(errs...)
		},
	}
}

func tmuxBindings() []terminal.Binding {
	return []terminal.Binding{
		{Note: "agent-hud: open the inbox", Keys: []string{"a", "A", "M-a"}, Command: monitor.ShellCommand("inbox"), Popup: true},
		{Note: "agent-hud: go to the agent that needs you", Keys: []string{"g", "G", "M-g"}, Command: monitor.ShellCommand("next")},
		{Note: "agent-hud: hide or show the pane", Keys: []string{"h", "H", "M-h"}, Command: monitor.ShellCommand("toggle")},
	}
}
