package monitor

import (
	"testing"

	"agent-hud/session"
)

func TestTheLineNamesAsManyAsFit(t *testing.T) {
	sessions := []session.Summary{
		{ID: "a", Attention: session.AttentionDone, Cwd: "/src/docs"},
		{ID: "b", Attention: session.AttentionWaiting, Name: "Publish 1.4"},
		{ID: "c", Attention: session.AttentionWaiting, Name: "注文の合計を直してください"},
		{ID: "d", Name: "Seen"},
	}
	for cells, want := range map[int]string{
		90: "2 waiting (Publish 1.4, 注文の合計を直…), 1 done (docs)",
		48: "2 waiting (Publish 1.4, 注文の合計を直…), 1 done",
		47: "2 waiting (Publish 1.4, …), 1 done",
		20: "2 waiting, 1 done",
		12: "3 need you",
	} {
		if got := lineWithin(sessions, cells); got != want {
			t.Errorf("in %d cells: %q, want %q", cells, got, want)
		}
	}
	if got := lineWithin(sessions[3:], 90); got != "" {
		t.Errorf("with nobody in need: %q", got)
	}
}
