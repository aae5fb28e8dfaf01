package workspace

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestRootAgreesWithGit(t *testing.T) {
	for script, want := range map[string]string{
		"mkdir work/.git": "work/app",
		"mkdir work/.git; echo 'ref: refs/heads/main' >work/.git/HEAD": "work/app",
		"git init -q; mkdir work/.git":                                 ".",
		"git init -q work":                                             "work",
		"git init -q --separate-git-dir=elsewhere work":                "work",
	} {
		top := RealDir(t.TempDir())
		cmd := exec.Command("sh", "-ec", "mkdir -p work/app; "+script)
		cmd.Dir = top
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		if got := Root(filepath.Join(top, "work/app")); got != filepath.Join(top, want) {
			t.Errorf("after %s the root is %s, want %s", script, got, want)
		}
	}
}
