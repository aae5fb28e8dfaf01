// Package binary finds our two programs, and keeps the copies of them that agents call. An agent shows
// an error for each hook whose program is missing, and the originals may be moved, or be a temporary
// file of `go run`.
package binary

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"

	"agent-hud/internal/store"
)

// The file names of the two programs, which are shipped side by side.
const (
	mainName = "agent-hud"
	hookName = "agent-hud-hook"
)

// version is set by the Makefile.
var version string

// Version is the tag or the commit that the running program was built from.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return strings.TrimPrefix(cmp.Or(version, info.Main.Version), "v")
}

// VersionOf runs either program to ask for its Version.
func VersionOf(ctx context.Context, path string) (string, error) {
	out, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return "", err
	}
	words := strings.Fields(string(out))
	if len(words) == 0 {
		return "", fmt.Errorf("%s prints no version", path)
	}
	return words[len(words)-1], nil
}

// Main returns the path of the full agent-hud, for a hook to run: the running program, or the one
// beside it if this is agent-hud-hook.
func Main() (string, error) {
	self, err := os.Executable()
	if filepath.Base(self) == hookName {
		return filepath.Join(filepath.Dir(self), mainName), nil
	}
	return self, err
}

// Path is the copy of agent-hud.
func Path() string { return store.Path("bin", mainName) }

// HookPath is what agents call for hooks and the status line. It is the copy of agent-hud-hook, or with
// none of the right version a link to Path, which takes the same arguments.
func HookPath() string { return store.Path("bin", hookName) }

// HookMissing reports that there is nothing at HookPath.
func HookMissing() bool {
	_, err := os.Stat(HookPath())
	return err != nil
}

// HookIsLink reports that the full agent-hud stands in for agent-hud-hook.
func HookIsLink() bool { return sameFile(HookPath(), Path()) }

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
