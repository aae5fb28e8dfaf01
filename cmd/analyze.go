package cmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agent-hud/cgc"
	"agent-hud/cgc/answer"
	"agent-hud/cgc/client"
	"agent-hud/session"
	"agent-hud/workspace"
)

func newCgcAnalyzeCommand() *cobra.Command {
	var (
		question cgc.Question
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "analyze QUESTION [NAME…]",
		Short: "Ask the graph for callers, call chains, dead code and more",
		Example: `  agent-hud cgc analyze callers CLASS.METHOD
  agent-hud cgc analyze calls FUNCTION --file PATH
  agent-hud cgc analyze impact FUNCTION --depth 5
  agent-hud cgc analyze reach FUNCTION
  agent-hud cgc analyze chain FROM TO
  agent-hud cgc analyze deps MODULE
  agent-hud cgc analyze tree CLASS
  agent-hud cgc analyze overrides METHOD
  agent-hud cgc analyze variable NAME
  agent-hud cgc analyze complexity [FUNCTION]
  agent-hud cgc analyze dead-code`,
		ValidArgs: strings.Fields("callers calls impact reach chain deps tree overrides variable complexity dead-code"),
		Args:      cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			graph, err := graphClient(cmd)
			if err != nil {
				return err
			}
			if question.Words = args; question.File != "" {
				if question.File, err = workspace.RealPath(question.File); err != nil {
					return err
				}
			}
			if !answer.Supports(question) {
				return askCGC(cmd, graph, question, asJSON)
			}
			graph.Asked = time.Now()
			reply, err := answer.Asker{Root: graph.Root, Graph: graph}.Ask(cmd.Context(), question)
			if err != nil {
				return err
			} else if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(reply)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), reply)
			return err
		},
	}
	cmd.Flags().StringVarP(&question.File, "file", "f", "", "use the function or class defined in this `PATH`")
	cmd.Flags().IntVarP(&question.Depth, "depth", "d", 0, "how many calls deep to go (default: 3 for impact and reach, 6 for chain)")
	cmd.Flags().IntVarP(&question.Limit, "limit", "l", 0, "how many rows to list (default: 50)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// askCGC prints the answer of one of cgc's own tools.
func askCGC(cmd *cobra.Command, graph client.Client, question cgc.Question, asJSON bool) error {
	call, err := question.Call(graph.Root)
	if err != nil {
		return err
	}
	result, err := graph.Call(cmd.Context(), call)
	if err != nil {
		return err
	} else if result.Failed {
		return errors.New(result.Text)
	}
	text := result.Text
	if !asJSON {
		text = cgc.Outline(text, graph.Root, question.Limit)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), session.StripControls(text))
	if caveat := cgc.Caveat(result.Gate, text); caveat != "" {
		cmd.PrintErrln(caveat)
	}
	return err
}
