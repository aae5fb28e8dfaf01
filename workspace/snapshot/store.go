// Package snapshot records the state of a git work tree, and compares such records.
//
// A snapshot is HEAD and the files that differ from it. Those files go to a private object store, and the rest is
// borrowed from the repository. Whatever writes to the store cannot see the repository's objects, since git would
// touch the ones that it found there.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"agent-hud/workspace"
	"agent-hud/workspace/git"
)

const (
	// MaxFileSize is the size past which a file is named, but neither read nor stored.
	MaxFileSize = 4 << 20
	// Budget is the most disk space that a store takes. In its last quarter, files are only named.
	Budget = 256 << 20
)

// The errors that callers tell apart.
var (
	ErrNoRepository = errors.New("not a git repository")
	ErrGone         = errors.New("the snapshot is gone")
	ErrNotStored    = errors.New("the file's content was not stored")
	ErrFull         = errors.New("the session's snapshots have used up their space")
)

// ID names a snapshot within its store.
type ID string

// Store holds the snapshots of one work tree. Any number of goroutines and processes may use it at once.
type Store struct {
	dir, root string
}

// Open returns the store in dir, a private directory, for the work tree whose top is root. Snapshots
// outlive their work tree, so a store that has some opens without it.
func Open(dir, root string) (*Store, error) {
	s := &Store{dir: dir}
	if root == "" || workspace.TooBroad(root) || !workspace.IsCheckout(root) && !s.created() {
		return nil, fmt.Errorf("%s: %w", root, ErrNoRepository)
	}
	var dirErr, rootErr error
	s.dir, dirErr = filepath.Abs(dir)
	s.root, rootErr = filepath.Abs(root)
	if err := errors.Join(dirErr, rootErr, os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Store) created() bool {
	_, err := os.Stat(s.path("HEAD"))
	return err == nil
}

func (s *Store) path(parts ...string) string { return filepath.Join(s.dir, filepath.Join(parts...)) }

// create makes the store a bare repository with the same hash function as repo, unless it is one.
func (s *Store) create(ctx context.Context, repo *git.Repo) error {
	if s.created() {
		return nil
	}
	format, err := repo.Run(ctx, git.Command{Args: []string{"rev-parse", "--show-object-format"}})
	if err != nil {
		return err
	}
	config := fmt.Sprintf("[core]\nrepositoryFormatVersion = 1\nbare = true\nattributesFile = /dev/null\n"+
		"bigFileThreshold = %d\n[extensions]\nobjectFormat = %s", MaxFileSize, format)
	if err := errors.Join(
		os.MkdirAll(s.path("objects"), 0o700),
		os.MkdirAll(s.path("refs"), 0o700),
		renameio.WriteFile(s.path("config"), []byte(config), 0o600),
	); err != nil {
		return err
	}
	return renameio.WriteFile(s.path("HEAD"), []byte("ref: refs/heads/none\n"), 0o600)
}

// reader runs git on the store and on the objects that some snapshots borrow. Its commands must only read.
type reader struct {
	*Store
	env []string
}

func (s *Store) reader(snapshots ...*manifest) reader {
	var dirs []string
	for _, m := range snapshots {
		for _, dir := range m.ObjectDirs {
			dirs = append(dirs, git.Quote(dir))
		}
	}
	return reader{s, []string{
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(dirs, ":"),
		"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_LITERAL_PATHSPECS=1",
	}}
}

// git runs a command that needs the given objects, and fails with ErrGone if one of them is missing.
func (r reader) git(ctx context.Context, needs []string, args ...string) (string, error) {
	repo := git.OpenOwn(r.dir)
	out, err := repo.Run(ctx, git.Command{Args: args, Env: r.env})
	if err == nil {
		return out, nil
	}
	input := strings.NewReader(strings.Join(needs, "\n"))
	found, _ := repo.Run(ctx, git.Command{Args: []string{"cat-file", "--batch-check"}, Env: r.env, Stdin: input})
	if strings.Contains(found, " missing\n") {
		return "", ErrGone
	}
	return "", err
}
