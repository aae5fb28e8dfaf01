package driver

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/project"
)

// fixture is a scratch workspace with one file, and the home of its owner.
type fixture struct {
	project.Setup
	t *testing.T
}

func newProject(t *testing.T) fixture {
	root, err := filepath.EvalSymlinks(t.TempDir())
	p := fixture{project.Resolve(root, cgc.Env{"HOME=" + t.TempDir()}), t}
	p.must(err)
	p.write(filepath.Join(root, "a.py"), "pass\n")
	return p
}

func (p fixture) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p fixture) write(path, content string) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.must(os.WriteFile(path, []byte(content), 0o700))
}

// runner runs a shell script in place of cgc.
func (p fixture) runner(script string) Runner {
	program := filepath.Join(p.Home, "cgc")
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
		want             cgc.Cause
	}{
		"lock":               {script: `echo 'Database Connection Error: IO exception: Could not set lock on file : x'; exit 1`, want: cgc.ErrLocked},
		"wrong magic":        {script: `echo 'Database Connection Error: The file is not a valid Kuzu database file!'; exit 1`, want: cgc.ErrDamaged},
		"cut short":          {script: `echo 'Database Connection Error: Reading past the end of the file x'; exit 1`, want: cgc.ErrDamaged},
		"server down":        {script: `echo 'Database Connection Error: refused'; exit 1`, want: cgc.ErrUnreachable},
		"silent fallback":    {script: fallback, snapshot: "REDIS0011\xffchecksum", want: cgc.ErrFellBack},
		"fallback, locked":   {script: strings.Replace(fallback, "head", "echo Could not set lock on file; exit 1; head", 1), want: cgc.ErrLocked},
		"fallback to server": {script: "echo Now using Neo4j Server. >&2; " + fallback, want: cgc.ErrFellBack},
		"half a snapshot":    {script: fallback, snapshot: "REDIS0011 and no end", want: cgc.ErrDamaged},
		"damaged snapshot":   {script: fallback, snapshot: "junk", want: cgc.ErrDamaged},
		"crash":              {script: `kill -KILL $$`, want: cgc.ErrFailed},
		"the word corrupt":   {script: `echo 'no module named corrupt'; exit 1`, want: cgc.ErrFailed},
		"exit 0 and nothing": {script: `echo 'An error occurred: oops'`, want: cgc.ErrGarbled},
		"no rows":            {script: answers(`{}`), want: cgc.ErrGarbled},
		"other rows":         {script: answers(`{"results": [{"x": 1}]}`), want: cgc.ErrGarbled},
		"babble":             {script: `yes '[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[' | head -c 4000000`, want: cgc.ErrGarbled},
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
	if err := r.probe(t); !errors.Is(err, cgc.ErrTimedOut) {
		t.Errorf("got %v", err)
	}
	pid, _ := os.ReadFile(filepath.Join(p.Home, "child"))
	child := strings.TrimSpace(string(pid))
	if state, _ := exec.Command("ps", "-o", "stat=", "-p", child).Output(); child == "" || strings.HasPrefix(string(state), "S") {
		t.Errorf("child %q is in state %s", child, state)
	}
}

func TestCGCNeverRunsInTheProject(t *testing.T) {
	p := newProject(t)
	answer, err := p.runner(`pwd -P; echo "$ENABLE_AUTO_WATCH $*"`).Do(t.Context(), cgc.Doctor())
	p.must(err)
	if dir, call, _ := strings.Cut(answer.Text, "\n"); dir == p.Root || call != "false doctor" {
		t.Errorf("ran %q in %s", call, dir)
	}
}

func TestExitZeroProvesNoIndex(t *testing.T) {
	p := newProject(t)
	for _, said := range []string{"is already indexed with 1 files. Skipping.", "Successfully re-indexed"} {
		if err := p.runner("echo "+said).Reindex(t.Context(), true); !errors.Is(err, cgc.ErrGarbled) {
			t.Errorf("%s: got %v", said, err)
		}
	}
	server, err := p.runner(answers(`{"results": [{"root": "`+p.Root+`", "count": 0}]}`)).Serve(t.Context(), "")
	p.must(err)
	defer server.Stop()
	before, err := p.Scan(cgc.Tree{})
	p.must(err)
	if _, err := p.runner("").verify(t.Context(), server, Run{Before: before}, Written{}); !errors.Is(err, cgc.ErrNoGrammars) {
		t.Errorf("got %v", err)
	}
}
