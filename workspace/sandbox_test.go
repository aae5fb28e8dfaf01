package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestSandboxFollowsLinks(t *testing.T) {
	top := RealDir(t.TempDir())
	in := func(path string) string { return filepath.Join(top, path) }
	if err := errors.Join(
		os.Mkdir(in("shop"), 0o700), os.Mkdir(in("shop2"), 0o700), os.Mkdir(in("库"), 0o700),
		os.Symlink(in("shop2"), in("shop/out")), os.Symlink(in("new"), in("shop/dangling")), os.Symlink(in("库"), in("link")),
	); err != nil {
		t.Fatal(err)
	}
	sandbox := Sandbox{Dir: in("shop"), More: []string{"", " " + in("link")}}
	for path, want := range map[string]string{
		".": in("shop"), "new/report.md": in("shop/new/report.md"), "../link/a": in("库/a"),
		"..": "", "../shop2": "", "out/a": "", "dangling": "", "/": "",
	} {
		if got, err := sandbox.Resolve(path); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}
