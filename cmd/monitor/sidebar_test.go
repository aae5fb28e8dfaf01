package monitor

import (
	"slices"
	"strings"
	"testing"

	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal/terminaltest"
)

func TestTheSidebarIsToldOnlyWhatChangedAndIsCleared(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	calls := make(chan string, 16)
	terminaltest.NewModel(t, nil).Tool("herdr", func(call terminaltest.Call) (string, error) {
		_, _, _, err := terminaltest.Parse(call.Args, "pane report-metadata ID --source= --token= --clear-token= --ttl-ms=")
		calls <- strings.TrimPrefix(strings.Join(call.Args, " "), "pane report-metadata p1 --source agent-hud --ttl-ms 600000 ")
		return "", err
	})
	if err := registry.Register(registry.Record{ID: "a", Attended: true, Terminal: registry.PaneID{Kind: "herdr", Pane: "p1"}}); err != nil {
		t.Fatal(err)
	}
	var bars sidebars
	s := session.Summary{ID: "a", Phase: session.Idle, Context: session.Context{Percent: new(71.0)}}
	bars.see(t.Context(), []session.Summary{s, {ID: "elsewhere"}})
	bars.see(t.Context(), []session.Summary{s})
	s.Cost.USD = new(1.5)
	bars.see(t.Context(), []session.Summary{s})
	bars.resend(t.Context())
	bars.see(t.Context(), nil)
	close(calls)
	var got []string
	for call := range calls {
		got = append(got, call)
	}
	const both = "--token cost=~$1.50 --token ctx=71%"
	if want := []string{"--clear-token cost --token ctx=71%", both, both, "--clear-token cost --clear-token ctx"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
