//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/guidance"
)

func otherExtension() string { return rig.Source("e2e/testdata/pi/neighbour.ts") }

func onEachPi(t *testing.T, newRig func(testing.TB) *rig.Rig, test func(t *testing.T, r *rig.Rig, hasMCP bool)) {
	t.Parallel()
	for i, version := range rig.PiVersions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.AddPi(version)
			test(t, r, i == 0)
		})
	}
}

func withCGC(t testing.TB) *rig.Rig { return graphRig(t, "locking") }

// wantPiStats waits until our figures, with what a fork inherited, are pi's own.
func wantPiStats(r *rig.Rig, pi *rig.RPC) {
	stats := pi.Do("get_session_stats", nil)
	r.Eventually("our figures to be "+stats.Raw, func() bool {
		ours := r.Status("--session", stats.Get("sessionId").Str).Get("session")
		with := func(path string) float64 { return ours.Get(path).Num + ours.Get("inherited."+path).Num }
		for our, their := range map[string]string{"input": "input", "output": "output", "cache_read": "cacheRead", "cache_write": "cacheWrite"} {
			if with("usage."+our) != stats.Get("tokens."+their).Num {
				return false
			}
		}
		return math.Abs(with("cost.usd")-stats.Get("cost").Num) < 1e-8 && ours.Get("cost.source").Str == "reported"
	})
}

func askForCallers(hasMCP bool) rig.Reply {
	if hasMCP {
		return rig.Call("mcp__cgc__analyze_code_relationships", rig.Input{"query_type": "find_callers", "target": "total"})
	}
	return rig.PiShell("agent-hud cgc analyze callers total")
}

func commandNames(pi *rig.RPC) (names []string) {
	for _, name := range pi.Do("get_commands", nil).Get("commands.#.name").Array() {
		names = append(names, name.Str)
	}
	return names
}

func TestPiHoldsOneCardThroughEveryReplacement(t *testing.T) {
	onEachPi(t, withCGC, func(t *testing.T, r *rig.Rig, hasMCP bool) {
		// The neighbour comes both before and after us, and we are both installed and run.
		r.Run("agent-hud", "install", "pi")
		r.Write(r.PiFile("extensions/a.ts"), `export default (pi) => pi.on("before_agent_start", (e) => ({systemPrompt: e.systemPrompt + "!"}))`)
		r.Write(r.PiFile("extensions/z.ts"), r.Read(otherExtension()))
		pi := r.PiRPC("agent-hud", "run", "pi")
		pi.Await(0, "statusText", "graph unindexed")
		pi.Ask("too early", rig.PiShell("true"))
		wantCards(t, r, 0, "too early")

		t.Log("The model may ask for an index, and the person agrees.")
		pi.Ask("index it", rig.Call("add_code_to_graph", rig.Input{}))
		pi.Await(0, "statusText", "graph clean")
		first := pi.Do("get_state", nil).Get("sessionFile").Str

		var system string
		live := func(prompt string, freshSession bool) {
			t.Helper()
			pi.Ask(prompt, askForCallers(hasMCP), rig.Call("cgc_context", rig.Input{}))
			wantCards(t, r, 1, prompt)
			for _, request := range r.Model.RequestsFor(prompt) {
				if got := request.Body.Get("system").Raw; system != "" && got != system {
					t.Errorf("the system prompt changed at %q:\n%s\n%s", prompt, system, got)
				}
				system = request.Body.Get("system").Raw
			}
			last := r.Model.RequestsFor(prompt)[2]
			wantText(t, last.Body.Get("messages|@reverse|2").Raw, "checkout")
			wantText(t, last.Body.Get("messages|@reverse|0").Raw, "Mode")
			if got := last.Count("The code graph covers"); freshSession && got != 1 {
				t.Errorf("%d coverage notes at %q", got, prompt)
			}
			from := len(pi.Lines())
			pi.Do("prompt", rig.Input{"message": "/cgc"})
			pi.Await(from, "message", "files: 2")
			if names := commandNames(pi); !slices.Contains(names, "cgc") || !slices.Contains(names, "skill:cgc-routing") {
				t.Errorf("commands = %v", names)
			}
			wantPiStats(r, pi)
		}
		live("ready", true)
		r.Reports(rig.Fields{
			"session.host": "pi", "session.prompts": 3, "session.tools.graph_queries": 1, "session.context.window": 200_000,
			"guidance.state": "delivered", "graph_server.kind": map[bool]string{true: "shared", false: "none"}[hasMCP],
		})
		pi.Do("new_session", nil)
		live("after new", true)
		pi.Do("switch_session", rig.Input{"sessionPath": first})
		live("after resume", true)
		pi.Do("fork", rig.Input{"entryId": pi.Do("get_fork_messages", nil).Get("messages.1.entryId").Str})
		live("after fork", true)
		r.Reports(rig.Fields{"session.prompts": 1, "session.inherited.usage.output": 100})
		pi.Do("prompt", rig.Input{"message": "/again"})
		live("after reload", true)
		pi.Do("compact", nil)
		r.Reports(rig.Fields{"session.compactions": 1, "session.context.tokens": nil})
		live("after compaction", false)

		t.Log("Also in a run that an extension starts.")
		wake := func(text string) {
			t.Helper()
			r.Model.On(text, rig.PiShell("true"), rig.Say("Awake."))
			from := len(pi.Lines())
			pi.Do("prompt", rig.Input{"message": "/wake " + text})
			pi.Await(from, "type", "agent_settled")
			wantCards(t, r, 1, text)
		}
		wake("woken")
		pi.Do("new_session", nil)
		wake("woken when new")
		pi.Do("switch_session", rig.Input{"sessionPath": first})
		wake("woken when resumed")

		pi.Quit()
		awaitNoGraphProcess(r)
		for _, line := range pi.Lines() {
			if line.Get("type").Str == "extension_error" {
				t.Error(line)
			}
		}
	})
}

func TestPiIsSteeredOnceASessionAndTheSkillCanBeTurnedOff(t *testing.T) {
	onEachPi(t, withCGC, func(t *testing.T, r *rig.Rig, hasMCP bool) {
		r.Setenv("CGC_FRESHNESS_AUTO_SYNC", "0")
		r.Setenv("CGC_LIFECYCLE_SYNC_ON_START", "0")
		r.Run("agent-hud", "cgc", "index")
		r.Run("agent-hud", "install", "pi")
		r.Model.On("at once", rig.Say("Done."))
		r.Run("pi", "-p", "at once")
		wantCards(t, r, 1, "at once")

		pi := r.PiRPC("pi", "--no-session")
		pi.Ask("edit", rig.PiShell(addRefund))
		pi.Await(0, "statusText", "graph drift")
		pi.Ask("next")
		pi.Ask("/skill:cgc-routing")
		last := r.Model.Requests()[len(r.Model.Requests())-1]
		if steers, skills := last.Count(`is behind on "cart.py"`), last.Count("Tool choice by intent"); steers != 1 || skills != 1 {
			t.Errorf("%d steers and %d skills", steers, skills)
		}
		wantPiStats(r, pi)
		r.Reports(rig.Fields{"session.prompt": "/skill:cgc-routing"})

		t.Log("The next session is steered too, and its answers carry the caveat.")
		pi.Do("new_session", nil)
		r.Run("agent-hud", "cgc", "analyze", "dead-code") // This waits for the server. A cold one leaves callers to the search.
		pi.Ask("anew", askForCallers(hasMCP))
		last = r.Model.RequestsFor("anew")[1]
		if steers, caveats := last.Count(`is behind on "cart.py"`), last.Count("changed since indexing"); steers != 1 || caveats != 1 {
			t.Errorf("%d steers and %d caveats", steers, caveats)
		}

		r.Setenv("CGC_GUIDANCE_ROUTING_SKILL", "0")
		if names := commandNames(r.PiRPC("pi")); slices.Contains(names, "skill:"+guidance.SkillName) {
			t.Errorf("commands = %v", names)
		}
	})
}

func TestPiTellsThePersonOfTheGraphOnceASession(t *testing.T) {
	onEachPi(t, withCGC, func(t *testing.T, r *rig.Rig, _ bool) {
		const notice = "This project is not indexed"
		pi := r.Terminal().Pi("agent-hud run pi")
		pi.Shows(notice, "graph unindexed")
		pi.Ask("first")
		if got := strings.Count(pi.Screen(), notice); got != 1 {
			t.Errorf("%d notices", got)
		}
		pi.Enter("/new")
		pi.Lacks("first")
		pi.Shows(notice, "graph unindexed")
	})
}

func TestPiPaneFollowsEveryReplacement(t *testing.T) {
	onEachPi(t, rig.New, func(t *testing.T, r *rig.Rig, _ bool) {
		pi := r.Terminal().Pi("agent-hud run pi -e " + otherExtension())
		hud := pi.Beside()
		pid := hud.PID()
		hud.Shows("idle", "Mock 1")
		pi.Ask("first", rig.Call("write", rig.Input{"path": "notes.md", "content": "a\nb\n"}),
			rig.Call("edit", rig.Input{"path": "notes.md", "edits": []rig.Input{{"oldText": "a", "newText": "c"}}}), rig.PiShell("false"))
		hud.Shows("idle", "this turn", "+ notes.md", "+2", "1 failed", "13k/200k", " $0.03")
		wantCards(t, r, 0, "first")

		pi.Enter("/question")
		hud.Shows("needs you", "Deploy now?")
		pi.Press("Escape")
		hud.Shows("idle")

		r.Model.On("slow", rig.PiShell(r.Latch().Command()))
		pi.Enter("slow")
		hud.Shows("working", "▸ bash")
		pi.Press("Escape")
		hud.Shows("idle", "interrupted", "1 failed")

		pi.Enter("/new")
		hud.Lacks("1 failed")
		pi.Enter("/resume")
		pi.Shows("first")
		pi.Press("Enter")
		hud.Shows("4 calls, 1 failed")
		pi.Enter("/fork")
		pi.Shows("Fork")
		pi.Press("Enter")
		hud.Lacks("4 calls")
		pi.Shows("Forked to new session")
		pi.Press("C-u") // It puts the prompt back into the box.
		pi.Ask("forked", rig.PiShell("echo in the fork"))
		pi.Enter("/reload")
		pi.Shows("Reloaded")
		pi.Ask("reloaded", rig.PiShell("echo once more"))
		hud.Shows("idle", "in the fork", "once more")

		r.Kill(pi.PID())
		hud.Shows("ended")
		if hud.PID() != pid || len(r.Panes()) != 2 {
			t.Error("the pane was replaced")
		}
		r.Eventually("the hook to end", func() bool {
			return !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool { return slices.Contains(p.Args, "hook") })
		})
	})
}

func TestPiGoesOnWhateverFails(t *testing.T) {
	onEachPi(t, rig.New, func(t *testing.T, r *rig.Rig, _ bool) {
		r.Run("agent-hud", "install", "pi")
		finishes := func(prompt string, args ...string) []gjson.Result {
			t.Helper()
			pi := r.PiRPC("pi", args...)
			pi.Ask(prompt, rig.PiShell("echo fine"))
			wantText(t, r.Model.RequestsFor(prompt)[1].Body.Get("messages|@reverse|0").Raw, "fine")
			pi.Do("new_session", nil)
			pi.Ask(prompt+" again", rig.PiShell("true"))
			if strings.HasPrefix(prompt, "refused") {
				r.Reports(rig.Fields{"session.prompts": 1, "session.tools.calls.bash": 1, "guidance.state": "failed", "warnings.#": 1})
			}
			pi.Quit()
			return pi.Lines()
		}
		r.Setenv("OURS", r.PiFile("extensions/agent-hud/index.ts"))
		r.Setenv("REFUSE", "before_agent_start,registerCommand")
		finishes("refused", "-ne", "-e", rig.Source("e2e/testdata/pi/hostile.ts"))
		wantText(t, r.Read(filepath.Join(r.State, "errors.log")), "before_agent_start: Error: refused", "/cgc: Error: refused")

		kept := filepath.Join(r.State, "bin/agent-hud-hook")
		for name, script := range map[string]string{"deleted": "", "hanging": "exec sleep 600", "babbling": "echo '{'; echo null; cat"} {
			r.Run("rm", "-f", kept)
			if script != "" {
				r.Write(kept, "#!/bin/sh\n"+script+"\n")
				r.Run("chmod", "+x", kept)
			}
			lackText(t, fmt.Sprint(finishes(name)), "extension_error")
		}
		r.Eventually("no child to be left", func() bool { return len(r.Processes()) == 0 })
	})
}

func TestPiWriteCountsOnlyTheLinesThatChange(t *testing.T) {
	onEachPi(t, rig.New, func(_ *testing.T, r *rig.Rig, _ bool) {
		r.Run("agent-hud", "install", "pi")
		r.Write("notes.md", "a\nb\nc\nd\n")
		pi := r.PiRPC("pi")
		pi.Ask("rewrite it", rig.Call("write", rig.Input{"path": "notes.md", "content": "a\nx\nd\n"}))
		r.Reports(rig.Fields{"session.files.0.added": 1, "session.files.0.removed": 2})
		pi.Quit()
	})
}
