//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"agent-hud/e2e/rig"
	"agent-hud/guidance"
)

func TestNoCardWithoutCGC(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	r.Reports(rig.Fields{"graph.state": "unavailable"})

	delegate(r, claude, "look around")
	wantCards(t, r, 0, "delegate: look around", "look around")
	r.Reports(rig.Fields{"guidance.state": "withheld"})
}

// One test, because each index by the real cgc takes many seconds.
func TestExactlyOneCardOnceReady(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	addCGC(r)
	claude := r.Claude("--allowedTools", "Bash")
	hud := claude.Beside()

	t.Log("None before there is an index.")
	r.Reports(rig.Fields{"graph.state": "unindexed", "guidance.state": "withheld"})
	delegate(r, claude, "too early")
	wantCards(t, r, 0, "delegate: too early", "too early")
	session := claude.SessionID()
	nearlyFull, hesitant := r.Claude(), r.Claude()
	nearlyFull.Ask("some history", read(r, "shop.py"))
	nearlyFull.Begin("fill up", rig.Say("Full.").Using(rig.Usage{Input: 395_000}))
	nearlyFull.Shows("Full.")
	cardless := finishedSession(r, "before the index", 21_000)

	t.Log("One from the first ready turn on.")
	r.Run("agent-hud", "cgc", "index")
	r.Reports(rig.Fields{"graph.state": "clean", "guidance.state": "ready"}, "--session", session)
	claude.Ask("first ready turn", read(r, "shop.py"))
	claude.Ask("a later turn", rig.Bash("true"))
	delegate(r, claude, "a subagent")
	wantCards(t, r, 1, "first ready turn", "a later turn", "delegate: a subagent", "a subagent")
	hud.Shows("delivered")

	t.Log("One if the first ready prompt sets off a compaction, which keeps that prompt and its context.")
	nearlyFull.Ask("one too many")
	nearlyFull.Ask("past the brim")
	wantCards(t, r, 1, "one too many", "past the brim")

	t.Log("One if Esc takes the first ready prompt back, and its context with it.")
	hesitant.Begin("on second thoughts", rig.Say("Never seen.").After(r.Latch()))
	r.Eventually("the request", func() bool { return len(r.Model.RequestsFor("on second thoughts")) > 0 })
	hesitant.CancelPrompt("on second thoughts")
	hesitant.Ask("this instead")
	wantCards(t, r, 1, "on second thoughts", "this instead")

	t.Log("One if a rewind takes it back.")
	hesitant.Shows("13k/")
	hesitant.Rewind("this instead")
	hesitant.Lacks("13k/")
	hesitant.Ask("from the top")
	hesitant.Ask("and on")
	wantCards(t, r, 1, "from the top", "and on")
	for _, other := range []*rig.Claude{nearlyFull, hesitant} {
		otherHUD := other.Beside()
		r.Tmux("kill-pane", "-t", other.ID)
		otherHUD.Closes()
	}

	t.Log("One after a restart that resumes, although the card came with a prompt and not with the start.")
	claude.Exit()
	claude = claude.Claude("agent-hud run claude --allowedTools Bash --resume " + session)
	claude.Ask("after a restart")
	wantCards(t, r, 1, "after a restart")

	t.Log("One with no pane open, from here on.")
	hud.Shows("idle")
	hud.Press("q")
	hud.Closes()

	t.Log("One after each compaction.")
	claude.Compact()
	claude.Ask("after compaction")
	claude.Ask("and after that")
	wantCards(t, r, 1, "after compaction", "and after that")
	wantCardsAcrossAutoCompaction(t, r, rig.Turn, func() {
		claude.Begin("overflow", overflow()...)
	})
	wantCardsAcrossAutoCompaction(t, r, rig.Subagent, func() {
		r.Model.On("overflow a subagent", overflow()...)
		claude.Ask("delegate an overflow", rig.Delegate("overflow a subagent"))
	})
	r.Reports(rig.Fields{"session.phase": "idle", "session.compactions": 2})
	claude.Ask("after overflows")
	wantCards(t, r, 1, "after overflows")

	t.Log("One in a new session, a resumed one and a branch.")
	claude.Enter("/clear")
	claude.Ask("after clear")
	claude.Enter("/resume " + session)
	r.Reports(rig.Fields{"session.id": session})
	claude.Ask("after resume")
	claude.Enter("/branch")
	r.Eventually("the branch", func() bool { return claude.SessionID() != session })
	claude.Ask("in a branch")
	wantCards(t, r, 1, "after clear", "after resume", "in a branch")
	wantPanes(t, r, 1)
	claude.Exit()

	t.Log("One in the very first request of a headless start, and of a fork.")
	carded := finishedSession(r, "headless", 22_000)
	wantCards(t, r, 1, "headless")
	for prompt, parent := range map[string]string{"fork with a card": carded, "fork without": cardless, "fork of a long one": session} {
		headless(r, prompt, "agent-hud", "run", "claude", "--resume", parent, "--fork-session")
		wantCards(t, r, 1, prompt)
	}
}

// addCGC installs the real cgc and gives it something to index.
func addCGC(r *rig.Rig) {
	r.Timeout = 2 * time.Minute
	r.Link("cgc", rig.Source(".tools/cgc-locking/bin/cgc"))
	r.Write("shop.py", "def price():\n    return 1\n\n\ndef total():\n    return price()\n")
	r.Commit()
}

// finishedSession returns the id of a headless session. Real sessions differ in size, so each is given its own.
func finishedSession(r *rig.Rig, prompt string, tokens int) string {
	r.Model.On(prompt, rig.Say("Done.").Using(rig.Usage{Input: tokens}))
	r.Run("agent-hud", "run", "claude", "-p", prompt)
	return r.Model.RequestsFor(prompt)[0].Session
}

// delegate plays a turn that starts a subagent, to the answer to its notification.
func delegate(r *rig.Rig, claude *rig.Claude, task string) {
	prompt, launched := "delegate: "+task, r.Latch()
	r.Model.On(task, read(r, "README.md"), rig.Say("Seen.").After(launched))
	claude.Begin(prompt, rig.Delegate(task), rig.Say("Launched: "+task), rig.Say("Finished: "+task))
	claude.Shows("Launched: " + task)
	launched.Open()
	claude.Shows("Finished: " + task)
}

// overflow fills the context, with enough history before it for Claude Code to summarise.
func overflow() []rig.Reply {
	return []rig.Reply{rig.Bash("echo 1"), rig.Bash("echo 2"), rig.Bash("echo 3"), rig.Bash("echo 4").Using(rig.Usage{Input: 395_000})}
}

// wantCardsAcrossAutoCompaction goes by the log's order, because the summary replaces the prompt.
func wantCardsAcrossAutoCompaction(t *testing.T, r *rig.Rig, kind rig.Kind, start func()) {
	t.Helper()
	from := len(r.Model.Requests())
	start()
	var next rig.Request
	r.Eventually("a request after the automatic compaction", func() bool {
		compacted := false
		for _, next = range r.Model.Requests()[from:] {
			if compacted && next.Kind == kind {
				return true
			}
			compacted = compacted || next.Kind == rig.Summary
		}
		return false
	})
	if got := next.Count(card()); got != 1 {
		t.Errorf("after automatic compaction, %v holds %d cards", next, got)
	}
	r.Reports(rig.Fields{"session.phase": "idle"})
}

func wantCards(t *testing.T, r *rig.Rig, want int, prompts ...string) {
	t.Helper()
	for _, prompt := range prompts {
		wantEach(t, r, prompt, card(), want)
	}
}

func card() string { return strings.TrimSpace(guidance.Card) }
