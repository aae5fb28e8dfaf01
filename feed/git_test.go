package feed_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/internal/binary"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/workspace/git"
)

// shell runs a script in the workspace, as a person in another terminal would.
func (a *agent) shell(script string) {
	a.t.Helper()
	a.write(".gitconfig", "[user]\nname = t\nemail = t@example.com\n[init]\ndefaultBranch = main\n[protocol]\nallow = always\n")
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = a.root
	if out, err := cmd.CombinedOutput(); err != nil {
		a.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func gitLine(want git.Status) (string, func(feed.Snapshot) bool) {
	return "the git line", func(s feed.Snapshot) bool { return s.Git != nil && *s.Git == want }
}

func TestGitLineFollowsWhileTheAgentIsIdle(t *testing.T) {
	const (
		repo   = "git init -q; mkdir src; echo a >src/x; git add .; git commit -qm a; "
		pushed = repo + "git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin main; "
		linked = "git clone -q ../origin ../main; rm -rf .git src; git -C ../main worktree add -q -b fix/a \"$PWD\"; git push -qu origin fix/a; "
		commit = "git commit -q --allow-empty -m b; "
	)
	clean, dirty := git.Status{Branch: "main"}, git.Status{Branch: "main", Changed: 1}
	for name, c := range map[string]struct {
		setUp, change string
		before, after git.Status
	}{
		"push":             {pushed + commit, "git push -q", git.Status{Branch: "main", Ahead: 1}, clean},
		"push in worktree": {pushed + linked + commit, "git push -q", git.Status{Branch: "fix/a", Ahead: 1}, git.Status{Branch: "fix/a"}},
		"fetch for worktree": {
			pushed + linked + "cd ../main;" + commit + "git push -q ../origin main:fix/a", "git -C ../main fetch -q",
			git.Status{Branch: "fix/a"}, git.Status{Branch: "fix/a", Behind: 1},
		},
		"empty directory": {repo + "mkdir -p new/deep", "touch new/deep/x", clean, dirty},
		"submodule":       {pushed + "git submodule -q add \"$PWD/../origin\" lib; git commit -qm lib; git push -q", "echo b >lib/src/x", clean, dirty},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			a.shell(c.setUp)
			p := follow(t, feed.Newest(a.root))
			p.await(gitLine(c.before))
			p.settle()
			a.shell(c.change)
			p.await(gitLine(c.after))
		})
	}
}

func TestGitLineFollowsEditsInALargeTree(t *testing.T) {
	for name, fill := range map[string]string{
		"watched": "mkdir many; (cd many; seq 4100 | xargs touch)",
		"polled":  "seq 4100 | xargs mkdir; seq 4100 | sed 's,$,/f,' | xargs touch",
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			a.shell(fill + "; git init -q; mkdir src; echo 0 >src/x; git add .; git commit -qm a")
			p := follow(t, feed.Newest(a.root))
			// The read that a new watch sets off can find the first edit, but not the second.
			for _, changed := range []int{0, 1, 0} {
				a.write("店 shop/src/x", fmt.Sprintln(changed))
				p.await(gitLine(git.Status{Branch: "main", Changed: changed}))
			}
		})
	}
}

func TestGitLineAppearsAfterInit(t *testing.T) {
	a := newAgent(t)
	p := follow(t, feed.Newest(a.root))
	p.settle()
	a.shell("git init -q")
	p.await(gitLine(git.Status{Branch: "main"}))
}

// settle outlasts the reads that a new watch sets off, which would find a change that no watch reports.
func (p *pane) settle() {
	for {
		select {
		case p.last = <-p.snapshots:
		case <-time.After(time.Second):
			return
		}
	}
}

func TestPaneNamesTheFixForADeletedStateDirectory(t *testing.T) {
	a := newAgent(t).start()
	install := func() { a.write(must(filepath.Rel(a.home, binary.HookPath())), "") }
	install()
	p := follow(t, feed.Newest(a.root))
	p.await(phase(session.Idle))

	check(t, os.Rename(store.Path(), filepath.Join(a.home, "trash")))
	check(t, os.RemoveAll(filepath.Join(a.home, "trash")))
	p.await("the fix", func(s feed.Snapshot) bool { return warns(s, "agent-hud install claude") && !s.Reconnecting })

	install()
	a.hook("UserPromptSubmit", object{"prompt": "go"})
	p.await("recovery", func(s feed.Snapshot) bool {
		return s.Session.Phase == session.Active && len(s.Warnings) == 0 && !s.Reconnecting
	})
}
