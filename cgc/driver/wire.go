package driver

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"log"

	"github.com/sourcegraph/jsonrpc2"
)

// messageLimit holds the paths of 300,000 files.
const messageLimit = 32 << 20

// Connect speaks MCP's JSON-RPC over two streams, and closes out when in ends.
// A line that is no message goes to stray: cgc prints its noise among them.
func Connect(ctx context.Context, in io.Reader, out io.WriteCloser, stray io.Writer, handler jsonrpc2.Handler) *jsonrpc2.Conn {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, messageLimit)
	return jsonrpc2.NewConn(ctx, wire{lines, out, stray}, handler, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
}

// IgnoreRequests is the handler of a client that has nothing to offer its server.
func IgnoreRequests() jsonrpc2.Handler {
	return jsonrpc2.HandlerWithError(func(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) (any, error) { return nil, nil })
}

type wire struct {
	lines *bufio.Scanner
	io.WriteCloser
	stray io.Writer
}

func (w wire) WriteObject(message any) error { return json.NewEncoder(w).Encode(message) }

func (w wire) ReadObject(message any) error {
	for w.lines.Scan() {
		if line := w.lines.Text(); len(line) > 0 && line[0] == '{' && json.Unmarshal(w.lines.Bytes(), message) == nil {
			return nil
		} else if _, err := io.WriteString(w.stray, line+"\n"); err != nil {
			return err
		}
	}
	return io.EOF
}
