package opencode

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"sync"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// connection is our end of the pipes to the plugin. It lasts as long as OpenCode serves one directory.
type connection struct {
	handle func(host.Message)
	agent  proc.ID
	prices func() *price.Table

	writeMu sync.Mutex
	out     io.Writer

	dir             string
	attended, wired bool
	// servers has the state of each MCP server, which OpenCode starts before any session.
	servers []session.Event
	// parents has an entry for each session that was created here or is a subagent's. It is "" for the person's own.
	parents  map[string]string
	sessions map[string]*liveSession
	current  *liveSession
}

// DecodeHook implements host.Host. One process reads all of the plugin's lines.
func (Host) DecodeHook(in io.Reader, out io.Writer, now func() time.Time, handle func(host.Message)) error {
	agent, err := proc.Of(os.Getppid())
	if err != nil {
		return err
	}
	c := &connection{
		handle: handle, agent: agent, prices: sync.OnceValue(price.Load), out: out,
		parents: map[string]string{}, sessions: map[string]*liveSession{},
	}
	return fifo.Lines(in, func(raw []byte) {
		line := host.FieldsOf(bytes.Clone(raw))
		c.receive(line, cmp.Or(timeOf(line, "at"), now()))
	})
}

func (c *connection) send(line pushed) error {
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	return json.NewEncoder(c.out).Encode(line)
}

func (c *connection) receive(line host.Fields, at time.Time) {
	switch kind, id := line.Text("type"), line.Text("session"); kind {
	case "hello":
		c.setUp(context.Background(), line)
	case "servers":
		c.noteServers(line, at)
	case "session":
		c.parents[id] = line.Text("parent")
	case "dispose":
		for _, s := range c.sessions {
			c.close(s, host.Exit, at)
		}
	default:
		top := c.topOf(id)
		if kind == "prompt" && top == id && id != "" {
			c.enter(id, cmp.Or(timeOf(line.Object("message").Object("time"), "created"), at))
		}
		if s := c.sessions[top]; s != nil {
			c.tell(s, id, at, func(r *reader, m *host.Message) { s.decode(r, line, m) })
		}
	}
}

// topOf returns the person's session that a thread works for.
func (c *connection) topOf(id string) string {
	for range len(c.parents) {
		if c.parents[id] == "" {
			break
		}
		id = c.parents[id]
	}
	return id
}

// tell hands over the message that fill makes of something in one of a session's threads.
func (c *connection) tell(s *liveSession, thread string, at time.Time, fill func(*reader, *host.Message)) {
	m := host.Message{Session: s.rec.ID, Transcript: s.rec.Transcript, Identify: func() (registry.Record, error) { return s.rec, nil }}
	if thread != s.rec.ID {
		m.Subagent = thread
	}
	r := s.threads[m.Subagent]
	if r == nil {
		r = new(newReader(s.rec, c.prices))
		r.origin.Agent, s.threads[m.Subagent] = m.Subagent, r
	}
	r.origin.At, r.sink = at, func(e session.Event) { m.Events = append(m.Events, e) }
	if fill(r, &m); len(m.Events) > 0 || m.Delivery != nil || m.Push != nil {
		c.handle(m)
	}
}

func (c *connection) noteServers(line host.Fields, at time.Time) {
	c.servers = nil
	for _, server := range line.Objects("servers") {
		e := session.Event{Kind: session.ServerSeen, Name: server.Text("name"), Outcome: session.Failed}
		if server.Is("status", "connected") {
			e.Outcome = session.Done
		}
		if !server.Is("status", "disabled") {
			c.servers = append(c.servers, e)
		}
	}
	if c.current != nil {
		c.tell(c.current, c.current.rec.ID, at, func(r *reader, _ *host.Message) {
			for _, e := range c.servers {
				r.emit(e)
			}
		})
	}
}
