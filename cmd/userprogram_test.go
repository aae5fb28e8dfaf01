package cmd

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestTheEditorGetsAFileNameAsText(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const name = `-c $(echo x) "; a.go`
	if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("VISUAL", "printf '[%s]'")
	editor, err := control{}.Editor(dir, name)
	if err != nil {
		t.Fatal(err)
	}
	editor.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Leave the terminal of whoever runs the tests alone.
	if got, err := editor.Output(); err != nil || string(got) != "["+filepath.Join(dir, name)+"]" {
		t.Errorf("the editor got %q, %v", got, err)
	}
	if _, err := (control{}).Editor(dir, "deleted.go"); err == nil {
		t.Error("a deleted file would be opened")
	}
}

func TestGitPagerWinsAndGetsThePatch(t *testing.T) {
	t.Setenv("PAGER", "false")
	t.Setenv("GIT_PAGER", "tr a-z A-Z | cat")
	pager := control{}.Pager([]byte("+new\n"))
	pager.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if got, err := pager.Output(); err != nil || string(got) != "+NEW\n" {
		t.Errorf("the pager wrote %q, %v", got, err)
	}
}
