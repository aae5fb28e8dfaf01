package workspace

import (
	"os"
	"path/filepath"
)

// RealPath returns the one name of an existing file: absolute, with no symlink, and with its directories spelled as
// on disk. A Mac's volumes ignore case, so the spelling that was typed may be another.
func RealPath(path string) (string, error) { return realPath(path, spelling) }

func realPath(path string, spell func(dir string) string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil || spell == nil {
		return path, err
	}
	// A file can have several names, by hard links, and the kernel may give any of them.
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Join(spell(filepath.Dir(path)), filepath.Base(path)), nil
	}
	return spell(path), nil
}

// RealDir is RealPath for a directory that need not exist. Its name is the same before and after it is made.
func RealDir(dir string) string {
	if resolved, err := RealPath(dir); err == nil {
		return resolved
	}
	abs, err := filepath.Abs(dir)
	if err != nil || abs == "/" {
		return dir
	}
	return filepath.Join(RealDir(filepath.Dir(abs)), filepath.Base(abs))
}
