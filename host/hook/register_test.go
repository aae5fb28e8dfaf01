package hook

import (
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/fifo"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// quietHost reports only prompts, and has none of the optional interfaces.
type quietHost struct {
	host.Host
	message host.Message
}

func (quietHost) Name() string { return "quiet" }

func (h quietHost) DecodeHook(_ io.Reader, _ io.Writer, _ func() time.Time, handle func(host.Message)) error {
	handle(h.message)
	return nil
}

// quietPrompt completes m as a prompt from this process, sends it and returns the reply.
func (c *conversation) quietPrompt(m host.Message, pane registry.PaneID) (reply host.Injection) {
	c.clock = c.clock.Add(time.Second)
	m.Trigger, m.Events = host.Prompt, []session.Event{{Kind: session.Prompted, At: c.clock, Session: m.Session}}
	m.Identify = func() (registry.Record, error) {
		self, err := proc.Of(os.Getpid())
		return registry.Record{ID: m.Session, Host: "quiet", Dir: c.root, Process: self, Attended: true, Terminal: pane}, err
	}
	m.Inject = func(text host.Injection) error {
		reply = text
		return nil
	}
	h := New(quietHost{message: m})
	h.Now, h.Gate = func() time.Time { return c.clock }, func(string) cgc.Gate { return cgc.Gate{State: c.gate} }
	h.Run(strings.NewReader(""), io.Discard)
	return reply
}

func journaledPhase(t *testing.T, id string) session.Phase {
	var state session.State
	tail := fifo.Tail{Path: fifo.ForSession(id).Journal()}
	if _, err := tail.Read(math.MaxInt64, func(record []byte) {
		e, _ := session.ParseRecord(record)
		state.Apply(e)
	}); err != nil {
		t.Fatal(err)
	}
	return state.Summary().Phase
}

func TestLeaveAndResumeAreInferredFromPrompts(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	for i, step := range []struct {
		session, left string
		card          bool
	}{{"a", "", true}, {"a", "", false}, {"b", "a", true}, {"a", "b", true}, {"a", "b", false}} {
		reply := c.quietPrompt(host.Message{Session: step.session, ImpliesSwitch: true}, registry.PaneID{})
		if strings.Contains(reply.Model, guidance.CardMark) != step.card {
			t.Errorf("step %d: the model got %q", i, reply.Model)
		}
		if live := registry.Live(); len(live) != 1 || live[0].ID != step.session || journaledPhase(t, step.session) != session.Active {
			t.Errorf("step %d: the session is %s, and the live ones are %+v", i, journaledPhase(t, step.session), live)
		}
		if step.left != "" && journaledPhase(t, step.left) != session.Ended {
			t.Errorf("step %d: session %s was not closed", i, step.left)
		}
	}
}

func TestOneProcessMayOtherwiseHoldSeveralSessions(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	c.quietPrompt(host.Message{Session: "a"}, registry.PaneID{})
	c.quietPrompt(host.Message{Session: "b"}, registry.PaneID{})
	if phase := journaledPhase(t, "a"); phase != session.Active {
		t.Errorf("the first session is %s", phase)
	}
}

func TestAnUnknownTerminalGetsNoPaneAndOneHint(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	var hinted []bool
	for range 2 {
		reply := c.quietPrompt(host.Message{Session: "a", TerminalUnknown: true}, registry.PaneID{Kind: "someone else's"})
		hinted = append(hinted, strings.Contains(reply.User, "does not say which terminal"))
	}
	if rec, err := registry.Load("a"); err != nil || rec.Terminal != (registry.PaneID{}) || !slices.Equal(hinted, []bool{true, false}) {
		t.Errorf("the terminal is %+v (%v), and the hints %v", rec.Terminal, err, hinted)
	}
}
