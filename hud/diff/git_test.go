package diff

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestEveryKindOfChangeThatGitWritesIsRead(t *testing.T) {
	const script = `git init -q; seq 50 >'old name'; echo a >link; echo a >gone; echo a >run; git add -A; before=$(git write-tree)
mv 'old name' 'new näme'; rm link gone; ln -s run link; chmod +x run; : >'an empty'; printf '\0' >'b "in'; echo '++ x' >'a b'
git add -A; git diff-index --cached -M -p --binary $before`
	git := exec.CommandContext(t.Context(), "/bin/sh", "-ec", script)
	git.Dir = t.TempDir()
	git.Env = append(git.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_DIR=.git")
	patch, err := git.Output()
	if err != nil {
		t.Fatal(err)
	}
	d, err := Parse(patch)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range d.Files {
		got = append(got, f.Path+": "+string(f.Change)+", "+d.Lines[f.Start+1].Text)
	}
	want := []string{
		"a b: added, ++ x", "an empty: added, no lines", `b "in: added, binary file`, "gone: deleted, a", "link: deleted, a", "link: added, run",
		"new näme: renamed, renamed from old name", "run: modified, mode 100755, was 100644",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}
