package pi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
	"agent-hud/internal/value"
	"agent-hud/session"
	"agent-hud/terminal"
	"agent-hud/workspace"
)

// connection is our end of the pipes to the extension. It lasts as long as pi runs.
type connection struct {
	ctx    context.Context
	handle func(host.Message)
	agent  proc.ID

	writeMu  sync.Mutex
	out      io.Writer
	sessions map[string]*liveSession
}

// liveSession is a session that the extension has started and not yet shut down.
type liveSession struct {
	reader
	rec   registry.Record
	model string
	// ending is how the turn ends if the latest reply is its last. pi may still retry after an error.
	ending session.Event
	// injected has the prompts that other extensions have sent, until they reach the conversation.
	injected  map[string]bool
	skillsDir string
	servers   map[string]bool // those that have connected
}

// DecodeHook implements host.Host. One process reads all of a pi's events, a line each.
func (Host) DecodeHook(in io.Reader, out io.Writer, now func() time.Time, handle func(host.Message)) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	agent, err := proc.Of(os.Getppid())
	if err != nil {
		return err
	}
	c := &connection{ctx: ctx, handle: handle, agent: agent, out: out, sessions: map[string]*liveSession{}}
	var last time.Time
	return fifo.Lines(in, func(raw []byte) {
		line := host.FieldsOf(bytes.Clone(raw))
		last = eventTime(line, last, now())
		c.receive(line, last)
	})
}

// eventTime is now, unless the line waited in the extension and has its own time. That never puts it before the last line.
func eventTime(line host.Fields, last, now time.Time) time.Time {
	if line.Raw("at") == nil {
		return now
	}
	return value.Earlier(now, value.Later(time.UnixMilli(line.Get("at").Int()).UTC(), last.Add(time.Microsecond)))
}

func (c *connection) send(line any) error {
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	return json.NewEncoder(c.out).Encode(line)
}

func (c *connection) receive(line host.Fields, at time.Time) {
	kind, id := line.Text("type"), line.Text("session")
	if kind == "hello" {
		c.sendSetup(line)
		return
	} else if kind == "session_start" && id != "" {
		c.sessions[id] = c.newSession(line)
	}
	s := c.sessions[id]
	if s == nil {
		return
	}
	m := host.Message{Session: id, Transcript: s.rec.Transcript, Identify: func() (registry.Record, error) { return s.rec, nil }}
	s.origin.At, s.sink = at, func(e session.Event) { m.Events = append(m.Events, e) }
	switch kind {
	case "call":
		go c.callTool(s.rec, line)
	case "command":
		m.Trigger, m.Args = host.Command, line.Text("args")
		m.Inject = func(reply host.Injection) error { return c.send(answer{ID: line.Get("id").Int(), Text: reply.User}) }
		go c.handle(m)
	case "session_start":
		m.Push = func(guidance host.Guidance) error {
			return c.send(struct {
				host.Guidance
				Session string `json:"session"`
				Skills  string `json:"skills,omitempty"`
			}{guidance, id, s.skillsDir})
		}
		s.decode(kind, line, &m)
		c.handle(m)
		store.Log("pi", c.send(answer{ID: line.Get("id").Int()}))
	case "session_shutdown":
		delete(c.sessions, id)
		fallthrough
	default:
		s.decode(kind, line, &m)
		c.handle(m)
	}
}

func (c *connection) newSession(start host.Fields) *liveSession {
	rec := registry.Record{
		ID: start.Text("session"), Host: Host{}.Name(), Dir: start.Text("cwd"), Process: c.agent,
		Attended: start.Text("mode") == "tui", Terminal: terminal.CurrentPane(os.Getenv), Env: environment(),
	}
	if file := start.Text("file"); file != "" {
		rec.Transcript = workspace.Abs(rec.Dir, file)
	}
	if start.Get("wired").Bool() {
		rec.Env[wiredMark] = "1"
	}
	skills, err := host.SkillsDir(Host{}, workspace.Root(rec.Dir))
	store.Log("pi", err)
	return &liveSession{
		reader: newReader(rec, false),
		rec:    rec, skillsDir: skills, servers: map[string]bool{}, injected: map[string]bool{},
	}
}

func (s *liveSession) decode(kind string, line host.Fields, m *host.Message) {
	switch kind {
	case "session_start":
		if m.Trigger = host.Start; regular.Exists(s.rec.Transcript) {
			m.Trigger = host.Resume
		}
		s.emit(session.Event{Kind: session.Started, Effort: line.Text("level")})
		fallthrough
	case "model_select":
		s.model = line.Text("model")
		s.emit(session.Event{Kind: session.ModelChosen, Model: s.model, Window: int(line.Get("window").Int())})
	case "thinking_level_select":
		s.emit(session.Event{Kind: session.Configured, Effort: line.Text("level")})
	case "session_info_changed":
		s.emit(session.Event{Kind: session.Named, Text: line.Text("name")})
	case "session_shutdown":
		if m.Trigger = host.Leave; line.Text("reason") == "quit" {
			m.Trigger = host.Exit
		}
		if line.Text("reason") != "reload" {
			s.emit(session.Event{Kind: session.Closed})
		}
	case "before_agent_start":
		m.Trigger, m.Delivery = host.Prompt, &host.Delivery{Card: line.Get("card").Bool(), Note: line.Text("note")}
	case "agent_start":
		s.emit(session.Event{Kind: session.TurnStarted})
		s.reportServers(line.Get("tools").Array())
	case "agent_settled":
		m.Trigger = host.TurnEnd
		if line.Get("aborted").Bool() {
			s.ending = session.Event{Outcome: session.Interrupted}
		}
		s.emit(session.Event{Kind: session.TurnEnded, Outcome: cmp.Or(s.ending.Outcome, session.Done), Text: s.ending.Text})
		s.ending = session.Event{}
	case "injected_input":
		s.injected[line.Text("text")] = true
		s.emit(session.Event{Kind: session.Injected, Text: line.Text("text")})
	case "message_end":
		s.decodeMessage(line.Object("message"))
	case "tool_execution_start":
		s.started(line.Object("call"))
	case "tool_execution_end":
		result := line.Object("message")
		m.GraphAnswered = !result.Get("isError").Bool() && host.LookupKind(result.Text("toolName"), "") == session.GraphQuery
		s.ended(result)
	case "ui_prompt_start":
		s.emit(session.Event{Kind: session.PhaseReported, Phase: session.Waiting, Text: cmp.Or(line.Text("title"), "input needed")})
	case "ui_prompt_end":
		phase := session.Active
		if line.Get("idle").Bool() {
			phase = session.Idle
		}
		s.emit(session.Event{Kind: session.PhaseReported, Phase: phase})
	case "session_compact":
		s.emit(session.Event{Kind: session.Compacted})
		s.countIfNoFile(session.ForCompaction, line.Object("usage"))
	case "session_tree":
		s.emit(session.Event{Kind: session.Rewound})
	case "failure":
		surface := line.Text("surface")
		store.Log("pi", errors.New(session.Scrub(fmt.Sprintf("%s: %s", surface, line.Text("error")))))
		s.emit(session.Event{Kind: session.FeatureRefused, Name: surface})
		if surface == "before_agent_start" {
			m.Delivery = &host.Delivery{Failed: true}
		}
	}
}

func (s *liveSession) decodeMessage(message host.Fields) {
	if message.Text("role") == "user" {
		if content := message.Text("content"); s.injected[content] {
			delete(s.injected, content)
		} else {
			s.prompt("", message)
		}
		return
	}
	s.model = message.Text("model")
	s.ending = badEnding(message)
	s.lastWords(message)
	s.countIfNoFile("", message.Object("usage"))
}

// countIfNoFile counts a request of a session that has no file for the Source to read.
func (s *liveSession) countIfNoFile(purpose string, usage host.Fields) {
	if s.rec.Transcript == "" {
		s.spend(strconv.FormatInt(s.origin.At.UnixNano(), 36), s.model, purpose, usage)
	}
}

// reportServers reports each MCP server that has tools as connected. pi does not say which failed.
func (s *liveSession) reportServers(tools []gjson.Result) {
	for _, tool := range tools {
		seen, _, _ := host.SplitMCP(tool.Str)
		if s.servers[seen] {
			continue
		}
		s.servers[seen] = true
		for _, server := range (Host{}).MCPServers(s.rec) {
			if strings.ReplaceAll(host.ServerNameInTools(server.Name), "-", "_") == seen {
				seen = server.Name
			}
		}
		s.emit(session.Event{Kind: session.ServerSeen, Name: seen, Outcome: session.Done})
	}
}
