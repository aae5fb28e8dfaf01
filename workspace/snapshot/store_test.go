package snapshot

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func (p project) wantDiff(from, to ID, want string) {
	p.t.Helper()
	if got := p.diff(from, to); got != want {
		p.t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutsideGit(t *testing.T) {
	_, err := Open(t.TempDir(), t.TempDir())
	wantError(t, err, ErrNoRepository)
}

func TestSnapshotsOutliveALinkedWorktree(t *testing.T) {
	main := newProject(t, `echo a >a; commit; git worktree add -q ../linked`)
	p := main.at(filepath.Join(main.root, "../linked"))
	var from, to ID
	main.untouched(func() {
		from = p.snap()
		p.sh(`echo b >>a`)
		to = p.snap()
	})
	main.sh(`git worktree remove --force ../linked`)
	var err error
	p.Store, err = Open(p.dir, p.root)
	check(t, err)
	p.wantDiff(from, to, "modified a +1 -0")
	_, err = p.Take(t.Context())
	wantError(t, err, ErrNoRepository)
}

func TestGone(t *testing.T) {
	p := newProject(t, `echo a >a; commit`)
	from := p.snap()
	p.sh(`echo b >>a`)
	to := p.snap()
	p.sh(`git gc -q --prune=now`)
	p.wantDiff(from, to, "modified a +1 -0")

	p.sh(`git commit -qa --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now`)
	_, err := p.Diff(t.Context(), from, to)
	wantError(t, err, ErrGone)
	wantError(t, p.Patch(t.Context(), io.Discard, from, p.snap()), ErrGone)
	for _, id := range []ID{from, "", "../HEAD", ID(strings.Repeat("0", 40))} {
		_, err = p.Read(t.Context(), id, "a")
		wantError(t, err, ErrGone)
	}
}

func TestOverlay(t *testing.T) {
	p := newProject(t, `echo a >a; echo b >b; echo c >c; commit`)
	first := p.snap()
	p.sh(`echo agent >>a; echo new >n; echo user >>b; echo user >>c; commit`)
	second := p.snap()
	p.sh(`echo agent >>b`)
	last := p.snap()
	before, err := p.Overlay(t.Context(), last, map[string]ID{"a": first, "n": first, "b": second})
	check(t, err)
	p.wantDiff(before, last, "modified a +1 -0; modified b +1 -0; added n +1 -0")
	if patch := p.patch(before, last, "b"); strings.Count(patch, "diff --git") != 1 || !strings.HasSuffix(patch, " user\n+agent\n") {
		t.Errorf("the patch of b is:\n%s", patch)
	}
}

func TestUncommitted(t *testing.T) {
	p := newProject(t, `for f in a b c d; do echo $f >$f; done; commit; echo x >>a; rm b; touch -t 200101010000 c; echo n >n`)
	got, err := p.Uncommitted(t.Context(), "a", "b", "c", "d", "n", "none")
	if check(t, err); !slices.Equal(got, []string{"a", "b", "n"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFailedSnapshotForgetsNothing(t *testing.T) {
	p := newProject(t, `echo a >a; commit; dd if=/dev/null of=big bs=1048576 seek=5 2>/dev/null`)
	from := p.snap()
	p.sh(`commit; git config status.branch neither`) // Only `git status` reads this, so the snapshot fails half way.
	if _, err := p.Take(t.Context()); err == nil {
		t.Fatal("a snapshot was taken although git status fails")
	}
	p.sh(`git config --unset status.branch`)
	p.wantDiff(from, p.snap(), "")
}

func TestLargeFileIsOnlyNamed(t *testing.T) {
	p := newProject(t, `echo a >a; commit`)
	from := p.snap()
	p.sh(`echo b >>a; dd if=/dev/null of=big bs=1048576 seek=2048`)
	to := p.snap()
	p.wantDiff(from, to, "modified a +1 -0; added big")
	_, err := p.Read(t.Context(), to, "big")
	wantError(t, err, ErrNotStored)
	if patch := p.patch(from, to); !strings.HasPrefix(patch, "# Not stored, so not in this patch: \"big\"\ndiff --git a/a b/a\n") {
		t.Errorf("the patch is:\n%s", patch)
	}
	if used := p.used(); used != 3*blockSize {
		t.Errorf("two snapshots and a small file take %d bytes", used)
	}
}

func TestManyNewFilesAreOnlyNamed(t *testing.T) {
	p := newProject(t, "")
	from := p.snap()
	for i := range maxNewFiles + 1 {
		check(t, os.WriteFile(filepath.Join(p.root, fmt.Sprintf("%05d", i)), []byte("x\n"), 0o600))
	}
	to := p.snap()
	if got := p.diff(from, to); !strings.HasSuffix(got, "; added 04999 +1 -0; added 05000") {
		t.Errorf("the changes end in %q", got[max(0, len(got)-60):])
	}
	p.wantDiff(to, p.snap(), "")
}

func TestBudget(t *testing.T) {
	p := newProject(t, `echo a >a; commit; echo u >u`)
	from := p.snap()
	check(t, p.charge(Budget*3/4/blockSize))
	p.sh(`echo b >>a; touch -t 200101010000 u`)
	p.wantDiff(from, p.snap(), "modified a")
	check(t, p.charge(Budget/4/blockSize))
	_, err := p.Take(t.Context())
	wantError(t, err, ErrFull)
}

func TestStoreIsPrivate(t *testing.T) {
	p := newProject(t, `git config core.sharedRepository all; echo a >a; ln -s a l`)
	p.snap()
	check(t, filepath.Walk(p.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", path, info.Mode())
		}
		return err
	}))
}

func TestTakeAtOnce(t *testing.T) {
	p := newProject(t, `echo a >a; commit`)
	var group errgroup.Group
	for i := range 8 {
		group.Go(func() error {
			name := fmt.Sprint("file", i)
			store, err := Open(p.dir, p.root)
			if err := errors.Join(err, os.WriteFile(filepath.Join(p.root, name), []byte(name), 0o600)); err != nil {
				return err
			}
			id, err := store.Take(t.Context())
			if err != nil {
				return err
			}
			if content, err := store.Read(t.Context(), id, name); string(content) != name {
				return errors.Join(err, fmt.Errorf("%s holds %q", name, content))
			}
			return nil
		})
	}
	check(t, group.Wait())
}

func TestFilesThatAreOnlyNamedKeepTheirKindOfChange(t *testing.T) {
	p := newProject(t, `echo a >a; commit; n=5; for f in gone grown moved; do n=$((n+1)); dd if=/dev/null of=$f bs=1048576 seek=${n}00; done`)
	from := p.snap()
	p.sh(`echo b >>a; echo b >>grown; mv moved there; dd if=/dev/null of=new bs=1048576 seek=900; rm gone`)
	p.wantDiff(from, p.snap(), "modified a +1 -0; deleted gone; modified grown; added new; renamed moved>there")
}
