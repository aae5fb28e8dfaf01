package snapshot

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "t", "GIT_AUTHOR_EMAIL": "t@example.com", "GIT_COMMITTER_NAME": "t", "GIT_COMMITTER_EMAIL": "t@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// project is a repository with a store.
type project struct {
	*Store
	t testing.TB
}

// newProject runs a script in a new repository.
func newProject(t testing.TB, script string) project {
	t.Helper()
	p := project{&Store{root: filepath.Join(t.TempDir(), `店 "a:b"`)}, t}
	check(t, os.Mkdir(p.root, 0o700))
	p.sh("git init -qb main; " + script)
	return p.at(p.root)
}

// at opens a new store for another work tree.
func (p project) at(root string) project {
	store, err := Open(filepath.Join(p.t.TempDir(), "state:1"), root)
	check(p.t, err)
	return project{store, p.t}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p project) sh(script string, args ...string) {
	p.t.Helper()
	const commit = `commit() { git add -A; git -c gc.auto=0 -c maintenance.auto=false commit -q --allow-empty -m "${1:-c}"; }; `
	cmd := exec.Command("sh", append([]string{"-ec", commit + script, "sh"}, args...)...)
	cmd.Dir = p.root
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v: %s", script, err, out)
	}
}

// untouched fails if work changes any byte or time under .git.
func (p project) untouched(work func()) {
	p.t.Helper()
	read := func() map[string]string {
		files := map[string]string{}
		check(p.t, filepath.Walk(filepath.Join(p.root, ".git"), func(path string, info fs.FileInfo, err error) error {
			content, _ := os.ReadFile(path)
			files[path] = fmt.Sprint(info.Mode(), info.ModTime()) + string(content)
			return err
		}))
		return files
	}
	before := read()
	work()
	if after := read(); !maps.Equal(before, after) {
		maps.DeleteFunc(after, func(path, state string) bool { return before[path] == state })
		p.t.Errorf("the repository was written: %q", keysOfBoth(after, nil))
	}
}

func (p project) snap() (id ID) {
	p.t.Helper()
	p.untouched(func() {
		var err error
		id, err = p.Take(p.t.Context())
		check(p.t, err)
	})
	return id
}

// diff describes the changes as in "modified a +1 -0; renamed b>c".
func (p project) diff(from, to ID) string {
	p.t.Helper()
	files, err := p.Diff(p.t.Context(), from, to)
	check(p.t, err)
	var rows []string
	for _, f := range files {
		if f.From != nil {
			f.Path = *f.From + ">" + f.Path
		}
		if f.Added != nil {
			f.Path += fmt.Sprintf(" +%d -%d", *f.Added, *f.Removed)
		}
		rows = append(rows, string(f.Change)+" "+f.Path)
	}
	return strings.Join(rows, "; ")
}

func (p project) patch(from, to ID, paths ...string) string {
	p.t.Helper()
	var patch bytes.Buffer
	p.untouched(func() { check(p.t, p.Patch(p.t.Context(), &patch, from, to, paths...)) })
	return patch.String()
}

func (p project) undo(from, to ID) {
	p.t.Helper()
	if patch := p.patch(from, to); strings.Contains(patch, "diff --git") {
		p.sh(`printf %s "$1" | git apply -R --whitespace=nowarn`, patch)
	}
}
