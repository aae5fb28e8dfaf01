package tools

import (
	"context"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"agent-hud/cgc"
	"agent-hud/cgc/keepertest"
	"agent-hud/internal/proc"
)

func TestMain(m *testing.M) { keepertest.Main(m) }

// call runs a tool for an agent in dir whose user always gives this answer, and returns what they were asked.
func call(t *testing.T, dir string, agrees bool, name string, args arguments) (reply Reply, question string) {
	t.Helper()
	set := For(proc.ID{}, dir)
	set.Confirm = func(_ context.Context, asked string) bool {
		question = asked
		return agrees
	}
	reply = set.Call(t.Context(), cgc.Call{Name: name, Arguments: args})
	return reply, question
}

func wantReply(t *testing.T, reply Reply, failed bool, text string) {
	t.Helper()
	if reply.Failed != failed || !strings.Contains(reply.Text, text) {
		t.Errorf("got %+v, want failed=%t with %q", reply, failed, text)
	}
}

func wantNoCGCRun(t *testing.T, p keepertest.Project) {
	t.Helper()
	if calls, err := os.ReadFile(p.Path("calls")); err == nil {
		t.Errorf("cgc ran: %s", calls)
	}
}

func TestList(t *testing.T) {
	p := keepertest.NewProject(t)
	wantTools := func(wantErr error, want ...string) {
		t.Helper()
		list, err := For(proc.ID{}, p.Root).List(t.Context())
		var names []string
		for _, tool := range list {
			names = append(names, tool.Name)
		}
		if !slices.Equal(names, want) || !errors.Is(err, wantErr) {
			t.Errorf("got %v, %v; want %v, %v", names, err, want, wantErr)
		}
	}
	wantTools(nil, "find_code", "add_code_to_graph", "generate_report", "cgc_doctor", "cgc_context", "cgc_bundle_export")

	t.Setenv("CGC_TOOLS_CLI_GAP_ENABLED", "0")
	wantTools(nil, "find_code", "add_code_to_graph", "generate_report")
	reply, _ := call(t, p.Root, true, "cgc_doctor", nil)
	wantReply(t, reply, true, "not offered")

	t.Setenv("PATH", p.Path("empty"))
	wantTools(cgc.ErrNotInstalled)
}

func TestQueriesAreConfined(t *testing.T) {
	p := keepertest.NewProject(t)
	p.Write("shop/.git", "gitdir: ../shop.git\n")
	p.Write("shop/lib/b.py", "")
	p.Write("blog/c.py", "")
	t.Setenv("CGC_ALLOWED_ROOTS", p.Path("blog"))
	shop, lib, blog := p.Root, p.Path("shop/lib"), p.Path("blog")
	for _, c := range []struct {
		name, tool  string
		given, want arguments
		root        string
	}{
		{"no arguments", "find_code", nil, arguments{"repo_path": shop}, shop},
		{"another graph", "find_code", arguments{"graph_name": "x", "query": "f"}, arguments{"repo_path": shop, "query": "f"}, shop},
		{"the project's name", "find_code", arguments{"repo_path": "shop"}, arguments{"repo_path": shop}, shop},
		{"relative to the agent", "find_dead_code", arguments{"path": "."}, arguments{"repo_path": lib}, shop},
		{"an allowed root", "find_code", arguments{"repo_path": blog}, arguments{"repo_path": blog}, blog},
		{"a file above the agent", "calculate_cyclomatic_complexity", arguments{"path": "../a.py"}, arguments{"repo_path": shop, "path": shop + "/a.py"}, shop},
		{"a file as context", "analyze_code_relationships", arguments{"context": "b.py"}, arguments{"repo_path": shop, "context": lib + "/b.py"}, shop},
		{"a number as context", "analyze_code_relationships", arguments{"context": "3"}, arguments{"repo_path": shop, "context": "3"}, shop},
		{"reading Cypher", "execute_cypher_query", arguments{"cypher_query": "match (n)\nreturn n;"}, arguments{"repo_path": shop, "cypher_query": "match (n)\nreturn n;"}, shop},
	} {
		got, root, err := For(proc.ID{}, lib).confine(cgc.Call{Name: c.tool, Arguments: c.given})
		if err != nil || root != c.root || !reflect.DeepEqual(arguments(got.Arguments), c.want) {
			t.Errorf("%s: got %v in %s, %v; want %v in %s", c.name, got.Arguments, root, err, c.want, c.root)
		}
	}
}

func TestRefusalsNeitherAskNorRunCGC(t *testing.T) {
	p := keepertest.NewProject(t)
	p.Write("shop2/b.py", "")
	p.Write("shop2/b.cgc", "")
	p.Write("shop/.cgcignore", "generated/\n")
	p.Write("shop/generated/c.py", "")
	p.Write("shop/.git", "gitdir: ../shop.git\n")
	p.Must(os.Symlink(p.Path("shop2"), p.Path("shop/link")))
	p.Must(os.Symlink(p.Path("shop2/b.cgc"), p.Path("shop/out.cgc")))
	const outside = "outside the allowed roots"
	for _, c := range []struct {
		tool string
		args arguments
		want string
	}{
		{"find_code", arguments{"repo_path": p.Path("shop2")}, outside},
		{"find_code", arguments{"path": "link"}, outside},
		{"find_code", arguments{"repo_path": "typo"}, `there is no "typo"`},
		{"find_code", arguments{"repo_path": "generated"}, "not in the graph"},
		{"calculate_cyclomatic_complexity", arguments{"path": "../shop2/b.py"}, outside},
		{"analyze_code_relationships", arguments{"context": "link/b.py"}, outside},
		{"execute_cypher_query", arguments{"cypher_query": "BEGIN TRANSACTION"}, "one statement"},
		{"execute_cypher_query", arguments{"cypher_query": "RETURN 1; RETURN 2"}, "one statement"},
		{"add_code_to_graph", arguments{"path": "link"}, outside},
		{"generate_report", arguments{"output_path": "../report.md"}, outside},
		{"cgc_bundle_export", arguments{"output_path": "out"}, outside},
		{"cgc_bundle_export", nil, "output_path is missing"},
		{"cgc_context", arguments{"action": "create", "name": "../x"}, "letters, digits"},
		{"delete_repository", arguments{"repo_path": "link"}, outside},
		{"delete_repository", arguments{"repo_path": 1}, "repo_path is missing"},
		{"load_bundle", arguments{"bundle_name": "out.cgc"}, outside},
		{"load_bundle", arguments{"bundle_name": "flask"}, "none is downloaded"},
		{"load_bundle", arguments{"bundle_name": "a.py", "clear_existing": true}, "not offered"},
		{"switch_context", nil, "not offered"},
		{"agent_hud_refresh", nil, "not offered"},
		{cgc.FactsTool, nil, "not offered"},
		{"watch_directory", nil, "no need"},
	} {
		reply, question := call(t, p.Root, true, c.tool, c.args)
		if !reply.Failed || !strings.Contains(reply.Text, c.want) || question != "" {
			t.Errorf("%s %v: got %+v after asking %q, want %q", c.tool, c.args, reply, question, c.want)
		}
	}
	reply, _ := call(t, p.Home, true, "find_code", nil)
	wantReply(t, reply, true, "in no project")
	wantNoCGCRun(t, p)
}

func TestWritesNeedConsent(t *testing.T) {
	p := keepertest.NewProject(t)
	p.Write("shop/old.cgc", "")
	for _, c := range []struct {
		tool              string
		args              arguments
		question, command string
	}{
		{"generate_report", nil, `write "` + p.Path("shop/CGC_REPORT.md"), "agent-hud cgc report"},
		{"cgc_bundle_export", arguments{"output_path": "old"}, `replace "` + p.Path("shop/old.cgc"), "cgc bundle export"},
		{"cgc_context", arguments{"action": "delete", "name": "spare"}, "cgc context delete spare", "cgc context delete spare"},
		{"delete_repository", arguments{"repo_path": "."}, `graph of "` + p.Root + `"`, "cgc delete"},
		{"load_bundle", arguments{"bundle_name": "old.cgc"}, p.Path("shop/old.cgc"), "cgc bundle import"},
	} {
		reply, question := call(t, p.Root, false, c.tool, c.args)
		if wantReply(t, reply, true, "did not agree"); !strings.Contains(question, c.question) {
			t.Errorf("%s asked %q, want %q", c.tool, question, c.question)
		}
		cannotAsk := For(proc.ID{}, p.Root)
		wantReply(t, cannotAsk.Call(t.Context(), cgc.Call{Name: c.tool, Arguments: c.args}), true, "`"+c.command+"`")
	}
	wantNoCGCRun(t, p)
}

func TestIndexingNeedsConsentOnce(t *testing.T) {
	p := keepertest.NewProject(t)
	reply, _ := call(t, p.Root, false, "add_code_to_graph", nil)
	wantReply(t, reply, true, "did not agree")
	reply, _ = call(t, p.Root, false, "find_code", nil)
	wantReply(t, reply, true, "use ordinary search. This project is not indexed")

	reply, _ = call(t, p.Root, true, "add_code_to_graph", nil)
	wantReply(t, reply, false, "clean")
	reply, question := call(t, p.Root, false, "add_code_to_graph", nil)
	if wantReply(t, reply, false, "clean"); question != "" {
		t.Errorf("asked again: %s", question)
	}
}

func TestStaleAnswersCarryACaveat(t *testing.T) {
	p := keepertest.NewProject(t)
	p.Index()
	caveat := func(tool string) string {
		t.Helper()
		reply, _ := call(t, p.Root, false, tool, nil)
		wantReply(t, reply, false, "a.py")
		return reply.Caveat
	}
	if got := caveat("find_code"); got != "" {
		t.Errorf("a clean graph gave %q", got)
	}
	p.Write("shop/a.py", "edited\n")
	if got := caveat("find_code"); !strings.Contains(got, `changed since indexing: "a.py"`) {
		t.Errorf("a stale graph gave %q", got)
	}
	if got := caveat("list_indexed_repositories"); got != "" {
		t.Errorf("a list of repositories gave %q", got)
	}
	t.Setenv("CGC_PROACTIVE_RESULT_ANNOTATIONS", "0")
	if got := caveat("find_code"); got != "" {
		t.Errorf("with annotations off, got %q", got)
	}
}

func TestCommandOutputIsMaskedAndCut(t *testing.T) {
	p := keepertest.NewProject(t)
	t.Setenv("CGC_OUTPUT_MAX_BYTES", "2000")
	reply, _ := call(t, p.Root, false, "cgc_doctor", nil)
	if wantReply(t, reply, false, "cut from"); strings.Contains(reply.Text, "hunter22") || len(reply.Text) > 2500 {
		t.Errorf("got %d bytes: %s", len(reply.Text), reply.Text)
	}
}
