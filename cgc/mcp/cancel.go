package mcp

import (
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

// errCancelled ends a call that its client has cancelled. The protocol wants no reply to such a
// call, but the SDK sends one for every call, so cancelFilter takes it out again.
var errCancelled = &jsonrpc.Error{Code: -32800, Message: "cancelled"}

// cancelFilter relies on the SDK writing one message at a time.
type cancelFilter struct{ io.WriteCloser }

func (f cancelFilter) Write(message []byte) (int, error) {
	if gjson.GetBytes(message, "error.code").Int() == errCancelled.Code {
		return len(message), nil
	}
	return f.WriteCloser.Write(message)
}
