//go:build e2e

package e2e

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-hud/e2e/rig"
)

// client is the protocol's own client, connected to `agent-hud mcp`.
type client struct {
	*mcp.ClientSession
	t   testing.TB
	cmd *exec.Cmd
}

// connect starts a client in the workspace. Its person gives this answer to any question, if there is one.
func connect(t testing.TB, r *rig.Rig, answer ...string) client {
	t.Helper()
	options := &mcp.ClientOptions{}
	if len(answer) > 0 {
		options.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: answer[0]}, nil
		}
	}
	cmd := r.Command("agent-hud", "mcp")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return client{session, t, cmd}
}

// call gives a tool's answer with any added line, and starts that of a failure with "failed".
func (c client) call(tool string, arguments rig.Input) string {
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "broke: " + err.Error()
	}
	var texts []string
	if result.IsError {
		texts = append(texts, "failed")
	}
	for _, content := range result.Content {
		texts = append(texts, content.(*mcp.TextContent).Text)
	}
	return strings.Join(texts, "\n")
}

func (c client) callers(function string) string {
	return c.call("analyze_code_relationships", rig.Input{"query_type": "find_callers", "target": function})
}

// index creates the graph with the agent's tool. That waits only so long, and a new Neo4j is slower.
func (c client) index(r *rig.Rig) {
	c.t.Helper()
	got := c.call("add_code_to_graph", nil)
	if strings.Contains(got, "goes on in the background") {
		got = r.Run("agent-hud", "cgc", "sync")
	}
	wantText(c.t, got, "clean")
}

func lackText(t testing.TB, got string, unwanted ...string) {
	t.Helper()
	for _, text := range unwanted {
		if strings.Contains(got, text) {
			t.Errorf("%q in:\n%s", text, got)
		}
	}
}

func onEachBackend(t *testing.T, test func(*testing.T, *rig.Rig)) {
	t.Parallel()
	for _, kind := range backends() {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, graphRig(t, kind))
		})
	}
}

func TestTwoClientsShareAGraphThatKeepsItselfFresh(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *rig.Rig) {
		r.Run("agent-hud", "cgc", "index")
		r.Commit()
		one, two := connect(t, r), connect(t, r)
		both := func(function string, wants, unwanted []string) {
			var queries sync.WaitGroup
			for _, c := range []client{one, two} {
				queries.Go(func() {
					got := c.callers(function)
					wantText(t, got, wants...)
					lackText(t, got, append(unwanted, "since indexing", "Note: The code graph")...)
				})
			}
			queries.Wait()
		}
		both("total", []string{"checkout"}, nil)

		states := r.GateStates()
		for _, step := range []struct {
			command, function string
			wants, unwanted   []string
		}{
			{`git checkout -q -b work && printf 'def tax(n):\n    return n\n' >> prices.py &&
			  printf 'from prices import tax\ndef invoice():\n    return tax(1)\n' > bill.py`, "tax", []string{"invoice", "bill.py"}, nil},
			{"mv bill.py billing.py", "tax", []string{"invoice", "billing.py"}, []string{"bill.py"}},
			{"rm cart.py && git add -A && git commit -qm More", "total", []string{"callers: 0"}, []string{"checkout"}},
			{"git checkout -q main", "total", []string{"checkout"}, nil},
		} {
			r.Run("sh", "-c", step.command)
			states.WaitFor("drift", "syncing", "clean")
			both(step.function, step.wants, step.unwanted)
		}
		both("tax", []string{"No definition of tax"}, nil)

		t.Log("A query right after an edit has that edit, whatever the other client is doing.")
		r.Run("sh", "-c", addRefund)
		r.Kill(one.cmd.Process.Pid)
		wantText(t, two.callers("total"), "refund")
		wantText(t, r.Run("agent-hud", "cgc", "analyze", "callers", "total"), "refund", "cart.py")

		t.Log("The last to leave takes the server along.")
		three := connect(t, r)
		_ = two.Close()
		wantText(t, three.callers("total"), "refund")
		r.Kill(three.cmd.Process.Pid)
		awaitNoGraphProcess(r)
		wantText(t, r.Run("cgc", "query", "MATCH (f:Function) RETURN f.name"), "refund")
		wantText(t, r.Run("agent-hud", "cgc", "status"), "clean")
	})
}

func TestNoAnswerIsEmptyOrStaleInSilence(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *rig.Rig) {
		r.Setenv("CGC_FRESHNESS_AUTO_SYNC", "0")
		r.Setenv("CGC_LIFECYCLE_SYNC_ON_START", "0")
		c := connect(t, r, "accept")
		wantText(t, c.callers("total"), "failed", "not indexed")
		c.index(r)

		r.Run("sh", "-c", addRefund)
		wantText(t, c.callers("total"), `Note: This answer cites files that changed since indexing: "cart.py"`)
		wantText(t, c.callers("nothing"), `Note: This answer may lack changes made since indexing to "cart.py"`)

		for _, command := range []string{"sync", "rebuild"} {
			done := make(chan error)
			go func() {
				_, err := r.Try("agent-hud", "cgc", command, "--yes")
				done <- err
			}()
			for running := true; running; {
				select {
				case err := <-done:
					if running = false; err != nil {
						t.Fatal(err)
					}
				default:
				}
				if got := c.callers("total"); !strings.Contains(got, "Note:") || !running {
					wantText(t, got, "checkout", "refund")
				}
			}
		}
	})
}

func TestCGCReadsHistoryWithoutRunningTheRepositorysPrograms(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "locking")
	r.Script("spy", `touch "$HOME/ran"`)
	r.Run("sh", "-ec", `git config log.showSignature true; git config gpg.program spy
		git update-ref HEAD $(git cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN PGP SIGNATURE-----' | git hash-object -t commit -w --stdin)
		git log; rm "$HOME/ran"`)
	r.Run("agent-hud", "cgc", "index")
	wantText(t, connect(t, r).call("analyze_architectural_evolution", nil), strings.TrimSpace(r.Run("git", "rev-parse", "--short", "HEAD")))
	lackText(t, r.Run("ls", r.Home), "ran\n")
}

func TestSharingWidensNothing(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "locking")
	r.Write(filepath.Join(r.Home, ".codegraphcontext/.env"), "ALLOW_DB_DELETION=true\n")
	shop, blog := r.Workspace, r.Workspace+"-blog"
	r.Run("agent-hud", "cgc", "index")
	r.Run("ln", "-s", blog, "out")
	agrees, refuses, mute := connect(t, r, "accept"), connect(t, r, "decline"), connect(t, r)
	r.Workspace = blog
	r.Write("posts.py", "def total():\n    pass\n\ndef publish():\n    total()\n")
	neighbour := connect(t, r, "accept")
	wantText(t, neighbour.call("add_code_to_graph", nil), "clean")

	listed, err := mute.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"find_code": true, "cgc_doctor": true, "switch_context": false, "agent_hud_refresh": false} {
		if slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == name }) != want {
			t.Errorf("%s is listed: %t", name, !want)
		}
	}
	lackText(t, mute.callers("total"), "publish")
	for _, c := range []struct {
		client
		tool      string
		arguments rig.Input
		want      string
	}{
		{agrees, "find_dead_code", rig.Input{"repo_path": blog}, "outside the allowed roots"},
		{agrees, "find_dead_code", rig.Input{"path": "out"}, "outside the allowed roots"},
		{agrees, "delete_repository", rig.Input{"repo_path": blog}, "outside the allowed roots"},
		{agrees, "cgc_bundle_export", rig.Input{"output_path": "../shop.cgc"}, "outside the allowed roots"},
		{agrees, "load_bundle", rig.Input{"bundle_name": "x.cgc", "clear_existing": true}, "not offered"},
		{agrees, "switch_context", rig.Input{"context_path": "."}, "not offered"},
		{agrees, "agent_hud_refresh", rig.Input{"root": blog}, "not offered"},
		{agrees, "unwatch_directory", rig.Input{"repo_path": "."}, "no need"},
		{agrees, "cgc_context", rig.Input{"action": "create", "name": "../x"}, "letters, digits"},
		{agrees, "execute_cypher_query", rig.Input{"cypher_query": "BEGIN TRANSACTION"}, "one statement"},
		{agrees, "execute_cypher_query", rig.Input{"cypher_query": "RETURN 1; EXPORT DATABASE '" + blog + "/x'"}, "one statement"},
		{agrees, "find_dead_code", rig.Input{"repo_path": ".git"}, "not in the graph"},
		{refuses, "delete_repository", rig.Input{"repo_path": "."}, "did not agree"},
		{mute, "generate_report", nil, "agent-hud cgc report"},
	} {
		wantText(t, c.call(c.tool, c.arguments), "failed", c.want)
	}

	t.Log("What the person agrees to is done, and the other project keeps its graph.")
	wantText(t, mute.call("cgc_doctor", nil), "clean", "Default database")
	wantText(t, agrees.call("cgc_context", rig.Input{"action": "create", "name": "spare"}), "Created context")
	lackText(t, agrees.call("generate_report", nil), "failed")
	wantText(t, r.Read(filepath.Join(shop, "CGC_REPORT.md")), "checkout")
	lackText(t, agrees.call("cgc_bundle_export", rig.Input{"output_path": "shop"}), "failed")
	lackText(t, agrees.call("delete_repository", rig.Input{"repo_path": "."}), "failed")
	wantText(t, mute.callers("total"), "failed", "not indexed")
	lackText(t, agrees.call("load_bundle", rig.Input{"bundle_name": "shop.cgc"}), "failed")
	wantText(t, neighbour.callers("total"), "publish")
}

func TestEachQuestionIsAnsweredRightly(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *rig.Rig) {
		r.Write("main.py", "from cart import checkout\nRATE = 2\nclass Base:\n    def run(self): pass\n"+
			"class Job(Base):\n    def run(self): pass\ndef start():\n    checkout([])\n    tax()\n")
		r.Write("sub/taxes.py", "def tax(): pass\n")
		r.Run("git", "init", "-q", "sub")
		c := connect(t, r, "accept")
		c.index(r)
		for question, want := range map[string]string{
			"callers total": "checkout", "calls checkout --file cart.py": "total", "impact total": "start",
			"chain start total":    "main.py:8 start → checkout resolved\ncart.py:4 checkout → total resolved",
			"chain start checkout": "chain: 1\nmain.py:8 start → checkout", "deps cart": "main.py", "tree Base": "Job",
			"overrides Base.run": "overrides: 1\nmain.py:6 Job.run resolved", "reach start": "cart.py:4 checkout → total (prices.py:1)", "variable RATE": "main.py", "complexity": "checkout", "complexity total": "prices.py", "dead-code": "start",
		} {
			wantText(t, r.Run("agent-hud", append([]string{"cgc", "analyze"}, strings.Fields(question)...)...), want)
		}

		t.Log("An index of a repository inside this one takes away our calls into it, and that is noticed.")
		r.Run("sh", "-c", "cd sub && agent-hud cgc index")
		if got := c.callers("tax"); !strings.Contains(got, "Note:") {
			wantText(t, got, "start")
		}
	})
}

func TestABrokenCGCCostsOnlyTheGraph(t *testing.T) {
	t.Parallel()
	const version = `[ "$1" = --version ] && exec echo CodeGraphContext 0.6.13; `
	for script, want := range map[string][2]string{
		"":                                   {"unavailable", "cgc is not installed"},
		"exit 3":                             {"unavailable", "cgc does not start"},
		version + "kill -SEGV $$":            {"unknown", "cgc failed"},
		version + "exec cat 3>&1 >/dev/null": {"unknown", "did not answer in time"},
		version + "seq 99999":                {"unknown", "not understood"},
	} {
		t.Run(want[1], func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Setenv("CGC_TIMEOUT_MS", "1000")
			if script != "" {
				r.Script("cgc", script)
			}
			c := connect(t, r)
			if _, err := c.ListTools(t.Context(), nil); err != nil {
				t.Error(err)
			}
			wantText(t, c.callers("total"), "failed", "use ordinary search", want[1])
			wantText(t, r.Run("agent-hud", "cgc", "status"), want[:]...)
			_ = c.Close()
			awaitNoGraphProcess(r)
		})
	}
}

func TestWorktreeNeverBorrowsTheMainIndex(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "falkor")
	r.Write(".gitignore", ".claude\n")
	r.Run("agent-hud", "cgc", "index")
	r.Run("git", "worktree", "add", "-q", ".claude/worktrees/x")
	main := r.Workspace
	r.Workspace = r.Path(".claude/worktrees/x")
	r.Run("sh", "-c", addRefund)
	wantText(t, r.Run("agent-hud", "cgc", "status"), "unindexed", "belongs to the main checkout")

	r.Setenv("CGC_WORKTREE_MODE", "isolate")
	r.Setenv("CGC_LIFECYCLE_AUTO_CREATE", "1")
	states, c := r.GateStates(), connect(t, r)
	states.WaitFor("indexing", "clean")
	wantText(t, c.callers("total"), "refund")
	wantText(t, r.Run("sh", "-c", "cgc context list 2>&1"), "wt-")
	r.Workspace = main
	lackText(t, r.Run("agent-hud", "cgc", "analyze", "callers", "total"), "refund")
}

func TestClaudeUsesTheSharedServer(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *rig.Rig) {
		const server = "mcp__plugin_agent-hud_cgc"
		claude := r.Claude("--allowedTools", "Bash", server)
		hud := claude.Beside()
		hud.Shows("unindexed", "i to index")
		claude.Ask("hello")
		claude.Shows("Code graph: This project is not indexed")
		hud.Press("i")
		hud.Shows("y/n", ".cgcignore")
		hud.Press("y")
		hud.Shows("clean")

		claude.Ask("add refunds", rig.Bash("grep -n total cart.py"), rig.Bash(addRefund),
			rig.Call(server+"__analyze_code_relationships", rig.Input{"query_type": "find_callers", "target": "total"}))
		last := r.Model.RequestsFor("add refunds")[3]
		wantText(t, last.Body.Get("messages|@reverse|#(role==\"user\")").Raw, "refund", "cart.py:")
		if got := last.Count("The code graph covers"); got != 1 {
			t.Errorf("%d coverage notes", got)
		}
		hud.Press("Left")
		hud.Shows("clean", "1 graph call", "1 search call")
		hud.Press("Escape")
		r.Reports(rig.Fields{"graph_server.kind": "shared", "graph_server.failed": false})

		t.Log("/cgc asks nothing of the model, and a report waits for the person.")
		requests := len(r.Model.Requests())
		claude.Enter("/cgc status")
		claude.Shows("files: 2")
		if got := len(r.Model.Requests()) - requests; got != 0 {
			t.Errorf("%d requests", got)
		}
		claude.Begin("report", rig.Call(server+"__generate_report", rig.Input{}), rig.Say("Reported"))
		claude.Shows("Let cgc write")
		hud.Shows("needs you")
		claude.AcceptElicitation()
		claude.Shows("Reported")
		wantText(t, r.Read("CGC_REPORT.md"), "refund")
		claude.Exit()
		awaitNoGraphProcess(r)
	})
}
