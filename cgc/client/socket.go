package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/sparse"
	"agent-hud/internal/store"
)

const (
	// sendTimeout is all that a hook will spend on a keeper that does not read.
	sendTimeout = 20 * time.Millisecond
	// lookTimeout is how long LiveGate waits for the keeper.
	lookTimeout = 2 * time.Second
	// redialEvery and redialFor carry a command over a keeper's start or exit.
	redialEvery = 20 * time.Millisecond
	redialFor   = 10 * time.Second
)

// SyncWaitTimeout is how long a query waits for a sync. After that it is answered with a caveat.
const SyncWaitTimeout = 10 * time.Second

// The keeper inherits its socket and its lock from whoever starts it.
const (
	SocketFD = 3
	LockFD   = 4
)

var (
	// ErrNoAnswer means that a keeper holds the lock and does not answer, as while it exits.
	ErrNoAnswer = errors.New("the graph's keeper does not answer")
	errCutShort = errors.New("the graph's keeper stopped before it had finished")
)

// SocketPath is in the state directory, unless that makes it too long to bind.
func SocketPath() (string, error) {
	const longest = 103 // macOS; Linux allows four more
	path := store.Path("graph", "keeper.sock")
	if len(path) <= longest {
		return path, nil
	}
	dir := fmt.Sprintf("/tmp/agent-hud-%d", os.Getuid())
	_ = os.Mkdir(dir, store.DirMode)
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if info.Mode() != os.ModeDir|store.DirMode || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is not a private directory of yours", dir)
	}
	return filepath.Join(dir, store.Key(path)+".sock"), nil
}

// newSocket opens a unix socket and returns it with the keeper's address. It uses
// system calls because linking package net slows the start of every hook.
func newSocket() (int, *syscall.SockaddrUnix, error) {
	path, err := SocketPath()
	if err != nil {
		return 0, nil, err
	}
	syscall.ForkLock.RLock() // macOS cannot set close-on-exec in the same call.
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return 0, nil, os.NewSyscallError("socket", err)
	}
	syscall.CloseOnExec(fd)
	_ = syscall.SetNonblock(fd, true) // so that deadlines work
	return fd, &syscall.SockaddrUnix{Name: path}, nil
}

// A connection is a socket that leads to the keeper. It is a bare descriptor, since an os.File sets up the poller.
type connection int

func dial() (connection, error) {
	fd, addr, err := newSocket()
	if err != nil {
		return 0, err
	}
	if err := syscall.Connect(fd, addr); err != nil {
		_ = syscall.Close(fd)
		return 0, &os.PathError{Op: "connect", Path: addr.Name, Err: err}
	}
	return connection(fd), nil
}

func (c connection) close() error { return syscall.Close(int(c)) }

func listen() (*os.File, error) {
	fd, addr, err := newSocket()
	if err != nil {
		return nil, err
	}
	_ = os.Remove(addr.Name) // We hold the lock, so it is a dead keeper's.
	if err := cmp.Or(syscall.Bind(fd, addr), syscall.Chmod(addr.Name, uint32(store.FileMode)), syscall.Listen(fd, syscall.SOMAXCONN)); err != nil {
		_ = syscall.Close(fd)
		return nil, &os.PathError{Op: "listen", Path: addr.Name, Err: err}
	}
	return os.NewFile(uintptr(fd), addr.Name), nil
}

func dialOrStart() (connection, error) {
	conn, err := dial()
	if err == nil || forbidden(err) {
		return conn, explainSandbox(err)
	}
	if err := StartKeeper(); err != nil {
		return 0, explainSandbox(err)
	}
	return dial()
}

// StartKeeper binds the socket itself and hands it over, so that callers can write
// at once and need not wait for the keeper to come up.
func StartKeeper() error {
	if err := os.MkdirAll(store.Path("graph"), store.DirMode); err != nil {
		return err
	}
	lock, err := os.OpenFile(store.Path("graph", "keeper.lock"), os.O_RDWR|os.O_CREATE, store.FileMode)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrNoAnswer
	} else if err != nil {
		return err
	}
	socket, err := listen()
	if err != nil {
		return err
	}
	defer socket.Close()
	program, err := binary.Main()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, "keeper")
	cmd.Env = append(os.Environ(), store.HomeEnv+"="+store.Path())
	cmd.ExtraFiles = []*os.File{socket, lock}
	return proc.Detach(cmd)
}

// post sends a request, waits for no reply and closes the connection.
func (c connection) post(req Request) error {
	defer c.close() // What was written stays queued.
	line, err := sparse.Marshal(req)
	if err != nil {
		return err
	}
	line = append(line, '\n')
	_ = syscall.SetsockoptTimeval(int(c), syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, new(syscall.NsecToTimeval(int64(sendTimeout))))
	_ = syscall.SetNonblock(int(c), false)
	if written, err := syscall.Write(int(c), line); written < len(line) {
		return os.NewSyscallError("write to the keeper", cmp.Or(err, io.ErrShortWrite))
	}
	return nil
}

// exchange sends a request, returns the last reply and closes the connection.
func (c connection) exchange(ctx context.Context, req Request, note func(string)) (Reply, error) {
	conn := os.NewFile(uintptr(c), "keeper")
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	replies := json.NewDecoder(conn)
	_ = conn.SetDeadline(time.Now().Add(redialFor)) // It may be frozen.
	if json.NewEncoder(conn).Encode(req) != nil || replies.Decode(new(Reply)) != nil {
		return Reply{}, ErrNoAnswer
	}
	_ = conn.SetDeadline(time.Time{})
	for {
		var r Reply
		if err := replies.Decode(&r); err != nil {
			return Reply{}, errCutShort
		}
		if r.Done {
			return r, nil
		}
		if note != nil {
			note(r.Text)
		}
	}
}
