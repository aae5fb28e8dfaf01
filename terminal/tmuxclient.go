package terminal

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-hud/internal/registry"
)

// This file tells whether anyone is at a tmux client. tmux flags each client as focused until its terminal reports
// otherwise, and asks for those reports only if focus-events is on when the client attaches.

// unaskedOption lists the pids of the clients that were attached when ReportFocus turned the reports on.
const unaskedOption = "@agent-hud-unasked"

type tmuxClient struct {
	// server is the pid of the server, and window and pane are what the client shows.
	server, window, pane string
	reportsFocus         bool
	// attended means that its terminal has the focus or, where that is not reported, that there was input just now.
	attended bool
}

func (t tmux) clients(ctx context.Context, pane registry.PaneID) (clients []tmuxClient) {
	const format = "#{pid} #{window_id} #{pane_id} #{client_pid} #{client_activity} #{focus-events} ,#{client_flags} #{" + unaskedOption + "}"
	out, _ := t.run(ctx, pane, "list-clients", "-F", format)
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		if len(words) < 7 {
			continue
		}
		pid, activity, option, flags, unasked := words[3], words[4], words[5], words[6], words[7:]
		c := tmuxClient{server: words[0], window: words[1], pane: words[2], reportsFocus: option == "1" && !slices.Contains(unasked, pid)}
		lastInput, _ := strconv.ParseInt(activity, 10, 64)
		c.attended = strings.Contains(flags, "focused") && (c.reportsFocus || time.Since(time.Unix(lastInput, 0)) < recentInput)
		clients = append(clients, c)
	}
	return clients
}

func (c tmuxClient) isAt(pane registry.PaneID) bool {
	return c.server == pane.Instance && c.pane == pane.Pane
}

func (t tmux) hasFocus(ctx context.Context, pane registry.PaneID) bool {
	return slices.ContainsFunc(t.clients(ctx, pane), func(c tmuxClient) bool { return c.isAt(pane) && c.attended })
}

// MayReturnUnnoticed reports whether the user could come back to the pane from another app without OnFocus running.
func (Tmux) MayReturnUnnoticed(ctx context.Context, pane registry.PaneID) bool {
	return slices.ContainsFunc(tmux{}.clients(ctx, pane), func(c tmuxClient) bool { return c.isAt(pane) && !c.reportsFocus })
}

// FocusEventsOff reports whether the server is known to ask no terminal for its focus.
func (s Tmux) FocusEventsOff(ctx context.Context) bool {
	value, _ := s.run(ctx, "show", "-sv", "focus-events")
	return value == "off"
}

// ReportFocus has the terminals of clients that attach from now on tell when they gain and lose the focus.
func (s Tmux) ReportFocus(ctx context.Context) error {
	if !s.FocusEventsOff(ctx) {
		return nil
	}
	attached, _ := s.run(ctx, "list-clients", "-F", "#{client_pid}") // It fails while there is no session.
	return s.runAll(ctx,
		[]string{"set", "-g", unaskedOption, strings.Join(strings.Fields(attached), " ")},
		[]string{"set", "-s", "focus-events", "on"})
}
