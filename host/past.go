package host

import (
	"errors"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"agent-hud/internal/parallel"
	"agent-hud/workspace"
)

// Stamp returns a number that changes whenever a file does, or 0 if there is no such file.
// The stamp of several files is the sum of theirs.
func Stamp(path string) uint64 {
	var stat unix.Stat_t // os.Stat would allocate, for each of thousands of files.
	err := unix.Stat(path, &stat)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &stat)
	}
	if err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return 0
	}
	var space [160]byte
	facts := strconv.AppendInt(append(space[:0], filepath.Base(path)...), stat.Size, 36)
	return Hash(strconv.AppendInt(append(facts, ' '), stat.Mtim.Nano(), 36))
}

// SessionsIn lists the sessions in each of the places, such as folders or files, on all cores.
func SessionsIn[T any](places []T, list func(T) ([]PastSession, error)) ([]PastSession, error) {
	var mu sync.Mutex
	var failures error
	lists := parallel.Map(places, func(place T) []PastSession {
		sessions, err := list(place)
		if err != nil {
			mu.Lock()
			defer mu.Unlock()
			failures = errors.Join(failures, err)
		}
		return sessions
	})
	return slices.Concat(lists...), failures
}

// Hash stands for a text in a Progress, which must not hold the text itself.
func Hash(text []byte) uint64 {
	sum := fnv.New64a()
	_, _ = sum.Write(text)
	return sum.Sum64()
}

// AddAccount appends an account, unless it is there already.
func AddAccount(accounts []Account, account Account) []Account {
	if slices.ContainsFunc(accounts, func(other Account) bool { return maps.Equal(other, account) }) {
		return accounts
	}
	return append(accounts, account)
}

// AccountsBy is Historian.Accounts for an agent whose records lie where one variable leads, as dir works out.
func AccountsBy(name string, dir func(env map[string]string) string, env map[string]string) (accounts []Account) {
	envs := []map[string]string{env}
	if env == nil {
		envs = []map[string]string{PickEnv("HOME", name), PickEnv("HOME")}
	}
	for _, env := range envs {
		accounts = AddAccount(accounts, Account{name: RealDir(dir(env))})
	}
	return accounts
}

// RealDir returns the one spelling of a directory: absolute, and with no symbolic link.
func RealDir(dir string) string { return workspace.RealDir(dir) }

// ListDir is os.ReadDir, for which a missing directory is an empty one.
func ListDir(dir string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if os.IsNotExist(err) {
		return nil, nil
	}
	return entries, err
}

// IsDir reports whether an entry of dir is a directory, or a link to one.
func IsDir(dir string, entry os.DirEntry) bool {
	if entry.Type() != os.ModeSymlink {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err == nil && info.IsDir()
}

// InAccount returns a command line that runs command with the variable name leading to dir.
// The agent uses usual when that is not set.
func InAccount(name, dir, usual string, command ...string) []string {
	switch isUsual := dir == usual || RealDir(dir) == RealDir(usual); {
	case !isUsual:
		return append([]string{"env", name + "=" + dir}, command...)
	case os.Getenv(name) != "" && RealDir(os.Getenv(name)) != RealDir(dir):
		return append([]string{"env", "-u", name}, command...)
	}
	return command
}
