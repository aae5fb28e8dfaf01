package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Sandbox limits paths to those below Dir or below one of More. Relative paths start from Dir.
type Sandbox struct {
	Dir  string
	More []string
}

// Resolve follows the symlinks in path, and fails if the result is outside the sandbox. The file need not exist.
func (s Sandbox) Resolve(path string) (string, error) {
	existing, rest := filepath.Clean(Abs(s.Dir, path)), ""
	for _, err := os.Lstat(existing); err != nil && existing != "/"; _, err = os.Lstat(existing) {
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	// This fails for a dangling symlink, through which a write could leave the sandbox.
	if existing, err := RealPath(existing); err == nil {
		resolved := filepath.Join(existing, rest)
		for _, root := range append([]string{s.Dir}, s.More...) {
			if root = strings.TrimSpace(root); root != "" && Contains(RealDir(Abs(s.Dir, root)), resolved) {
				return resolved, nil
			}
		}
	}
	return "", fmt.Errorf("%q is outside the allowed roots: the directory that the agent started in, and CGC_ALLOWED_ROOTS", path)
}

// Contains reports whether path is dir or lies below it.
func Contains(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}
