package search

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeProject(t testing.TB, files map[string]string) string {
	root := t.TempDir()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
	}
	return root
}

func runGit(t *testing.T, dir string, args ...string) {
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func find(t testing.TB, root string, names ...string) *Result {
	r, err := Find(t.Context(), root, names...)
	must(t, err)
	return r
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func pathsOf(all []Occurrence) (paths []string) {
	for _, o := range all {
		paths = append(paths, o.Path)
	}
	return paths
}

func TestOccurrences(t *testing.T) {
	root := writeProject(t, map[string]string{"a.py": `from b import save
class Cart:
    def save(self):
        self.items[0].save()  # save
        later(save, "save", saved)
save()
`})
	// Many names take another way through the files than a few.
	for _, names := range []string{"save", "save a1 a2 a3 a4 a5 a6 a7 a8"} {
		var got []string
		for _, o := range find(t, root, strings.Fields(names)...).Occurrences("save") {
			shape := [...]string{Use: "use", Call: "call", Define: "define", Import: "import", Mention: "mention"}[o.Shape]
			got = append(got, fmt.Sprintf("%d %s %s|%s|%s", o.Line, shape, o.Qualifier, o.Owner, o.Function))
		}
		expect(t, got, "1 import ||", "3 define |Cart|", "4 call self.items[0]|Cart|save", "5 use |Cart|save", "5 mention |Cart|save", "6 call ||")
	}
}

func TestFilesSearched(t *testing.T) {
	const call = "total()\n"
	root := writeProject(t, map[string]string{
		"a.py": call, "build/b.cc": call, "gone.py": call, "notes.md": call, "node_modules/m/c.js": call, "clone/d.py": call,
		"binary.py": call + "\x00", "huge.js": call + strings.Repeat(" ", maxFileSize),
		".gitignore": "ignored.py\n", "ignored.py": call,
	})
	must(t, syscall.Mkfifo(filepath.Join(root, "pipe.py"), 0o600))
	must(t, os.Symlink("a.py", filepath.Join(root, "link.py")))
	runGit(t, filepath.Join(root, "clone"), "init")
	expect(t, pathsOf(find(t, root, "total").Occurrences("total")), "a.py", "build/b.cc", "clone/d.py", "gone.py", "ignored.py")

	runGit(t, root, "init")
	runGit(t, root, "add", "a.py", "gone.py")
	runGit(t, root, "commit", "-m", "Start")
	runGit(t, root, "worktree", "add", "trees/try")
	runGit(t, root, "config", "core.fsmonitor", "touch ran")
	must(t, os.Remove(filepath.Join(root, "gone.py")))
	r := find(t, root, "total")
	expect(t, pathsOf(r.Occurrences("total")), "a.py", "build/b.cc", "clone/d.py")
	expect(t, r.Skipped, "huge.js")
	if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
		t.Error("git ran the repository's program")
	}
}

func TestSubmodulesAreSearched(t *testing.T) {
	const call = "total()\n"
	root := writeProject(t, map[string]string{"a.py": call, "lib/b.py": call, "lib/inner/c.py": call, "lib/.gitignore": "ignored.py\n", "lib/ignored.py": call})
	for _, dir := range []string{"lib/inner", "lib", "."} {
		commitAll(t, filepath.Join(root, dir))
	}
	must(t, os.WriteFile(filepath.Join(root, "lib/new.py"), []byte(call), 0o600))
	expect(t, pathsOf(find(t, root, "total").Occurrences("total")), "a.py", "lib/b.py", "lib/inner/c.py", "lib/new.py")
}

func commitAll(t *testing.T, dir string) {
	runGit(t, dir, "init")
	runGit(t, dir, "add", ".")
	runGit(t, dir, "commit", "-m", "Start")
}

func TestEachRepositoryIsSearchedOnce(t *testing.T) {
	const call = "total()\n"
	root := writeProject(t, map[string]string{
		"api/a.py": call, "api/.gitignore": "ignored.py\n", "api/ignored.py": call, "web/b.py": call, "web/lib/c.py": call,
	})
	outside := writeProject(t, map[string]string{"d.py": call})
	commitAll(t, outside)
	commitAll(t, filepath.Join(root, "api"))
	runGit(t, filepath.Join(root, "web"), "init")
	runGit(t, filepath.Join(root, "web/lib"), "init")
	runGit(t, filepath.Join(root, "web"), "config", "core.fsmonitor", "touch ran")
	runGit(t, filepath.Join(root, "api"), "worktree", "add", ".agent/worktrees/try")
	runGit(t, filepath.Join(root, "api"), "worktree", "add", "../a-copy")
	runGit(t, outside, "worktree", "add", filepath.Join(root, "docs"))
	runGit(t, outside, "worktree", "add", filepath.Join(root, "docs2"))
	want := []string{"api/a.py", "docs/d.py", "web/b.py", "web/lib/c.py"}
	expect(t, pathsOf(find(t, root, "total").Occurrences("total")), want...)

	runGit(t, root, "init")
	expect(t, pathsOf(find(t, root, "total").Occurrences("total")), want...)
	if _, err := os.Stat(filepath.Join(root, "web/ran")); err == nil {
		t.Error("git ran the clone's program")
	}

	r, err := find(t, root, "total").Widen(t.Context(), []string{"a-copy/a.py", "api/ignored.py"}, "total")
	must(t, err)
	expect(t, pathsOf(r.Occurrences("total")), slices.Insert(want, 1, "api/ignored.py")...)
}

func TestClonesPastTheLimitAreNamed(t *testing.T) {
	files := map[string]string{}
	for n := range maxClones + 1 {
		files[fmt.Sprintf("c%03d/a.py", n)] = "total()\n"
	}
	root := writeProject(t, files)
	for name := range files {
		runGit(t, filepath.Join(root, filepath.Dir(name)), "init", "--template=")
	}
	r := find(t, root, "total")
	expect(t, r.SkippedClones, fmt.Sprintf("c%03d", maxClones))
	if got := len(r.Occurrences("total")); got != maxClones {
		t.Errorf("searched %d clones", got)
	}
}

func TestAByteOrderMarkIsNoIndentation(t *testing.T) {
	root := writeProject(t, map[string]string{"a.py": "\ufeffclass Cart:\n\tdef total(self): pass\n"})
	if got, want := find(t, root, "total").Definitions("total"), (Definition{"a.py", "total", "Cart", 2}); len(got) != 1 || got[0] != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Find(ctx, writeProject(t, map[string]string{"a.py": "f()"}), "f"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNear(t *testing.T) {
	root := writeProject(t, map[string]string{"a.py": "def total(): tota = 1\ndef get_user(): ...\ndef other(): ...\n"})
	for typo, want := range map[string][]string{"totl": {"total"}, "toatl": {"total"}, "getUser": {"get_user"}, "zebra": nil} {
		expect(t, find(t, root, typo).Near(typo, 3), want...)
	}
}

// BenchmarkRepetitive shows that no shape of source takes quadratic time.
func BenchmarkRepetitive(b *testing.B) {
	for _, piece := range []string{"f(", "f().", "f<", "a => ", "`${", "f = f\n", "def f():\n ", "let f = ", "{f:", "|f| ", "class f "} {
		b.Run(strings.TrimSpace(piece), func(b *testing.B) {
			src := strings.Repeat(piece, 100_000/len(piece))
			root := writeProject(b, map[string]string{"a.py": src, "a.ts": src, "a.go": src, "a.rs": src, "a.c": src})
			for b.Loop() {
				find(b, root, "f")
			}
		})
	}
}
