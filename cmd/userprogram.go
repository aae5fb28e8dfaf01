package cmd

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"agent-hud/workspace"
)

// foregroundJob runs the command line in $0 as a job of its own, so that Ctrl+C in it does not end the pane. A pane has
// no prompt to return to, so a job that Ctrl+Z stopped goes on.
const foregroundJob = `set -m; trap : INT
/bin/sh -c "trap : INT; $0" sh "$@"; status=$?
while [ $status -gt 128 ] && [ "$(kill -l $status)" = TSTP ]; do fg >/dev/null; status=$?; done
exit $status`

// userProgram runs a command line from the user's environment through the shell, as git does. The arguments stay text.
func userProgram(commandLine string, args ...string) *exec.Cmd {
	return exec.CommandContext(context.Background(), "/bin/sh", append([]string{"-c", foregroundJob, commandLine}, args...)...)
}

// Pager never asks git, whose settings a repository can supply. It runs outside the repository for the same reason:
// some pagers read them.
func (control) Pager(patch []byte) *exec.Cmd {
	pager := userProgram(cmp.Or(os.Getenv("GIT_PAGER"), os.Getenv("PAGER"), "less"))
	pager.Dir, pager.Stdin = "/", bytes.NewReader(patch)
	pager.Env = append(pager.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "R"))
	return pager
}

// Editor passes an absolute path, which no editor takes for an option or a command.
func (control) Editor(cwd, path string) (*exec.Cmd, error) {
	path = workspace.Abs(workspace.Root(cwd), path)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsAbs(path) {
		return nil, errors.New("no such file now: " + filepath.Base(path))
	}
	return userProgram(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$@"`, path), nil
}
