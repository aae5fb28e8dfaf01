package keeper

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/internal/store"
)

// A caller is the client at the other end of a connection. Nothing that is sent to it blocks.
type caller struct {
	notes  chan string
	result chan client.Reply
	// left gets true if the client hangs up before its last reply, and is closed after that reply.
	left chan bool
}

// note passes on a line of progress, unless the client has fallen behind.
func (c caller) note(text string) {
	select {
	case c.notes <- text:
	default:
	}
}

// reply ends the request. It must be called exactly once.
func (c caller) reply(last client.Reply) { c.result <- last }

// A call is a request on its way to the router.
type call struct {
	client.Request
	caller caller
}

// accept passes on each new connection until ctx ends.
func accept(ctx context.Context, listener net.Listener, conns chan<- net.Conn) {
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for ctx.Err() == nil {
		conn, err := listener.Accept()
		if err == nil && !send(ctx, conns, conn) {
			_ = conn.Close() // The client will dial the next keeper.
		} else if err != nil && ctx.Err() == nil {
			store.Log("keeper", err)
			time.Sleep(acceptRetry) // Out of descriptors, until a watch gives its own back.
		}
	}
}

// serveConn reads one request, hands it to the router and writes the replies.
// A client that leaves or stalls does not stop the work that it asked for, unless that is a query.
func serveConn(ctx context.Context, conn net.Conn, calls chan<- call) {
	defer conn.Close()
	c := call{caller: caller{make(chan string, 8), make(chan client.Reply, 1), make(chan bool, 1)}}
	defer close(c.caller.left)
	_ = conn.SetReadDeadline(time.Now().Add(connTimeout))
	if json.NewDecoder(conn).Decode(&c.Request) != nil || !send(ctx, calls, c) {
		return
	}
	hungUp := awaitHangUp(conn)
	write := func(reply client.Reply) {
		_ = conn.SetWriteDeadline(time.Now().Add(connTimeout))
		_ = json.NewEncoder(conn).Encode(reply)
	}
	write(client.Reply{})
	for {
		select {
		case <-hungUp:
			hungUp = nil
			c.caller.left <- true
		case text := <-c.caller.notes:
			write(client.Reply{Text: text})
		case last := <-c.caller.result:
			for len(c.caller.notes) > 0 {
				write(client.Reply{Text: <-c.caller.notes})
			}
			last.Done = true
			write(last)
			return
		}
	}
}

// awaitHangUp returns a channel that is closed when either side closes conn.
func awaitHangUp(conn net.Conn) <-chan struct{} {
	hungUp := make(chan struct{})
	_ = conn.SetReadDeadline(time.Time{})
	go func() {
		defer close(hungUp)
		_, _ = io.Copy(io.Discard, conn)
	}()
	return hungUp
}

// send reports whether the value was received before ctx ended.
func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
