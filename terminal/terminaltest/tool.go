package terminaltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/internal/shell"
)

// A Call is one run of a stand-in's tool.
type Call struct {
	Args, Env []string
}

// Getenv looks in the caller's environment.
func (c Call) Getenv(name string) string {
	for _, entry := range c.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

type reply struct{ Output, Error string }

// ErrUsage marks a command line that the terminal's reference does not allow. It fails the test, even if the adapter
// ignores the error.
var ErrUsage = errors.New("not in the reference")

// Tool puts a program on the PATH that is answered by handle.
func (m *Model) Tool(name string, handle func(Call) (string, error)) {
	dir := ShortDir(m.t)
	socket := filepath.Join(dir, "socket")
	listener, err := net.Listen("unix", socket)
	must(m.t, err)
	m.t.Cleanup(func() { _ = listener.Close() })
	script := "#!/bin/sh\nexec " + shell.Join(testBinary(), asTool, socket) + ` "$@"` + "\n"
	must(m.t, os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700)) //nolint:gosec // It is a program.
	m.t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			var call Call
			if json.NewDecoder(conn).Decode(&call) == nil {
				_ = json.NewEncoder(conn).Encode(m.answer(call, handle))
			}
			_ = conn.Close()
		}
	}()
}

func (m *Model) answer(call Call, handle func(Call) (string, error)) reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.quit || m.t.Context().Err() != nil {
		return reply{Error: "the terminal is not running"}
	}
	output, err := handle(call)
	if errors.Is(err, ErrUsage) {
		m.t.Errorf("%q: %v", call.Args, err)
	}
	if err != nil {
		return reply{Error: err.Error()}
	}
	return reply{Output: output}
}

// callModel is the tool's side.
func callModel(socket string, args []string) (status int) {
	r := reply{Error: "the terminal is not running"}
	if conn, err := net.Dial("unix", socket); err == nil {
		defer conn.Close()
		_ = json.NewEncoder(conn).Encode(Call{args, os.Environ()})
		_ = json.NewDecoder(conn).Decode(&r)
	}
	fmt.Print(r.Output)
	fmt.Fprint(os.Stderr, r.Error)
	return min(len(r.Error), 1)
}

// Parse reads a command line by a reference, in which each entry is like "pane split ID --ratio= --no-focus". A word
// in capitals is an argument, an option that ends in "=" takes a value, and "--" allows a command after it. Parse
// returns the entry's leading words, the arguments and options by name, and that command.
func Parse(args []string, reference ...string) (name string, values map[string]string, command []string, err error) {
	for _, entry := range reference {
		words := strings.Fields(entry)
		n := slices.IndexFunc(append(words, "-"), func(word string) bool { return word[0] < 'a' })
		if len(args) >= n && slices.Equal(args[:n], words[:n]) {
			values, command, err = parseRest(args[n:], words[n:])
			return strings.Join(words[:n], " "), values, command, err
		}
	}
	return "", nil, nil, fmt.Errorf("the command is %w", ErrUsage)
}

func parseRest(args, allowed []string) (values map[string]string, command []string, err error) {
	values = map[string]string{}
	wanted := slices.DeleteFunc(slices.Clone(allowed), func(word string) bool { return word[0] == '-' })
	for ; len(args) > 0 && command == nil; args = args[1:] {
		switch arg := args[0]; {
		case arg == "--" && slices.Contains(allowed, arg):
			command = args[1:]
		case !strings.HasPrefix(arg, "-") && len(wanted) > 0:
			values[wanted[0]], wanted = arg, wanted[1:]
		case slices.Contains(allowed, arg+"=") && len(args) > 1:
			values[arg], args = args[1], args[1:]
		case strings.HasPrefix(arg, "-") && slices.Contains(allowed, arg):
			values[arg] = "true"
		default:
			return nil, nil, fmt.Errorf("%q is %w", arg, ErrUsage)
		}
	}
	if len(wanted) > 0 {
		return nil, nil, fmt.Errorf("leaving out %s is %w", wanted[0], ErrUsage)
	}
	return values, command, nil
}

// ShortDir is a temporary directory whose path is short enough for a socket.
func ShortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "hud") //nolint:usetesting // The test's own has a long path.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
