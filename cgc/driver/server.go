package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/project"
	"agent-hud/internal/regular"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"
)

const (
	// closeTimeout is how long a server may take over the end of its input before it is interrupted.
	closeTimeout = 3 * time.Second
	// drainTimeout is how long to wait for the remaining output of a dead server.
	drainTimeout = 200 * time.Millisecond
)

// Server is a running `cgc mcp start`. Any number of callers may share it.
type Server struct {
	Tools []cgc.Tool

	runner         Runner
	conn           *jsonrpc2.Conn
	process        *os.Process
	stdout, stderr capture
	// slot admits one call at a time, so that the wait behind others does not count against a timeout.
	slot chan struct{}
	// ready means that the handshake is done.
	ready bool
	// concurrent means that it takes queryMethod. queries counts those, which need no slot.
	concurrent bool
	queries    atomic.Int64
	// wasOpen means that the database showed as open from outside.
	wasOpen bool
	writing atomic.Bool
	growth  growth

	exited   chan struct{}
	exitCode int
}

// Serve starts a server: our Python program, which Extract wrote to driverDir, or
// else cgc's plain one.
func (r Runner) Serve(ctx context.Context, driverDir string) (*Server, error) {
	if python := r.interpreter(); python != "" {
		s, err := r.serve(ctx, python, "-E", "-X", "utf8", driverDir)
		if !errors.Is(err, cgc.ErrFailed) && !errors.Is(err, cgc.ErrBroken) {
			return s, err
		}
	}
	return r.serve(ctx, r.Program, "mcp", "start")
}

func (r Runner) serve(ctx context.Context, program string, args ...string) (*Server, error) {
	s := &Server{runner: r, slot: make(chan struct{}, 1), exited: make(chan struct{})}
	if err := s.start(program, args); err != nil {
		return nil, cgc.ErrBroken.WithDetail(err.Error())
	}
	if err := s.handshake(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	s.ready, s.wasOpen = true, r.Database.Use() != project.Use{}
	return s, nil
}

func (s *Server) start(program string, args []string) error {
	cmd := s.runner.command(context.Background(), program, args...)
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	// Not StdoutPipe, which Wait closes with output still unread.
	replies, stdout, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdout.Close()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &s.stderr, drainTimeout
	if err := cmd.Start(); err != nil {
		return errors.Join(err, replies.Close())
	}
	drained := make(eofSignal)
	s.process, s.conn = cmd.Process, Connect(context.Background(), io.MultiReader(replies, drained), requests, &s.stdout, IgnoreRequests())
	go func() {
		defer close(s.exited)
		_ = cmd.Wait() // ProcessState says all that the error does.
		s.exitCode = cmd.ProcessState.ExitCode()
		select {
		case <-drained:
		case <-time.After(drainTimeout):
		}
		_ = replies.Close()
		stopGroup(s.process.Pid)
	}()
	return nil
}

// eofSignal is an empty reader, and a channel that is closed when it is read.
type eofSignal chan struct{}

func (e eofSignal) Read([]byte) (int, error) {
	close(e)
	return 0, io.EOF
}

func (s *Server) handshake(ctx context.Context) error {
	hello := map[string]any{
		"protocolVersion": "2025-03-26", "capabilities": struct{}{},
		"clientInfo": map[string]string{"name": "agent-hud", "version": "1"},
	}
	var listed struct{ Tools []cgc.Tool }
	var offered struct {
		Capabilities struct{ Experimental map[string]any }
	}
	err := s.request(ctx, "initialize", hello, &offered)
	_, s.concurrent = offered.Capabilities.Experimental[queryMethod]
	if err == nil {
		_ = s.conn.Notify(ctx, "notifications/initialized", struct{}{}) // The next request fails in the same way.
		err = s.request(ctx, "tools/list", struct{}{}, &listed)
	}
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return cgc.ErrGarbled.WithDetail(refusal.Message)
	}
	s.Tools = listed.Tools
	return cmp.Or(err, diagnose(output{stderr: s.stderr.String()}, s.runner.Database))
}

// request stops a server that does not answer, since nothing else would end the request.
func (s *Server) request(ctx context.Context, method string, params, result any) error {
	select {
	case s.slot <- struct{}{}:
		defer func() { <-s.slot }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.ready && s.disconnected() {
		return cgc.ErrServerLost
	}
	limit := s.runner.Timeouts.Query
	watchdog := time.AfterFunc(limit, func() { _ = s.conn.Close() })
	err := s.conn.Call(ctx, method, params, result)
	var refusal *jsonrpc2.Error
	switch {
	case !watchdog.Stop():
		_ = s.conn.Close() // The watchdog may be only half done, and the next caller must find it closed.
		go s.Stop()
		return cgc.TimedOut(limit)
	case err == nil, ctx.Err() != nil, errors.As(err, &refusal):
		return err
	}
	return s.crashed()
}

// crashed stops what is left of a server whose connection has ended, and returns the cause.
func (s *Server) crashed() error {
	s.Stop()
	out := output{s.stdout.String(), s.stderr.String(), s.exitCode}
	return cmp.Or(diagnose(out, s.runner.Database), error(cgc.ErrGarbled.WithDetail(out.excerpt())))
}

// Call uses a tool. The error is a fault of the server's, not of the call's.
func (s *Server) Call(ctx context.Context, call cgc.Call) (cgc.Answer, error) {
	var result json.RawMessage
	var err error
	if s.concurrent && cgc.IsQuery(call.Name) {
		result, err = s.query(ctx, call)
	} else {
		err = s.request(ctx, "tools/call", call, &result)
	}
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		text := refusal.Message
		if refusal.Data != nil {
			data := gjson.ParseBytes(*refusal.Data)
			text = strings.TrimSpace(cmp.Or(data.Get("error").String(), text) + " " + data.Get("details").String())
		}
		return cgc.Answer{Text: text, Failed: true}, nil
	} else if err != nil {
		return cgc.Answer{}, err
	}
	text := gjson.GetBytes(result, "content.0.text")
	if !text.Exists() {
		return cgc.Answer{}, cgc.ErrGarbled
	}
	if failure := gjson.Get(text.Str, "results.error"); failure.Type == gjson.String {
		return cgc.Answer{Text: failure.Str, Failed: true}, nil // cgc calls this a success.
	}
	return cgc.Answer{Text: text.Str, Failed: gjson.GetBytes(result, "isError").Bool()}, nil
}

// ask uses a tool that has to succeed, and decodes its answer.
func (s *Server) ask(ctx context.Context, call cgc.Call, into any) error {
	answer, err := s.Call(ctx, call)
	switch {
	case err != nil:
		return err
	case answer.Failed:
		return diagnose(output{stdout: answer.Text, exit: 1}, s.runner.Database)
	}
	if err := json.Unmarshal([]byte(answer.Text), into); err != nil {
		return cgc.ErrGarbled.WithDetail(err.Error())
	}
	return nil
}

// Incremental reports that the server can refresh a graph while it serves it.
func (s *Server) Incremental() bool {
	return slices.ContainsFunc(s.Tools, func(t cgc.Tool) bool { return t.Name == refreshTool })
}

// Alive reports that the server runs and still has its database, which may have
// been deleted, or stopped by the cgc that started it.
func (s *Server) Alive() bool {
	db := s.runner.Database
	// A refresh may reopen Kuzu, which drops the lock for a moment.
	mayReopen := db.Exclusive() && s.writing.Load() && regular.Exists(db.Actual().Path)
	return !s.disconnected() && (!s.wasOpen || mayReopen || db.Use() != project.Use{})
}

func (s *Server) disconnected() bool { return closed(s.conn.DisconnectNotify()) }

// Exited reports that its process has ended.
func (s *Server) Exited() bool { return closed(s.exited) }

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// ServerIdentity is equal for two runners of one Database if they can share a server.
func (r Runner) ServerIdentity() string {
	parts := slices.Clone(r.IgnoreDirs)
	if !r.Database.Embedded() {
		for _, entry := range r.Env {
			if strings.HasPrefix(entry, "NEO4J_") || strings.HasPrefix(entry, "NORNIC_") || strings.HasPrefix(entry, "FALKORDB_") {
				parts = append(parts, entry)
			}
		}
	}
	return strings.Join(parts, "\x00")
}

// Stop ends the server and all that it started, and reports whether it closed
// its database in good order.
func (s *Server) Stop() (clean bool) {
	grace := readerGrace
	if s.writing.Load() {
		grace = writerGrace
	}
	_ = s.conn.Close()
	interrupt := time.AfterFunc(closeTimeout, func() { _ = s.process.Signal(os.Interrupt) })
	defer interrupt.Stop()
	kill := time.AfterFunc(closeTimeout+grace, func() { _ = s.process.Kill() })
	defer kill.Stop()
	<-s.exited
	return s.exitCode == 0
}
