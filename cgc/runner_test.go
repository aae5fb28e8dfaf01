package cgc

import (
	"errors"
	"os"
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

func TestProbeTellsFaultsApart(t *testing.T) {
	const fallback = `echo '[]'; echo 'Database backend fallback: FalkorDB Lite was requested but is not functional (…)' >&2`
	for name, c := range map[string]struct {
		script, snapshot string
		want             Fault
	}{
		"lock":               {script: `echo 'Database Connection Error: IO exception: Could not set lock on file : x'; exit 1`, want: ErrLocked},
		"wrong magic":        {script: `echo 'Database Connection Error: The file is not a valid Kuzu database file!'; exit 1`, want: errDamaged},
		"cut short":          {script: `echo 'Database Connection Error: Reading past the end of the file x'; exit 1`, want: errDamaged},
		"server down":        {script: `echo 'Database Connection Error: refused'; exit 1`, want: errUnreachable},
		"silent fallback":    {script: fallback, snapshot: "REDIS0011", want: errFellBack},
		"damaged snapshot":   {script: fallback, snapshot: "junk", want: errDamaged},
		"crash":              {script: `kill -KILL $$`, want: errFailed},
		"the word corrupt":   {script: `echo 'no module named corrupt'; exit 1`, want: errFailed},
		"exit 0 and nothing": {script: `echo 'An error occurred: oops'`, want: errGarbled},
		"other rows":         {script: `echo '[{"x": 1}]'`, want: errGarbled},
		"babble":             {script: `yes '[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[' | head -c 40000000`, want: errGarbled},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			if c.snapshot != "" {
				p.write(p.Database.Path, c.snapshot)
			}
			r := p.runner(c.script)
			if _, err := r.Probe(t.Context(), r); !errors.Is(err, c.want) || len(err.Error()) > 4096 {
				t.Errorf("got %.500v, want %v", err, c.want)
			}
		})
	}
}

func TestHangingCGCIsInterrupted(t *testing.T) {
	r := newProject(t).runner("exec sleep 600")
	r.Timeouts.Query = 50 * time.Millisecond
	if _, err := r.Probe(t.Context(), r); !errors.Is(err, errTimedOut) {
		t.Errorf("got %v", err)
	}
}

func TestCGCNeverRunsInTheProject(t *testing.T) {
	p := newProject(t, "a.py")
	answer, err := p.runner(`pwd -P; echo "$ENABLE_AUTO_WATCH $*"`).Analyze(t.Context(), p.Root, []string{"deps", "os.path", "--file", "a.py"})
	p.must(err)
	dir, call, _ := strings.Cut(answer, "\n")
	if want := "false analyze deps os.path --file " + p.path("a.py"); dir == p.Root || call != want {
		t.Errorf("ran %q in %s, want %q", call, dir, want)
	}
}

// indexer is a cgc that does during on `update`, and then holds these files.
func (p project) indexer(during string, holds ...string) Runner {
	var rows []string
	for _, path := range holds {
		rows = append(rows, `{"path": "`+p.path(path)+`"}`)
	}
	files := "1"
	if len(holds) == 0 {
		files = "0"
	}
	return p.runner(`case "$*" in
update*) cd "$2"; ` + during + `; echo '| Total scanned files |'; echo 'Successfully re-indexed';;
*count*) echo '[{"at": "2027-01-01T00:00:00+00:00", "files": ` + files + `}]';;
*) echo '[` + strings.Join(rows, ",") + `]';;
esac`)
}

func TestManifestVouchesOnlyForWhatTheGraphHolds(t *testing.T) {
	p := newProject(t, "a.py", "edited.py", "no-grammar.el")
	m, err := p.indexer("echo longer edit > edited.py", "a.py", "edited.py", "passing.py").Reindex(t.Context(), true)
	p.must(err)
	p.write("edited.py", "pass\n")
	p.wantDrift(m, FileDrift{"edited.py", Modified}, FileDrift{"no-grammar.el", Added}, FileDrift{"passing.py", Deleted})
}

func TestExitZeroProvesNoIndex(t *testing.T) {
	p := newProject(t, "a.py")
	for _, c := range []struct {
		during string
		holds  []string
		want   Fault
	}{
		{`echo 'is already indexed with 1 files. Skipping.'; exit 0`, []string{"a.py"}, errGarbled},
		{`echo 'Successfully re-indexed'; exit 0`, []string{"a.py"}, errGarbled},
		{`:`, nil, errNoGrammars},
	} {
		if _, err := p.indexer(c.during, c.holds...).Reindex(t.Context(), true); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.during, err, c.want)
		}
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
	r := p.runner("exit 1")
	if seen, err := r.Probe(t.Context(), r); seen.Found || err != nil {
		t.Errorf("cgc ran where it would create its directory: %v, %v", seen, err)
	}
	p.write(".codegraphcontext/config.yaml", "database: neo4j")
	if _, err := r.Probe(t.Context(), r); !errors.Is(err, errOverruled) {
		t.Errorf("got %v", err)
	}
}

func TestWarningsFitThePane(t *testing.T) {
	const room = 44 - 4 // less the gutters and the mark
	gates := []Gate{Setup{}.Judge(Evidence{Index: Index{Standing: Absent}, Locked: true}), Setup{}.Judge(Evidence{Index: Index{Standing: Incomplete}, Locked: true})}
	for _, f := range []Fault{
		ErrNotInstalled, ErrTooBroad, ErrLocked, ErrInService, ErrOtherRun, ErrNoIndex, errBroken, errUnreachable,
		errNoGrammars, errDamaged, errFellBack, errOverruled, errTimedOut, errFailed, errGarbled, errUnreadable,
	} {
		gates = append(gates, f.Gate(""))
	}
	for _, g := range gates {
		if g.Cause == "" || g.Next == "" || len(g.Cause) > room || len(g.Next) > room {
			t.Errorf("%q, %q", g.Cause, g.Next)
		}
	}
}
