package cgc

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// runner runs a shell script in place of cgc.
func (p project) runner(script string) Runner {
	program := filepath.Join(p.home, "cgc")
	p.write(program, "#!/bin/sh\n"+script+"\n")
	return Runner{Setup: p.Setup, Program: program, Env: os.Environ(), Timeouts: Timeouts{time.Minute, time.Minute, time.Minute}}
}

// answers is a server whose tools all give this text.
func answers(text string) string {
	reply, _ := json.Marshal(map[string]any{"content": []any{map[string]string{"text": text}}})
	return `n=0; while read -r line; do case $line in *'"id"'*)
printf '{"id":%d,"result":%s}\n' $n '` + string(reply) + `'; n=$((n+1));; esac; done`
}

func (r Runner) probe(t *testing.T) error {
	server, err := r.Serve(t.Context(), "")
	if err == nil {
		defer server.Stop()
		_, err = r.Probe(t.Context(), server)
	}
	return err
}

func TestProbeTellsFaultsApart(t *testing.T) {
	fallback := `echo 'Database backend fallback: FalkorDB Lite was requested but is not functional (…)' >&2; head -c 70000 /dev/zero >&2;` + answers("")
	for name, c := range map[string]struct {
		script, snapshot string
		want             Fault
	}{
		"lock":               {script: `echo 'Database Connection Error: IO exception: Could not set lock on file : x'; exit 1`, want: ErrLocked},
		"wrong magic":        {script: `echo 'Database Connection Error: The file is not a valid Kuzu database file!'; exit 1`, want: errDamaged},
		"cut short":          {script: `echo 'Database Connection Error: Reading past the end of the file x'; exit 1`, want: errDamaged},
		"server down":        {script: `echo 'Database Connection Error: refused'; exit 1`, want: errUnreachable},
		"silent fallback":    {script: fallback, snapshot: "REDIS0011\xffchecksum", want: errFellBack},
		"half a snapshot":    {script: fallback, snapshot: "REDIS0011 and no end", want: errDamaged},
		"damaged snapshot":   {script: fallback, snapshot: "junk", want: errDamaged},
		"crash":              {script: `kill -KILL $$`, want: errFailed},
		"the word corrupt":   {script: `echo 'no module named corrupt'; exit 1`, want: errFailed},
		"exit 0 and nothing": {script: `echo 'An error occurred: oops'`, want: errGarbled},
		"no rows":            {script: answers(`{}`), want: errGarbled},
		"other rows":         {script: answers(`{"results": [{"x": 1}]}`), want: errGarbled},
		"babble":             {script: `yes '[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[' | head -c 4000000`, want: errGarbled},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			if c.snapshot != "" {
				p.write(p.Database.Path, c.snapshot)
			}
			if err := p.runner(c.script).probe(t); !errors.Is(err, c.want) || len(err.Error()) > 4096 {
				t.Errorf("got %.500v, want %v", err, c.want)
			}
		})
	}
}

func TestHangingCGCIsStoppedWithItsChildren(t *testing.T) {
	p := newProject(t)
	r := p.runner(`sleep 600 & echo $! > child; exec sleep 600`)
	r.Timeouts.Query = 50 * time.Millisecond
	if err := r.probe(t); !errors.Is(err, errTimedOut) {
		t.Errorf("got %v", err)
	}
	child := strings.TrimSpace(readText(filepath.Join(p.home, "child")))
	if state, _ := exec.Command("ps", "-o", "stat=", "-p", child).Output(); child == "" || strings.HasPrefix(string(state), "S") {
		t.Errorf("child %q is in state %s", child, state)
	}
}

func TestCGCNeverRunsInTheProject(t *testing.T) {
	p := newProject(t, "a.py")
	answer, err := p.runner(`pwd -P; echo "$ENABLE_AUTO_WATCH $*"`).Do(t.Context(), Doctor())
	p.must(err)
	if dir, call, _ := strings.Cut(answer.Text, "\n"); dir == p.Root || call != "false doctor" {
		t.Errorf("ran %q in %s", call, dir)
	}
}

func TestManifestVouchesOnlyForWhatTheGraphHolds(t *testing.T) {
	p := newProject(t, "a.py", "edited.py", "no-grammar.el", "pom.xml")
	before := p.scan(Tree{})
	p.write("edited.py", "longer edit")
	m := p.manifestOf(before, p.scan(before), []string{"a.py", "edited.py", "passing.py", "../linked.py"})
	p.write("edited.py", "pass\n")
	p.wantDrift(m, FileDrift{"edited.py", Modified}, FileDrift{"no-grammar.el", Added}, FileDrift{"passing.py", Deleted})
}

func TestExitZeroProvesNoIndex(t *testing.T) {
	p := newProject(t, "a.py")
	for _, said := range []string{"is already indexed with 1 files. Skipping.", "Successfully re-indexed"} {
		if err := p.runner("echo "+said).Reindex(t.Context(), true); !errors.Is(err, errGarbled) {
			t.Errorf("%s: got %v", said, err)
		}
	}
	server, err := p.runner(answers(`{"results": [{"root": "`+p.Root+`", "count": 0}]}`)).Serve(t.Context(), "")
	p.must(err)
	defer server.Stop()
	if _, err := p.vouch(t.Context(), server, p.scan(Tree{}), nil); !errors.Is(err, errNoGrammars) {
		t.Errorf("got %v", err)
	}
}

func TestResolveFindsTheDatabase(t *testing.T) {
	const named = "mode: named\ndefault_context: work\ncontexts:\n  work:\n    database: ladybugdb\n    db_path: /data/work\n"
	p := newProject(t)
	dir := filepath.Join(p.home, settingsDir)
	p.write("mcp.json", `{"mcpServers": {"CodeGraphContext": {"env": {"DEFAULT_DATABASE": "neo4j"}}}}`)
	p.write(".env", "DEFAULT_DATABASE=neo4j")
	for _, c := range []struct {
		dotenv, yaml, env string
		want              Database
	}{
		{want: Database{falkorLite, dir + "/global/db/falkordb"}},
		{yaml: "mode: [", want: Database{falkorLite, dir + "/global/db/falkordb"}},
		{dotenv: "DEFAULT_DATABASE='kuzudb'\r\n", want: Database{kuzu, dir + "/global/db/kuzudb"}},
		{dotenv: "DEFAULT_DATABASE=kuzudb", env: "DEFAULT_DATABASE=Neo4j", want: Database{Backend: "neo4j"}},
		{env: "CGC_RUNTIME_DB_PATH=/data/x", want: Database{falkorLite, "/data/x"}},
		{dotenv: "DEFAULT_DATABASE=kuzudb", yaml: named, want: Database{ladybug, "/data/work"}},
		{yaml: "mode: per-repo", want: Database{falkorLite, p.path(".codegraphcontext/db/falkordb")}},
	} {
		p.write(dir+"/.env", c.dotenv)
		p.write(dir+"/config.yaml", c.yaml)
		if got := Resolve(p.Root, Env{"HOME=" + p.home, c.env}).Database; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestPerRepoProbeFollowsOnlyTheUser(t *testing.T) {
	p := newProject(t)
	p.write(filepath.Join(p.home, settingsDir, "config.yaml"), "mode: per-repo")
	p.Setup = Resolve(p.Root, Env{"HOME=" + p.home})
	if exists, err := p.Probeable(); exists || err != nil || !p.Intrusive() {
		t.Errorf("cgc would run where it creates its directory: %v", err)
	}
	p.write(".codegraphcontext/config.yaml", "database: neo4j")
	if _, err := p.Probeable(); !errors.Is(err, errOverruled) {
		t.Errorf("got %v", err)
	}
}

func TestWarningsFitThePane(t *testing.T) {
	const room = 44 - 4 // less the gutters and the mark
	gates := []Gate{Setup{}.Judge(Evidence{Index: Index{Standing: Absent}, Locked: true}), Setup{}.Judge(Evidence{Index: Index{Standing: Incomplete}, Locked: true})}
	for _, f := range []Fault{
		ErrNotInstalled, ErrTooBroad, ErrLocked, ErrInService, ErrOtherRun, ErrWriting, ErrNoIndex, errBroken, errUnreachable,
		errNoGrammars, errDamaged, errFellBack, errOverruled, errMisled, errDangling, errTimedOut, errFailed, errGarbled, errUnreadable,
	} {
		gates = append(gates, f.Gate(""))
	}
	for _, g := range gates {
		if g.Cause == "" || g.Next == "" || len(g.Cause) > room || len(g.Next) > room {
			t.Errorf("%q, %q", g.Cause, g.Next)
		}
	}
}
