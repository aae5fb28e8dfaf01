package snapshot

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// copied is a file in a plain copy of the tree.
type copied struct {
	mode    fs.FileMode
	content string
}

func (p project) copyTree() map[string]copied {
	files := map[string]copied{}
	check(p.t, filepath.Walk(p.root, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case info.Name() == ".git":
			return filepath.SkipDir
		case info.IsDir() || info.Name() == "ignored":
			return nil
		}
		content, err := os.Readlink(path)
		if err != nil {
			var bytes []byte
			bytes, err = os.ReadFile(path)
			content = string(bytes)
		}
		files[path[len(p.root)+1:]] = copied{info.Mode() & (fs.ModeSymlink | 0o100), content}
		return err
	}))
	return files
}

// steps are what may happen in a turn. Each gets two paths and a number. One that cannot be done does nothing.
var steps = []string{
	`seq "$3" 40 >"$1"`, `seq "$3" 40 >"$1"`, `echo "$3" >>"$1"`, `printf 'x\0%s' "$3" >"$1"`, `printf 'no end\r\n%s' "$3" >"$1"`,
	`: >"$1"`, `touch -c "$1"`, `rm -f "$1"`, `mv "$1" "$2"`, `git mv "$1" "$2"`, `chmod +x "$1"`, `rm -f "$1"; ln -s "/none/$3" "$1"`,
	`echo "$3" >ignored`, `git add "$1"`, `git rm --cached "$1"`, `git checkout HEAD "$1"`, `commit "$3"`, `commit "$3"`,
	`git checkout -b "b$3"`, `git checkout -`, `git checkout HEAD~`, `git reset HEAD~`, `git reset --hard`, `git stash -u`, `git stash pop`,
	`git rebase main`, `git gc --prune=never`,
}

func TestAgreesWithCopies(t *testing.T) {
	paths := []string{"a", "b", "d/a", "d/e/f", "d.x", "-n", "* ?", ":(top)x", "tab\tand\nline", `q"\`, "店"}
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			path := func() string { return "./" + paths[random.IntN(len(paths))] }
			p := newProject(t, `echo ignored >.git/info/exclude`)
			ids, copies := []ID{p.snap()}, []map[string]copied{p.copyTree()}
			for range 10 {
				for range 6 {
					step, a, b := steps[random.IntN(len(steps))], path(), path()
					t.Logf("%s with %q, %q", step, a, b)
					p.sh(`mkdir -p d/e; (`+step+`) || true`, a, b, fmt.Sprint(random.IntN(9)))
				}
				earlier := random.IntN(len(ids))
				id, now := p.snap(), p.copyTree()
				p.checkDiff(ids[earlier], id, copies[earlier], now)
				p.undo(ids[earlier], id)
				if got := p.copyTree(); !maps.Equal(got, copies[earlier]) {
					t.Fatalf("git apply -R left\n%v, want\n%v", got, copies[earlier])
				}
				p.undo(id, ids[earlier])
				ids, copies = append(ids, id), append(copies, now)
			}
		})
	}
}

func (p project) checkDiff(from, to ID, before, after map[string]copied) {
	files, err := p.Diff(p.t.Context(), from, to)
	check(p.t, err)
	var got []string
	for _, f := range files {
		if got = append(got, f.Path); f.From != nil {
			got = append(got, *f.From)
		}
		for id, files := range map[ID]map[string]copied{from: before, to: after} {
			content, err := p.Read(p.t.Context(), id, f.Path)
			if want, exists := files[f.Path]; !exists && !os.IsNotExist(err) || exists && (err != nil || string(content) != want.content) {
				p.t.Fatalf("%q holds %q (%v), want %q", f.Path, content, err, want.content)
			}
		}
	}
	want := slices.DeleteFunc(keysOfBoth(before, after), func(path string) bool {
		old, was := before[path]
		now, is := after[path]
		return was == is && old == now
	})
	if slices.Sort(got); !slices.Equal(got, want) {
		p.t.Fatalf("changed %q, want %q", got, want)
	}
}
