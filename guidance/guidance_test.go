package guidance

import (
	"strings"
	"testing"

	"agent-hud/cgc"
)

func TestReadyMeansThatAnIndexExistsOrIsBeingMade(t *testing.T) {
	for state, want := range map[cgc.State]bool{
		"": false, cgc.Unknown: false, cgc.Unavailable: false, cgc.Unindexed: false, cgc.Busy: false, cgc.Corrupt: false,
		cgc.Indexing: true, cgc.Rebuilding: true, cgc.Syncing: true, cgc.Drift: true, cgc.Clean: true,
	} {
		if Ready(cgc.Gate{State: state}) != want {
			t.Errorf("Ready(%q) is not %v", state, want)
		}
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing", part)
		}
	}
}

func TestCardIsShortAndNamesItsVersions(t *testing.T) {
	if n := strings.Count(Card, "\n"); n > 10 || !strings.HasPrefix(Card, CardMark) {
		t.Errorf("the card has %d lines, and starts %.20q", n, Card)
	}
	contains(t, Card, "0.6.x")
}

func TestCardSendsRelationshipsToTheGraph(t *testing.T) {
	contains(t, Card, "who calls", "what it calls", "call chain", "impact", "dead code", "complexity",
		"ask the graph", "analyze_code_relationships", "agent-hud cgc analyze")
}

func TestCardPointsToTheSkill(t *testing.T) {
	contains(t, Card, "`"+SkillName+"` skill")
}

func TestCardLeavesExactStringsToSearchAndForbidsNothing(t *testing.T) {
	contains(t, Card, "exact string", "ordinary search and reading are the right tools")
	for _, ban := range []string{"never", "do not", "don't", "must", "avoid"} {
		if strings.Contains(strings.ToLower(Card), ban) {
			t.Errorf("the card says %q", ban)
		}
	}
}

func TestSkillCoversItsTopicsAndIsOpenToModelAndPerson(t *testing.T) {
	contains(t, Skill, "name: "+SkillName+"\n", "description: ",
		"## Tool choice by intent", "## Backend caveats", "## The path sandbox", "## Indexing basics")
	if strings.Contains(Skill, "disable-model-invocation") || strings.Contains(Skill, "user-invocable") {
		t.Error("the skill is hidden from someone")
	}
}
