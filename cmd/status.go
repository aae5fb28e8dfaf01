package cmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/hud"
	"agent-hud/internal/config"
)

const largestFrame = 1000

func newStatusCommand() *cobra.Command {
	var (
		sessionID     string
		asJSON        bool
		width, height int
	)
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Print the pane once, or its data as JSON",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if min(width, height) < 0 || max(width, height) > largestFrame {
				return errors.New("--width and --height take a number from 0 to 1000")
			}
			delayFirstCollection(sessionsHeapMiB)
			picker, err := pick(cmd.Context(), sessionID, feed.Latest)
			if err != nil {
				return err
			}
			snap, err := feed.Once(cmd.Context(), picker)
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), snap)
			}
			opts := hud.Options{Display: config.Load(picker.Root).Display}
			return hud.Print(cmd.OutOrStdout(), snap, opts, cmp.Or(width, outputWidth()), height, time.Now())
		},
	}
	cmd.Flags().StringVar(&sessionID, "session", "", "show the session with this `ID` or name, live or past (default: the latest in this directory)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().IntVar(&width, "width", 0, "columns to fill (default: the terminal's, else 80)")
	cmd.Flags().IntVar(&height, "height", 0, "rows to fit in (default: as many as it takes)")
	return cmd
}

func outputWidth() int {
	width, _, _ := term.GetSize(os.Stdout.Fd())
	return cmp.Or(width, 80)
}

func writeJSON(w io.Writer, value any) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(value)
}
