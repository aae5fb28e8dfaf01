package cmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"agent-hud/cmd/demo"
	"agent-hud/feed"
	"agent-hud/hud"
	"agent-hud/internal/config"
)

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Show the pane on a scripted session, with no agent needed",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !hasScreen() {
				return errors.New("the demo needs a terminal")
			}
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			opts := hud.Options{Display: config.Load("").Display, Demo: true, Control: control{}}
			return demo.Play(ctx, func(ctx context.Context, snapshots <-chan feed.Snapshot) error {
				_, err := hud.Run(ctx, snapshots, opts)
				return err
			})
		},
	}
}
