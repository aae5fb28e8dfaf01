package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"agent-hud/cgc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"

	"github.com/fsnotify/fsnotify"
)

// allocated is how many bytes work allocates.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestForgettingADirectoryCostsTheSameInALargerTree(t *testing.T) {
	costOfEach := func(count int) uint64 {
		p := newProject(t)
		dir := func(i int) string { return p.path(fmt.Sprintf("tree/%04d", i)) }
		for i := range count {
			p.must(os.MkdirAll(dir(i), 0o700))
		}
		w := p.Watch(watch.Native(), cgc.Tree{})
		defer w.Close()
		_, err := w.Scan()
		p.must(err)
		bytes := allocated(func() {
			for i := range count {
				w.matters(fsnotify.Event{Name: dir(i), Op: fsnotify.Remove})
			}
		})
		if left := w.watcher.Len(); left != 2 {
			t.Errorf("%d watches are left, want the root and tree", left)
		}
		return bytes / uint64(count)
	}
	if small, large := costOfEach(100), costOfEach(1000); large > 2*small+100 {
		t.Errorf("each directory takes %d bytes among 100, and %d among 1,000", small, large)
	}
}

func TestNoConfigYAMLTakesMuchMemory(t *testing.T) {
	aliases, merges := "a0: &a0 [x, x]\n", "a0: &a0 {x: y}\n"
	for i := 1; i < 18; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
	}
	for name, text := range map[string]string{
		"aliases":       aliases + "database: *a17\n",
		"merges":        merges + "<<: *a17\n",
		"merge of self": "contexts: &a {<<: *a}\nmode: named\ndefault_context: work\n",
		"nested lists":  "a: " + strings.Repeat("[", 9000) + strings.Repeat("]", 9000),
		"long name":     strings.Repeat("a", 1000) + ": [" + strings.Repeat("1,", 60_000) + "]",
		"repeated key":  strings.Repeat("a: 1\n", 5000),
	} {
		p := newProject(t)
		p.write(filepath.Join(p.Home, settingsDir, "config.yaml"), text)
		if bytes := allocated(func() { Resolve(p.Root, cgc.Env{"HOME=" + p.Home}) }); bytes > 60<<20 {
			t.Errorf("%s: allocated %d MB", name, bytes>>20)
		}
	}
}

func TestIgnoreRulesCostLittleWhateverTheirShape(t *testing.T) {
	name := strings.Repeat("a/", 30) + strings.Repeat("a", 200) + ".py"
	for _, rules := range []string{
		strings.Repeat("*a", 100) + "*b*\n",
		strings.Repeat("**/a*/", 25) + "*b*\n",
		strings.Repeat("{a,a}", 100) + "*\n",
		strings.Repeat("[", 100_000) + "\n",
		strings.Repeat("generated/file.py\n", 40_000),
	} {
		p := newProject(t, name)
		p.write(".gitignore", rules)
		var tree cgc.Tree
		if bytes := allocated(func() { tree = p.scan(cgc.Tree{}) }); bytes > 40<<20 || len(tree.Files) != 1 {
			t.Errorf("%.20q: allocated %d MB, found %d files", rules, bytes>>20, len(tree.Files))
		}
	}
}

// To take such a file for an empty one would be to see other files, or another database, than cgc does.
func TestFilePastItsLimitIsRefusedByName(t *testing.T) {
	for _, name := range []string{".gitignore", ".cgcignore", "~/.env", "~/config.yaml"} {
		p := newProject(t, "a.py")
		path := p.path(strings.Replace(name, "~", filepath.Join(p.Home, settingsDir), 1))
		p.write(path, "")
		p.must(os.Truncate(path, 1<<30))
		p.Setup = Resolve(p.Root, cgc.Env{"HOME=" + p.Home})
		_, scanErr := p.Scan(cgc.Tree{})
		_, probeErr := p.CanProbe()
		for _, err := range []error{scanErr, probeErr} {
			if err == nil || !strings.Contains(cgc.AsFault(err).Detail, path) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestTooManyIgnoreRulesAreRefused(t *testing.T) {
	for _, rules := range []string{strings.Repeat("a\n", ignoreFileLimit/2), strings.Repeat("*a*\n", patternLimit+1)} {
		p := newProject(t)
		p.write(".gitignore", rules)
		if _, err := p.Scan(cgc.Tree{}); !errors.Is(err, cgc.ErrSettingsTooLarge) {
			t.Errorf("%.10q: got %v", rules, err)
		}
	}
}

func TestPipeInPlaceOfAFileDoesNotHang(t *testing.T) {
	p := newProject(t, "a.py")
	for _, path := range []string{p.path(".gitignore"), p.path("b.py")} {
		p.must(syscall.Mkfifo(path, 0o600))
	}
	if tree := p.scan(cgc.Tree{}); len(tree.Files) != 1 {
		t.Errorf("got %v", tree.Files)
	}
	t.Setenv(store.HomeEnv, t.TempDir())
	p.must(store.Save(p.SavedPath(), Saved{Index: cgc.Index{Status: cgc.Verified}}))
	p.must(syscall.Mkfifo(p.ManifestPath(), 0o600))
	if saved, _ := p.Load(); saved.Index.Status != cgc.Unverified {
		t.Errorf("got %v", saved.Index)
	}
}
