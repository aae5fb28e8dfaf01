package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"agent-hud/cgc"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
)

// A connection carries one request and then replies, each a line of JSON.
type request struct {
	Op      op             `json:"op"`
	Site    site           `json:"site"`
	Private *cgc.Env       `json:"private,omitempty"`
	Call    cgc.Call       `json:"call,omitzero"`
	Errand  cgc.CLICommand `json:"errand,omitzero"`
}

type op string

const (
	opLeases    op = "leases"
	opTurnEnded op = "turn-ended"
	opAnswered  op = "answered"
	opLook      op = "look"
	opStatus    op = "status"
	opIndex     op = "index"
	opSync      op = "sync"
	opRebuild   op = "rebuild"
	opCall      op = "call"
	opErrand    op = "errand"
	opTools     op = "tools"
)

// The first reply is empty and says that the request was taken up. Those that
// follow are notes on progress, until one is Done.
type reply struct {
	Text   string     `json:"text,omitempty"`
	Done   bool       `json:"done,omitempty"`
	Result *Result    `json:"result,omitempty"`
	Fault  *cgc.Fault `json:"fault,omitempty"`
}

// The keeper inherits its socket and its lock from whoever starts it.
const (
	socketFD = 3
	lockFD   = 4
)

var (
	errHandover = errors.New("the graph's keeper does not answer")
	errCutShort = errors.New("the graph's keeper stopped before it had finished")
)

// socketPath is in the state directory, unless that makes it too long to bind.
func socketPath() (string, error) {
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

func dial() (net.Conn, error) {
	path, err := socketPath()
	if err != nil {
		return nil, err
	}
	return net.Dial("unix", path)
}

func dialOrStart() (net.Conn, error) {
	if conn, err := dial(); err == nil {
		return conn, nil
	}
	if err := start(); err != nil {
		return nil, err
	}
	return dial()
}

// start binds the socket itself and hands it over, so that callers can write
// at once and need not wait for the keeper to come up.
func start() error {
	if err := os.MkdirAll(store.Path("graph"), store.DirMode); err != nil {
		return err
	}
	lock, err := os.OpenFile(store.Path("graph", "keeper.lock"), os.O_RDWR|os.O_CREATE, store.FileMode)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return errHandover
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

func listen() (*os.File, error) {
	path, err := socketPath()
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path) // We hold the lock, so it is a dead keeper's.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(path, store.FileMode); err != nil {
		return nil, err
	}
	return listener.File()
}

// post sends a request and waits for no reply.
func post(conn net.Conn, req request) error {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(postLimit))
	return json.NewEncoder(conn).Encode(req)
}

// exchange sends a request and returns the last reply.
func exchange(ctx context.Context, conn net.Conn, req request, note func(string)) (reply, error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	replies := json.NewDecoder(conn)
	_ = conn.SetDeadline(time.Now().Add(redialFor)) // It may be frozen.
	if json.NewEncoder(conn).Encode(req) != nil || replies.Decode(new(reply)) != nil {
		return reply{}, errHandover
	}
	_ = conn.SetDeadline(time.Time{})
	for {
		var r reply
		if err := replies.Decode(&r); err != nil {
			return reply{}, errCutShort
		}
		if r.Done {
			return r, nil
		}
		if note != nil {
			note(r.Text)
		}
	}
}
