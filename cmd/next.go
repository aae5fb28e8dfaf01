package cmd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"agent-hud/cmd/monitor"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/terminal"
)

func newNextCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "next",
		Short: "Go to the agent that most needs you",
		Long:  "Go to the agent that most needs you. Run it again to go to the next one. Exits 1 if no agent needs you.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var failure error
			for _, s := range visitOrder(monitor.Queue(), registry.Seen) {
				err := jump(cmd.Context(), s.ID)
				if err == nil {
					return nil
				}
				failure = cmp.Or(failure, err) // One that is out of reach must not bar the way to the rest.
			}
			return cmp.Or(failure, errors.New("no agent needs you"))
		},
	}
}

// visitOrder lists those that need the person. A visit does not end a wait, so an agent that has been visited during
// its wait goes to the back, and repeated calls make the round.
func visitOrder(sessions []session.Summary, seen func(id string) time.Time) []session.Summary {
	sessions = slices.DeleteFunc(sessions, func(s session.Summary) bool { return s.Attention == "" })
	visited := map[string]time.Time{}
	for _, s := range sessions {
		if at := seen(s.ID); s.Attention == session.AttentionWaiting && at.After(s.Since) {
			visited[s.ID] = at
		}
	}
	slices.SortStableFunc(sessions, func(a, b session.Summary) int { return visited[a.ID].Compare(visited[b.ID]) })
	return sessions
}

// jump moves the focus to a session's agent, and marks the session as seen.
func jump(ctx context.Context, id string) error {
	rec, err := registry.Load(id)
	if err != nil {
		return err
	}
	if err := terminal.Focus(ctx, rec.Terminal); err != nil {
		return err
	}
	return registry.MarkSeen(id, time.Now())
}
