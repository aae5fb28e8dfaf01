package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/tools"
	"agent-hud/session"
	"agent-hud/workspace"
)

func newCgcCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cgc",
		Short: "Check, refresh and query this project's code graph",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().Bool("yes", false, "do not ask first; also needed to work on your home directory or /")
	cmd.AddCommand(
		newCgcStatusCommand(),
		graphCommand("index", "Create the graph of this project", thenDescribe(client.Client.Index)),
		graphCommand("sync", "Make the graph match the files on disk", thenDescribe(client.Client.Sync)),
		graphCommand("rebuild", "Delete the graph of this project and create it again", rebuild),
		graphCommand("report", "Write "+tools.ReportName+", which describes this project's structure", writeReport),
		graphCommand("doctor", "Check the graph and cgc's installation", checkCGC),
		newCgcAnalyzeCommand(),
	)
	return cmd
}

// graphAction does something to the graph, and returns what to print.
type graphAction func(ctx context.Context, cmd *cobra.Command, graph client.Client) (string, error)

func graphCommand(use, short string, act graphAction) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			graph, err := graphClient(cmd)
			if err != nil {
				return err
			}
			text, err := act(cmd.Context(), cmd, graph)
			if errors.Is(err, context.Canceled) {
				return errors.New("it goes on in the background; `agent-hud cgc status` follows it")
			}
			if text != "" {
				_, _ = fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(session.StripControls(text)))
			}
			return err
		},
	}
}

func graphClient(cmd *cobra.Command) (client.Client, error) {
	root, err := workspace.Current()
	if confirmed, _ := cmd.Flags().GetBool("yes"); err == nil && workspace.TooBroad(root) && !confirmed {
		err = cgc.ErrTooBroad
	}
	return client.Client{Root: root, Progress: func(text string) { cmd.PrintErrln(text) }}, err
}

// thenDescribe makes an action that waits for a run, and then describes the graph.
func thenDescribe(run func(client.Client, context.Context) (cgc.Gate, error)) graphAction {
	return func(ctx context.Context, _ *cobra.Command, graph client.Client) (string, error) {
		ctx, stop := interruptible(ctx)
		defer stop()
		gate, err := run(graph, ctx)
		if err != nil {
			return "", err
		}
		return cgc.Describe(gate), nil
	}
}

func rebuild(ctx context.Context, cmd *cobra.Command, graph client.Client) (string, error) {
	if err := confirm(cmd, "Drop the graph and make it anew? Agents get partial answers meanwhile."); err != nil {
		return "", err
	}
	return thenDescribe(client.Client.Rebuild)(ctx, cmd, graph)
}

func writeReport(ctx context.Context, cmd *cobra.Command, graph client.Client) (string, error) {
	file, err := workspace.Sandbox{Dir: graph.Root}.Resolve(tools.ReportName)
	if err != nil {
		return "", fmt.Errorf("%s is a link that leads out of the project", tools.ReportName)
	}
	if err := confirm(cmd, tools.WriteQuestion(file)); err != nil {
		return "", err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	result, err := graph.RunCLI(ctx, cgc.Report(graph.Root, file))
	return outputOf(result.Answer, err)
}

func checkCGC(ctx context.Context, _ *cobra.Command, graph client.Client) (string, error) {
	return outputOf(graph.Doctor(ctx))
}

// outputOf is the output of one of cgc's own commands, with an error if that failed.
func outputOf(answer cgc.Answer, err error) (string, error) {
	if err == nil && answer.Failed {
		err = errors.New("cgc reported a problem")
	}
	return session.Scrub(answer.Text), err
}

func newCgcStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether the graph can be trusted",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			graph, err := graphClient(cmd)
			gate := cgc.ErrTooBroad.Gate(graph.Root)
			if err == nil {
				gate, err = graph.Status(cmd.Context())
			}
			if err != nil && !errors.Is(err, cgc.ErrTooBroad) {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), gate)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), cgc.Describe(gate))
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
