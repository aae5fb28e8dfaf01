package project

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/watch"
)

// project is a scratch workspace and the home of its owner.
type project struct {
	Setup
	t testing.TB
}

func newProject(t testing.TB, files ...string) project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	p := project{Resolve(root, cgc.Env{"HOME=" + t.TempDir()}), t}
	p.must(err)
	for _, path := range files {
		p.write(path, "pass\n")
	}
	return p
}

func (p project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p project) path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Root, path)
}

func (p project) write(path, content string) {
	p.t.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(path)), 0o700))
	p.must(os.WriteFile(p.path(path), []byte(content), 0o700))
}

func (p project) scan(known cgc.Tree) cgc.Tree {
	p.t.Helper()
	tree, err := p.Scan(known)
	p.must(err)
	return tree
}

func (p project) wantDrift(m cgc.Manifest, want ...cgc.FileDrift) {
	p.t.Helper()
	if got := m.Drift(p.scan(m.Tree)); !slices.Equal(got, want) {
		p.t.Errorf("drift = %v, want %v", got, want)
	}
}

func TestDriftFollowsContent(t *testing.T) {
	p := newProject(t, "a.py", "lib/b.go")
	m := cgc.Manifest{Tree: p.scan(cgc.Tree{})}

	p.must(os.Chtimes(p.path("a.py"), time.Now(), time.Now().Add(time.Hour)))
	p.write("README.md", "listed by name only")
	p.write("node_modules/x.js", "ignored")
	p.wantDrift(m)

	p.write("a.py", "edit\n")
	p.write("新 file.ts", "")
	p.must(os.RemoveAll(p.path("lib")))
	p.wantDrift(m, cgc.FileDrift{Path: "a.py", Change: cgc.Modified}, cgc.FileDrift{Path: "lib/b.go", Change: cgc.Deleted}, cgc.FileDrift{Path: "新 file.ts", Change: cgc.Added})

	p.write("a.py", "pass\n")
	p.write("lib/b.go", "pass\n")
	p.must(os.Remove(p.path("新 file.ts")))
	p.wantDrift(m)
}

func TestAFileThatReplacesAnotherIsDrift(t *testing.T) {
	p := newProject(t, "a.py", "x/y/z/b.py")
	m := cgc.Manifest{Tree: p.scan(cgc.Tree{})}
	m.Taken = m.Taken.Add(time.Minute)
	p.must(os.Rename(p.path("x/y/z/b.py"), p.path("x/y/z/c.py"))) // The number of files stays the same.
	p.wantDrift(m, cgc.FileDrift{Path: "x/y/z/b.py", Change: cgc.Deleted}, cgc.FileDrift{Path: "x/y/z/c.py", Change: cgc.Added})
	p.must(os.Remove(p.path("x/y/z/c.py"))) // No file that is left has changed.
	p.wantDrift(m, cgc.FileDrift{Path: "x/y/z/b.py", Change: cgc.Deleted})
}

func TestEditThatKeepsSizeAndTimeIsDrift(t *testing.T) {
	p := newProject(t, "a.py")
	info, err := os.Stat(p.path("a.py"))
	p.must(err)
	m := cgc.Manifest{Tree: p.scan(cgc.Tree{})}
	p.write("a.py", "edit\n")
	p.must(os.Chtimes(p.path("a.py"), info.ModTime(), info.ModTime()))
	p.wantDrift(m, cgc.FileDrift{Path: "a.py", Change: cgc.Modified})
}

func TestScanTrustsOnlyASettledStamp(t *testing.T) {
	p := newProject(t, "a.py")
	known := p.scan(cgc.Tree{})
	planted := cgc.File{Stamp: known.Files["a.py"].Stamp}
	known.Files["a.py"] = planted
	if p.scan(known).Files["a.py"] == planted {
		t.Error("a file written just before the last scan was not read again")
	}
	known.Taken = known.Taken.Add(time.Minute)
	if p.scan(known).Files["a.py"] != planted {
		t.Error("a file that had not moved was read again")
	}
}

func TestScanTakesWhatCGCParses(t *testing.T) {
	for name, c := range map[string]struct {
		gitignore, cgcignore string
		taken, left          []string
	}{
		"defaults": {
			taken: []string{".hidden.py", "a.d.ts", "layout/a.py", "vendor/a.go"},
			left:  []string{".py", "A.PY", "a.cc", "a.tf", "Build/a.py", "x/obj/a.cs"},
		},
		"anchors": {
			gitignore: "/top.py\nsrc/gen\r\n*_pb2.py\n",
			taken:     []string{"lib/src/gen/a.py", "lib/top.py"},
			left:      []string{"top.py", "src/gen/a.py", "x/a_pb2.py"},
		},
		"double stars": {
			gitignore: "**/tmp\ndocs/**\na/**/z.py\n{b,c}.py\n",
			taken:     []string{"b.py", "docstring.py", "notmp/a.py"},
			left:      []string{"tmp/a.py", "x/tmp/a.py", "docs/x/a.py", "a/z.py", "a/b/c/z.py", "{b,c}.py"},
		},
		"cgcignore wins": {
			gitignore: "gen/\n*.min.js\n", cgcignore: "!gen/\n!obj/\n",
			taken: []string{"gen/a.min.js", "obj/a.cs"}, left: []string{"a.min.js"},
		},
		"a directory's wildcard takes it whole": {
			gitignore: "gen/*\n!gen/keep.py\n", left: []string{"gen/keep.py"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, slices.Concat(c.taken, c.left)...)
			p.write(".gitignore", c.gitignore)
			p.write(".cgcignore", c.cgcignore)
			if got := slices.Sorted(maps.Keys(p.scan(cgc.Tree{}).Files)); !slices.Equal(got, c.taken) {
				t.Errorf("scanned %q, want %q", got, c.taken)
			}
		})
	}
}

func TestScanFollowsLinksToFilesOnly(t *testing.T) {
	p := newProject(t, "a.py")
	for link, target := range map[string]string{"link.py": "a.py", "loop": ".", "dangling.py": "gone", "zero.py": "/dev/zero"} {
		p.must(os.Symlink(target, p.path(link)))
	}
	p.must(syscall.Mkfifo(p.path("pipe.py"), 0o600))
	p.must(syscall.Mkfifo(p.path(".gitignore"), 0o600))
	if got := slices.Sorted(maps.Keys(p.scan(cgc.Tree{}).Files)); !slices.Equal(got, []string{"a.py", "link.py"}) {
		t.Errorf("scanned %q", got)
	}
}

func TestWatchFollowsNewAndRenamedDirectories(t *testing.T) {
	t.Run("watched", func(t *testing.T) { followChanges(t, newProject(t, "a.py"), watch.Native()) })
	t.Run("past the budget", func(t *testing.T) { followChanges(t, newProject(t, "a.py"), watch.Kqueue(0)) })
	t.Run("with a dangling link", func(t *testing.T) {
		p := newProject(t, "a.py")
		p.must(os.Symlink("gone", p.path(".env")))
		followChanges(t, p, watch.Native())
	})
}

func followChanges(t *testing.T, p project, kernel watch.Kernel) {
	t.Parallel()
	w := p.Watch(kernel, cgc.Tree{})
	defer w.Close()
	first, err := w.Scan()
	p.must(err)
	m := cgc.Manifest{Tree: first}
	await := func(want ...cgc.FileDrift) {
		t.Helper()
		for {
			select {
			case <-w.Changed:
			case <-time.After(20 * time.Second):
				t.Fatalf("no event led to %v", want)
			}
			if tree, _ := w.Scan(); slices.Equal(m.Drift(tree), want) {
				return
			}
		}
	}

	p.write("x/y/b.py", "")
	await(cgc.FileDrift{Path: "x/y/b.py", Change: cgc.Added})
	p.must(os.Rename(p.path("x"), p.path("z")))
	await(cgc.FileDrift{Path: "z/y/b.py", Change: cgc.Added})
	p.must(os.Remove(p.path("z/y/b.py")))
	await()
	p.write("z/y/c.py", "")
	await(cgc.FileDrift{Path: "z/y/c.py", Change: cgc.Added})
	p.write(".gitignore", "z/\n")
	await()
}

// BenchmarkScan is what a reader with no keeper pays for 50,000 unchanged files.
func BenchmarkScan(b *testing.B) {
	p := newProject(b)
	for i := range 50_000 {
		p.write(fmt.Sprintf("p%d/q%d/f%d.py", i/1000, i/20, i), fmt.Sprintf("def f%d(): pass\n", i))
	}
	var rules strings.Builder
	for i := range 50 {
		fmt.Fprintf(&rules, "*.ext%d\ndir%d/\n", i, i)
	}
	p.write(".gitignore", rules.String())
	git := func(args ...string) {
		p.must(exec.Command("git", append([]string{"-C", p.Root, "-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "gc.auto=0"}, args...)...).Run())
	}
	time.Sleep(clockTick) // Both distrust a file that has just been written.
	git("init")
	git("add", ".")
	git("commit", "-m", "All")
	raw := cgc.Manifest{Tree: p.scan(cgc.Tree{})}.Encode()

	var ours, gits time.Duration
	ourCPU, gitsCPU := p.cpuTime(syscall.RUSAGE_SELF), p.cpuTime(syscall.RUSAGE_CHILDREN)
	for b.Loop() {
		began := time.Now()
		m, err := cgc.DecodeManifest(raw)
		p.must(err)
		p.wantDrift(m)
		scanned := time.Now()
		git("status", "--porcelain")
		ours, gits = ours+scanned.Sub(began), gits+time.Since(scanned)
	}
	ourCPU, gitsCPU = p.cpuTime(syscall.RUSAGE_SELF)-ourCPU, p.cpuTime(syscall.RUSAGE_CHILDREN)-gitsCPU
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "scan-ms")
	b.ReportMetric(float64(ours)/float64(gits), "x-git-status")
	b.ReportMetric(float64(ourCPU)/float64(gitsCPU), "cpu/git-status")
}

func (p project) cpuTime(who int) time.Duration {
	var usage syscall.Rusage
	p.must(syscall.Getrusage(who, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func FuzzIgnoreRule(f *testing.F) {
	f.Add("!/a/**/[b-", "a/x/b.py")
	f.Fuzz(func(t *testing.T, line, path string) {
		ig := ignores{plain: map[plainRule]verdict{}}
		if ig.add(line); len(ig.rules) == 1 && ig.ignored(path, false) && ig.rules[0].negated {
			t.Error("a negated rule ignored a file")
		}
	})
}

func TestManifestListsOnlyWhatTheGraphHolds(t *testing.T) {
	p := newProject(t, "a.py", "edited.py", "no-grammar.el", "pom.xml")
	before := p.scan(cgc.Tree{})
	p.write("edited.py", "longer edit")
	m := p.ManifestOf(before, p.scan(before), []string{"a.py", "edited.py", "passing.py", "../linked.py"})
	p.write("edited.py", "pass\n")
	p.wantDrift(m, cgc.FileDrift{Path: "edited.py", Change: cgc.Modified}, cgc.FileDrift{Path: "no-grammar.el", Change: cgc.Added}, cgc.FileDrift{Path: "passing.py", Change: cgc.Deleted})
}

func TestChangedRemappingsAreDrift(t *testing.T) {
	p := newProject(t, "Till.sol", "remappings.txt", "lib/foundry.toml")
	tree := p.scan(cgc.Tree{})
	m := p.ManifestOf(tree, tree, []string{"Till.sol"})
	p.write("remappings.txt", "tax/=new/")
	p.write("lib/foundry.toml", "remappings = []")
	p.wantDrift(m, cgc.FileDrift{Path: "lib/foundry.toml", Change: cgc.Modified}, cgc.FileDrift{Path: "remappings.txt", Change: cgc.Modified})
}

func TestScanLeavesOutANestedWorktreeButNotASubmodule(t *testing.T) {
	p := newProject(t, "a.py", "trees/try/lib/a.py", "module/b.py", ".git/worktrees/try/commondir", ".git/modules/module/HEAD")
	p.write("trees/try/.git", "gitdir: "+p.path(".git/worktrees/try")+"\n")
	p.write("module/.git", "gitdir: ../.git/modules/module\n")
	if got := slices.Sorted(maps.Keys(p.scan(cgc.Tree{}).Files)); !slices.Equal(got, []string{"a.py", "module/b.py"}) {
		t.Errorf("scanned %v", got)
	}
	if !p.Ignores(p.path("trees/try"), true) || !p.Ignores(p.path("trees/try/lib/a.py"), false) || p.Ignores(p.path("module/b.py"), false) {
		t.Error("Ignores disagrees with the scan")
	}
	tree := p.scan(cgc.Tree{})
	p.wantDrift(p.ManifestOf(tree, tree, []string{"a.py", "module/b.py", "trees/try/lib/a.py"})) // cgc's own index takes it in.
}

func TestUnparsedFilesOutlastTheKeeper(t *testing.T) {
	p := newProject(t, "a.py", "broken.py", "a.el")
	tree := p.scan(cgc.Tree{})
	broken := cgc.UnparsedFile{Path: "broken.py", Reason: cgc.SyntaxError}
	m, err := cgc.DecodeManifest(p.ManifestOf(tree, tree, []string{"a.py", "broken.py"}, broken).Encode())
	p.must(err)
	if want := []cgc.UnparsedFile{{Path: "a.el", Reason: cgc.Skipped}, broken}; !slices.Equal(m.Unparsed, want) {
		t.Errorf("unparsed: %v", m.Unparsed)
	}
}
