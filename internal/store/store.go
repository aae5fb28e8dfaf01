// Package store owns the state directory: where it is, its private modes, its versioned records and
// the error log.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"agent-hud/internal/regular"
	"agent-hud/internal/sparse"
)

// Nothing in the state directory is for other users.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

// HomeEnv names the variable that moves the state directory.
const HomeEnv = "AGENT_HUD_HOME"

const (
	recordVersion = 1
	// recordLimit leaves room for the largest record, a gate that lists a whole project as drift.
	recordLimit = 32 << 20
)

// Path joins elem to the state directory.
func Path(elem ...string) string {
	return filepath.Join(home(), filepath.Join(elem...))
}

func home() string {
	if dir := os.Getenv(HomeEnv); dir != "" {
		if abs, err := filepath.Abs(dir); err == nil {
			return abs
		}
	}
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "agent-hud")
	}
	// The leading slash keeps an account with no home from meaning the workspace.
	return filepath.Join("/", os.Getenv("HOME"), ".local", "state", "agent-hud")
}

// DataPath joins elem to the data directory, which holds what an agent would miss if the state
// directory were deleted under it. Each state directory has its own.
func DataPath(elem ...string) string {
	dir := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join("/", os.Getenv("HOME"), ".local", "share")
	}
	return filepath.Join(dir, "agent-hud", Key(home()), filepath.Join(elem...))
}

// Key turns any text into a short name that is safe as one path element.
func Key(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

type record[T any] struct {
	Version int `json:"v"`
	Data    T   `json:"data"`
}

// Load reads the record that Save wrote.
func Load[T any](path string) (T, error) {
	var zero T
	raw, err := regular.Read(path, recordLimit)
	if err != nil {
		return zero, err
	}
	var rec record[T]
	if err := sparse.Unmarshal(raw, &rec); err != nil {
		return zero, fmt.Errorf("%s: %w", path, err)
	}
	if rec.Version != recordVersion {
		return zero, fmt.Errorf("%s: record version %d, this agent-hud reads %d", path, rec.Version, recordVersion)
	}
	return rec.Data, nil
}

// Save writes value as a versioned record, atomically as WriteFile does.
func Save[T any](path string, value T) error {
	raw, err := json.Marshal(record[T]{recordVersion, value})
	if err != nil {
		return err
	}
	return WriteFile(path, raw)
}

// SaveInPlace is Save for a record that is cheap to lose. It is not atomic, since a
// rename over a file would add a tenth to a hook's time.
func SaveInPlace[T any](path string, value T) error {
	raw, err := sparse.Marshal(record[T]{recordVersion, value})
	if err != nil {
		return err
	}
	file, size, err := regular.Open(path, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	if _, err = file.Write(raw); err == nil && size > int64(len(raw)) {
		err = file.Truncate(int64(len(raw)))
	}
	return errors.Join(err, file.Close())
}

// WriteFile replaces a private file atomically, creating its directory. It
// leaves equal content alone, so that watchers wake only for a change.
func WriteFile(path string, content []byte) error {
	if regular.Holds(path, content) {
		return nil
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, DirMode); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithPermissions(FileMode))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // After the rename there is nothing to remove.
	if _, err := file.Write(content); err != nil {
		return err
	}
	// No fsync: a hook must not wait for the disk, and each record can be made again.
	return os.Rename(file.Name(), path)
}
