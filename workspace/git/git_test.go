package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// newRepo runs a script in a new repository, whose path it returns. The script can name the program $SPY, which
// turns text to upper case and leaves the file $HOME/ran.
func newRepo(t *testing.T, script string) (root string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("SPY", filepath.Join(home, "spy"))
	cmd := exec.Command("sh", "-ec", `
		printf '#!/bin/sh\ntouch "$HOME/ran"; tr a-z A-Z\n' >"$SPY"; chmod +x "$SPY"
		printf '[user]\nname=t\nemail=t@example.com\n[init]\ndefaultBranch=main\n[protocol]\nallow=always\n' >.gitconfig
		commit() { echo "*.py filter=${1:-x} diff=x" >.gitattributes; echo a >a.py; echo a >a.txt; git add .; git commit -qm a; }
		age() { touch -t 200101010000 "$@"; }
		git init -q '店 shop'; cd '店 shop'
		`+script+`
		rm -f "$HOME/ran"`)
	cmd.Dir = home
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Cleanup(func() {
		if _, err := os.Stat(filepath.Join(home, "ran")); err == nil {
			t.Error("git ran a program")
		}
	})
	return filepath.Join(home, "店 shop")
}

func TestReadRunsNoProgram(t *testing.T) {
	const submodule = `git init -q lib; cd lib; git config filter.y.clean "$SPY"; commit y; cd ..; commit 2>/dev/null; `
	for name, c := range map[string]struct {
		script         string
		changed, maybe int
	}{
		"clean filter":      {`git config filter.x.clean "$SPY"; git config filter.x.required true; commit; age a.py`, 0, 1},
		"process filter":    {`commit; git config filter.x.process "$SPY"; age a.py`, 0, 0},
		"global filter":     {`git config --global filter.x.clean "$SPY"; commit; age a.py`, 0, 1},
		"included filter":   {`git config -f ../more filter.x.clean "$SPY"; git config includeIf.onbranch:main.path ~/more; commit; age a.py`, 0, 1},
		"odd filter name":   {`git config filter.A=b.c.clean "$SPY"; commit A=b.c; age a.py`, 0, 1},
		"beside real edits": {`git config filter.x.clean "$SPY"; commit; age a.py; echo b >a.txt; echo b >new.py`, 2, 1},
		"staged edit":       {`git config filter.x.clean "$SPY"; commit; echo b >a.py; git add a.py; age a.py`, 1, 0},
		"new mode":          {`git config filter.x.clean "$SPY"; commit; chmod +x a.py`, 1, 0},
		"undefined filter":  {`git config filter.y.clean "$SPY"; commit; echo b >a.py`, 1, 0},
		"submodule":         {submodule + `age lib/a.py`, 0, 1},
		"edited submodule":  {submodule + `age lib/a.py; echo b >lib/a.txt`, 1, 0},
		"fsmonitor, hooks":  {`commit; git config core.fsmonitor "$SPY"; cp "$SPY" .git/hooks/post-index-change; age a.py`, 0, 0},
		"pager, textconv":   {`commit; git config pager.status "$SPY"; git config diff.x.textconv "$SPY"; echo b >a.py`, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Read(t.Context(), newRepo(t, c.script))
			if want := (Status{Branch: "main", Changed: c.changed, MaybeChanged: c.maybe}); err != nil || *got != want {
				t.Errorf("got %+v, %v; want %+v", got, err, want)
			}
		})
	}
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	root := newRepo(t, `commit; git config remote.origin.url ~/none; git config remote.origin.promisor true
		git config remote.origin.uploadpack "$SPY </dev/null; :"; rm -f .git/objects/$(git rev-parse HEAD^{tree} | sed 's,..,&/,')`)
	if got, err := Read(t.Context(), root); err == nil {
		t.Errorf("with no tree to compare, got %+v", got)
	}
}

func TestLogRunsNoProgramUnderGuard(t *testing.T) {
	t.Setenv("GIT_CONFIG_PARAMETERS", "'log.showSignature=true'")
	for name, script := range map[string]string{
		"signature": `commit; git config log.showSignature true; git config gpg.program "$SPY"
			git update-ref HEAD $(git cat-file commit HEAD | sed '/^committer/a\
gpgsig -----BEGIN PGP SIGNATURE-----' | git hash-object -t commit -w --stdin)`,
		"drivers": `commit; for key in diff.x.textconv diff.x.command diff.external filter.x.clean core.fsmonitor pager.log; do
			git config $key "$SPY"; done; age a.py`,
		"partial clone": `commit; git config remote.origin.url ~/none; git config remote.origin.promisor true
			git config remote.origin.uploadpack "$SPY </dev/null; :"; rm -f .git/objects/$(git rev-parse HEAD:a.py | sed 's,..,&/,')`,
	} {
		t.Run(name, func(t *testing.T) {
			log := exec.Command("sh", "-c", "git log --name-only; git log --shortstat")
			log.Dir = newRepo(t, script)
			log.Env = Guard(os.Environ())
			if out, _ := log.CombinedOutput(); !strings.Contains(string(out), "a.py") {
				t.Errorf("the log lacks a.py: %s", out)
			}
		})
	}
}

func TestVariablesOfAnotherRepositoryAreIgnored(t *testing.T) {
	root := newRepo(t, `git config filter.x.clean "$SPY"; commit; age a.py; git init -q -b other ../other`)
	t.Setenv("GIT_DIR", filepath.Join(root, "../other/.git"))
	t.Setenv("GIT_CONFIG", os.DevNull)
	if got, err := Read(t.Context(), root); err != nil || got.Branch != "main" {
		t.Errorf("got %+v, %v", got, err)
	}
}

// slowGit puts a git on PATH that hangs, with a child. The pipe gives a line once both run, and ends when both have.
func slowGit(t *testing.T) (open func() *bufio.Reader) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	script := "#!/bin/sh\nexec 3>'" + pipe + "'\nsleep 20 &\necho >&3\nwait\n"
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return func() *bufio.Reader {
		file, err := os.Open(pipe)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		_ = file.SetDeadline(time.Now().Add(5 * time.Second))
		return bufio.NewReader(file)
	}
}

func TestGitAndItsChildrenEndWithUs(t *testing.T) {
	if root := os.Getenv("READ_REPOSITORY"); root != "" {
		_, _ = Read(t.Context(), root)
		return
	}
	root := newRepo(t, "commit")
	open := slowGit(t)
	wantEnd := func(cause string, end func()) {
		pipe := open()
		_, _ = pipe.ReadByte()
		end()
		if _, err := pipe.ReadByte(); !errors.Is(err, io.EOF) {
			t.Fatalf("after %s git lives on: %v", cause, err)
		}
	}
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGKILL} {
		reader := exec.Command(os.Args[0], "-test.run="+t.Name())
		reader.Env = append(os.Environ(), "READ_REPOSITORY="+root)
		if err := reader.Start(); err != nil {
			t.Fatal(err)
		}
		wantEnd(sig.String(), func() {
			_ = reader.Process.Signal(sig)
			_ = reader.Wait()
		})
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = Read(ctx, root) }()
	wantEnd("the context's end", cancel)
}
