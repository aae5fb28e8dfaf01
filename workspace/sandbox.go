package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Sandbox is where a caller's paths may lead: below Dir, which relative ones
// start from, and below each of More.
type Sandbox struct {
	Dir  string
	More []string
}

// Resolve gives the path with no link in it, if that is inside. It need not exist.
func (s Sandbox) Resolve(path string) (string, error) {
	known, rest := filepath.Clean(Abs(s.Dir, path)), ""
	for _, err := os.Lstat(known); err != nil && known != "/"; _, err = os.Lstat(known) {
		known, rest = filepath.Dir(known), filepath.Join(filepath.Base(known), rest)
	}
	// This fails for a link to nothing, which a write would follow.
	if known, err := filepath.EvalSymlinks(known); err == nil {
		resolved := filepath.Join(known, rest)
		for _, root := range append([]string{s.Dir}, s.More...) {
			if root = strings.TrimSpace(root); root != "" && Contains(resolve(Abs(s.Dir, root)), resolved) {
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
