package cmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"agent-hud/feed"
	"agent-hud/hud"
	"agent-hud/internal/config"
	"agent-hud/session"
)

// sessionsFormat prints one list of sessions.
type sessionsFormat func(io.Writer, []session.Summary) error

func newSessionsCommand() *cobra.Command {
	var asJSON, asLine, follow bool
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List every live session, those that need you first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !follow {
				delayFirstCollection(sessionsHeapMiB)
			}
			format := printSessionsTable
			switch {
			case asLine && follow:
				format = printSessionsLine
			case asLine:
				_, err := fmt.Fprintln(cmd.OutOrStdout(), feed.Line())
				return err
			case asJSON && follow:
				format = printSessionsJSONLine
			case asJSON:
				return writeJSON(cmd.OutOrStdout(), feed.Sessions())
			}
			if follow {
				return followSessions(cmd.Context(), cmd.OutOrStdout(), format, !asLine && !asJSON)
			}
			return format(cmd.OutOrStdout(), feed.Sessions())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asLine, "line", false, "print a short line for a status bar, empty when no agent needs you")
	cmd.Flags().BoolVar(&follow, "follow", false, "print again at each change")
	cmd.MarkFlagsMutuallyExclusive("json", "line")
	return cmd
}

func printSessionsTable(w io.Writer, sessions []session.Summary) error {
	return hud.PrintSessions(w, sessions, hud.Options{Display: config.Load("").Display}, outputWidth(), time.Now())
}

func printSessionsLine(w io.Writer, sessions []session.Summary) error {
	_, err := fmt.Fprintln(w, session.Line(sessions))
	return err
}

func printSessionsJSONLine(w io.Writer, sessions []session.Summary) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(sessions)
}

// followSessions prints the list whenever it would read differently. If spaced, an empty line follows each.
func followSessions(ctx context.Context, w io.Writer, format sessionsFormat, spaced bool) error {
	ctx, stop := untilSignalled(ctx)
	defer stop()
	var last []byte
	for lists := feed.FollowSessions(ctx); ; {
		select {
		case <-ctx.Done():
			return nil
		case sessions := <-lists:
			var text bytes.Buffer
			if err := format(&text, sessions); err != nil {
				return err
			} else if bytes.Equal(text.Bytes(), last) {
				continue
			}
			last = text.Bytes()
			// It is printed anew, since the colours depend on the writer.
			if err := format(w, sessions); err != nil {
				return err
			} else if spaced {
				_, _ = fmt.Fprintln(w)
			}
		}
	}
}
