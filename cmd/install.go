package cmd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/session"
	"agent-hud/terminal/attach"
)

func newInstallCommand() *cobra.Command {
	var statusLine bool
	cmd := newWiringCommand("install", "Set up an agent so that the pane opens whenever it starts", all.OnPath, func(_ host.Host, installer host.Installer) ([]host.Step, error) {
		steps, err := installer.Install(config.Load(""), statusLine)
		copyPrograms := host.Step{Description: "copy agent-hud and agent-hud-hook to " + filepath.Dir(binary.Path()), Do: func(context.Context) error { return binary.Install() }}
		return append([]host.Step{copyPrograms}, steps...), err
	})
	cmd.Flags().BoolVar(&statusLine, "statusline", false, "also read Claude Code's own cost and limits from its status line; yours keeps working")
	return cmd
}

func newUninstallCommand() *cobra.Command {
	return newWiringCommand("uninstall", "Undo install", all.Hosts, func(h host.Host, installer host.Installer) ([]host.Step, error) {
		steps, err := installer.Uninstall()
		if len(steps) == 0 {
			return nil, err
		}
		return append(steps, host.Step{Description: "close the panes of its ended sessions", Do: func(context.Context) error {
			attach.CloseEnded(h.Name())
			if !slices.ContainsFunc(all.Hosts(), func(other host.Host) bool { return host.Check(other).Installed }) {
				binary.ForgetOriginal()
			}
			return nil
		}}), err
	})
}

type wiringPlan func(host.Host, host.Installer) ([]host.Step, error)

func newWiringCommand(verb, short string, candidates func() []host.Host, plan wiringPlan) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:       verb + " [HOST]",
		Short:     short,
		Long:      short + ". HOST is " + all.Choice() + ". Without HOST, this applies to every agent that you have.",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: all.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen, err := chosenHosts(candidates(), args)
			if err != nil {
				return err
			}
			return wireEach(cmd, chosen, plan, dryRun)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the steps and change nothing")
	return cmd
}

// wireEach goes on after a failure, so that one agent's broken settings do not keep the others from being wired.
func wireEach(cmd *cobra.Command, hosts []host.Host, plan wiringPlan, dryRun bool) error {
	var failures []error
	for _, h := range hosts {
		installer, ok := h.(host.Installer)
		if !ok {
			continue
		}
		if steps, err := plan(h, installer); err != nil {
			failures = append(failures, fmt.Errorf("changed nothing for %s: %w", h.Name(), err))
		} else {
			failures = append(failures, runSteps(cmd, h, steps, dryRun))
		}
	}
	return errors.Join(failures...)
}

func chosenHosts(present []host.Host, args []string) ([]host.Host, error) {
	names := all.Choice()
	if len(args) > 0 {
		if _, err := all.Named(args[0]); err != nil {
			return nil, err
		}
		present, names = slices.DeleteFunc(present, func(h host.Host) bool { return h.Name() != args[0] }), args[0]
	}
	if len(present) == 0 {
		return nil, fmt.Errorf("found no %s on PATH", names)
	}
	return present, nil
}

func runSteps(cmd *cobra.Command, h host.Host, steps []host.Step, dryRun bool) error {
	say := func(text string) {
		_, _ = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", h.Name(), session.StripControls(text))
	}
	for _, step := range steps {
		if dryRun {
			say("would " + step.Description)
			continue
		}
		say(step.Description)
		if err := step.Do(cmd.Context()); err != nil {
			return fmt.Errorf("could not %s: %w", step.Description, err)
		}
	}
	in := host.Check(h)
	switch {
	case len(steps) == 0:
		say("nothing to do")
	case dryRun:
	case in.PendingReview != "":
		say(reviewNotice(in))
	default:
		say("done; this holds from its next start")
	}
	if in.Installed && !dryRun {
		for _, advice := range in.Advice {
			say(advice.Cause)
			say("→ " + advice.Fix)
		}
	}
	return nil
}

func reviewNotice(in host.Installation) string {
	return "the " + in.Kind + " does nothing until you review it: " + in.PendingReview
}
