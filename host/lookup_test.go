package host

import (
	"testing"

	"agent-hud/session"
)

func TestLookupKind(t *testing.T) {
	for call, want := range map[[2]string]session.Lookup{
		{"mcp__any__find_code", ""}:                     session.GraphQuery,
		{"mcp__any__list_graphs", ""}:                   "",
		{"Grep", ""}:                                    session.TextSearch,
		{"Bash", "cd src && /usr/bin/rg -n total"}:      session.TextSearch,
		{"Bash", "git grep total | head"}:               session.TextSearch,
		{"Bash", "go test ./... | grep FAIL"}:           "",
		{"Bash", "agent-hud cgc analyze callers total"}: session.GraphQuery,
		{"Bash", "agent-hud cgc status"}:                "",
	} {
		if got := LookupKind(call[0], call[1]); got != want {
			t.Errorf("%q: got %q", call, got)
		}
	}
}
