package cgc

import "testing"

func TestEvidenceGivesTheGate(t *testing.T) {
	verified, two := Index{Status: Verified, Revision: "r"}, []FileDrift{{"a.py", Added}, {"b.py", Deleted}}
	for _, c := range []struct {
		evidence Evidence
		want     wording
	}{
		{Evidence{}, wording{Unknown, "", ""}},
		{Evidence{Locked: true}, wording{Busy, "An agent's cgc server has the graph", "use its tools, or end that agent"}},
		{Evidence{Index: verified}, wording{Clean, "", ""}},
		{Evidence{Index: verified, Run: Syncing, Fault: Fault{Cause: ErrFailed}}, wording{Syncing, "", ""}},
		{Evidence{Index: verified, Fault: Fault{Cause: ErrFailed}}, wording{Unknown, "cgc failed", "agent-hud cgc status"}},
		{Evidence{Index: verified, DatabaseMissing: true}, wording{Unindexed, "This project is not indexed", "agent-hud cgc index"}},
		{Evidence{Index: Index{Status: Absent, OnlyMain: true}, Locked: true}, wording{Unindexed, "The index belongs to the main checkout", "index once the agent has ended"}},
		{Evidence{Index: Index{Status: Incomplete}}, wording{Drift, "Indexing did not finish", "agent-hud cgc sync"}},
		{Evidence{Index: Index{Status: Unverified}, Locked: true}, wording{Drift, "Graph is unverified", "sync once the agent has ended"}},
		{Evidence{Index: verified, Drift: two[:1]}, wording{Drift, "Graph is 1 file behind", "agent-hud cgc sync"}},
		{Evidence{Index: verified, Drift: two, SyncDue: true}, wording{Drift, "Graph is 2 files behind", ""}},
	} {
		if g := c.evidence.Gate(); (wording{g.State, g.Cause, g.Next}) != c.want || g.AutoSync != c.evidence.SyncDue {
			t.Errorf("%+v gave %+v", c.evidence, g)
		}
	}
}
