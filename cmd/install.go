package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agent-hud/internal/attach"
	"agent-hud/internal/config"
	"agent-hud/internal/host"
	"agent-hud/internal/hosts"
	"agent-hud/session"
)

func newInstallCommand() *cobra.Command {
	var statusLine bool
	cmd := newWiringCommand("install", "Open the pane at every later start of an agent", func(h host.Host) ([]host.Step, error) {
		return h.Install(config.Load(""), statusLine)
	})
	cmd.Flags().BoolVar(&statusLine, "statusline", false, "also tap the agent's status line for its own figures; yours stays")
	return cmd
}

func newUninstallCommand() *cobra.Command {
	cmd := newWiringCommand("uninstall", "Undo install", host.Host.Uninstall)
	cmd.PostRun = func(cmd *cobra.Command, args []string) {
		if dryRun, _ := cmd.Flags().GetBool("dry-run"); !dryRun {
			chosen, _ := chosenHosts(args)
			for _, h := range chosen {
				attach.Dismiss(h.Name())
			}
		}
	}
	return cmd
}

func newWiringCommand(verb, short string, plan func(host.Host) ([]host.Step, error)) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:       verb + " [HOST]",
		Short:     short,
		Long:      short + ". With no HOST, this applies to each agent on PATH.",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: hosts.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen, err := chosenHosts(args)
			if err != nil {
				return err
			}
			for _, h := range chosen {
				steps, err := plan(h)
				if err != nil {
					return fmt.Errorf("changed nothing for %s: %w", h.Name(), err)
				}
				if err := takeSteps(cmd, h.Name(), steps, dryRun); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the steps and change nothing")
	return cmd
}

func chosenHosts(args []string) ([]host.Host, error) {
	present, names := hosts.OnPath(), hosts.Names()
	if len(args) > 0 {
		if _, err := hosts.Named(args[0]); err != nil {
			return nil, err
		}
		present, names = slices.DeleteFunc(present, func(h host.Host) bool { return h.Name() != args[0] }), args
	}
	if len(present) == 0 {
		return nil, fmt.Errorf("found no %s on PATH", strings.Join(names, " or "))
	}
	return present, nil
}

func takeSteps(cmd *cobra.Command, name string, steps []host.Step, dryRun bool) error {
	say := func(text string) { _, _ = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", name, session.Plain(text)) }
	for _, step := range steps {
		if dryRun {
			say("would " + step.Says)
			continue
		}
		say(step.Says)
		if err := step.Do(cmd.Context()); err != nil {
			return fmt.Errorf("could not %s: %w", step.Says, err)
		}
	}
	if len(steps) == 0 {
		say("nothing to do")
	} else if !dryRun {
		say("done; this holds from its next start")
	}
	return nil
}
