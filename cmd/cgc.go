package cmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"

	"agent-hud/cgc"
	"agent-hud/internal/keeper"
	"agent-hud/internal/workspace"
)

func newCgcCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cgc",
		Short: "Check, refresh and query this project's code graph",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().Bool("yes", false, "confirm, also that the home directory or / is meant")
	cmd.AddCommand(
		newCgcStatusCommand(),
		newCgcRefreshCommand("index", "Create the graph of this project", keeper.Client.Index),
		newCgcRefreshCommand("sync", "Make the graph match the files on disk", keeper.Client.Sync),
		newCgcAnalyzeCommand(),
	)
	return cmd
}

func newCgcStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether the graph can be trusted",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := graphClient(cmd)
			gate := cgc.ErrTooBroad.Gate(client.Root)
			if err == nil {
				gate, err = client.Status(cmd.Context())
			}
			if err != nil && !errors.Is(err, cgc.ErrTooBroad) {
				return err
			}
			if asJSON {
				out := json.NewEncoder(cmd.OutOrStdout())
				out.SetIndent("", "  ")
				return out.Encode(gate)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), keeper.Describe(gate))
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the gate as JSON")
	return cmd
}

func newCgcRefreshCommand(use, short string, refresh func(keeper.Client, context.Context) (cgc.Gate, error)) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := graphClient(cmd)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer stop()
			gate, err := refresh(client, ctx)
			if ctx.Err() != nil {
				return errors.New("the run goes on in the background; `agent-hud cgc status` follows it")
			} else if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), keeper.Describe(gate))
			return err
		},
	}
}

func newCgcAnalyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze QUESTION [ARG…]",
		Short: "Ask the graph for callers, call chains, dead code and more",
		Long:  "Ask the graph. The arguments and options after QUESTION are those of `cgc analyze`.",
		Example: `  agent-hud cgc analyze callers FUNCTION
  agent-hud cgc analyze calls FUNCTION --file PATH
  agent-hud cgc analyze chain FROM TO
  agent-hud cgc analyze deps MODULE
  agent-hud cgc analyze tree CLASS
  agent-hud cgc analyze overrides METHOD
  agent-hud cgc analyze variable NAME
  agent-hud cgc analyze complexity
  agent-hud cgc analyze dead-code .`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if i := slices.IndexFunc(args, cgc.LeavesTheGate); i >= 0 {
				return fmt.Errorf("%s is for cgc itself: run `cgc analyze`", args[i])
			}
			client, err := graphClient(cmd)
			if err != nil {
				return err
			}
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			gate, answer, err := client.Analyze(cmd.Context(), dir, args)
			if err != nil {
				return err
			}
			if gate.State != cgc.Clean {
				cmd.PrintErrf("%s, so this answer may be out of date: %s\n", gate.Cause, gate.Next)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), answer)
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func graphClient(cmd *cobra.Command) (keeper.Client, error) {
	root, err := workspace.Current()
	if confirmed, _ := cmd.Flags().GetBool("yes"); err == nil && workspace.TooBroad(root) && !confirmed {
		err = cgc.ErrTooBroad
	}
	return keeper.Client{Root: root, Note: func(text string) { cmd.PrintErrln(text) }}, err
}
