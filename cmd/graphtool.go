package cmd

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"agent-hud/cgc/tools"
	"agent-hud/host"
)

func newGraphToolCommand() *cobra.Command {
	return &cobra.Command{
		Use:    host.GraphToolCommand,
		Short:  "List or call the graph's tools for a hook",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var request host.GraphToolRequest
			if err := json.NewDecoder(cmd.InOrStdin()).Decode(&request); err != nil {
				return err
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(serveGraphTool(cmd.Context(), request))
		},
	}
}

func serveGraphTool(ctx context.Context, request host.GraphToolRequest) (reply host.GraphToolReply) {
	set := tools.For(request.Agent, request.Dir)
	if request.Call == nil {
		return host.GraphToolReply{Tools: set.Builtin()}
	}
	if request.CanAsk {
		set.Confirm = func(_ context.Context, question string) bool {
			if question != request.Agreed {
				reply.Question = question
			}
			return reply.Question == ""
		}
	}
	answer := set.Call(ctx, *request.Call)
	reply.Text, reply.Failed = answer.Text, answer.Failed
	return reply
}
