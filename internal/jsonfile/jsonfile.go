// Package jsonfile edits a user's JSON file and keeps every byte that need not change.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\uFEFF"
	maxSize       = 16 << 20
)

// File is a JSON object read from disk, with its layout.
type File struct {
	// Existed is false if there was no file to read.
	Existed bool

	path   string // with links resolved, so that writing keeps them
	mode   fs.FileMode
	hasBOM bool
	root   hujson.Value
}

// Read loads the object at path. A missing or empty file is an empty object.
func Read(path string) (*File, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		f := &File{path: path, mode: 0o600}
		return f, f.parse(nil)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("%s is a broken link: %w", path, err)
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, fmt.Errorf("%s must be a regular file of at most %d MiB", path, maxSize>>20)
	}
	text, err := os.ReadFile(target)
	if err != nil {
		return nil, err
	}
	f := &File{Existed: true, path: target, mode: info.Mode().Perm()}
	if err := f.parse(text); err != nil {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return f, nil
}

func (f *File) parse(text []byte) (err error) {
	text, f.hasBOM = bytes.CutPrefix(text, []byte(byteOrderMark))
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	// hujson alone would accept comments and trailing commas, which are not JSON.
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); bad {
		line := 1 + bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n"))
		return fmt.Errorf("not valid JSON, or not UTF-8, at line %d: %w", line, syntax)
	}
	if f.root, err = hujson.Parse(text); err != nil {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	if asObject(&f.root) == nil {
		return errors.New("not a JSON object")
	}
	return nil
}

func (f *File) text() []byte {
	if f.hasBOM {
		return append([]byte(byteOrderMark), f.root.Pack()...)
	}
	return f.root.Pack()
}

// Write replaces the file atomically and keeps its mode. An unchanged file is not touched.
func (f *File) Write() error {
	text, dir := f.text(), filepath.Dir(f.path)
	if old, err := os.ReadFile(f.path); err == nil && bytes.Equal(old, text) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(f.path, text, f.mode, renameio.WithStaticPermissions(f.mode), renameio.WithTempDir(dir))
}
