package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/fifo"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/host/claude"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/terminal/attach"
)

// conversation drives the hook as Claude Code would, and keeps its transcript.
type conversation struct {
	t        *testing.T
	root, id string
	clock    time.Time
	leaf     int
	gate     cgc.State
	// catchUpDue is set once a hook has asked for a catch-up.
	catchUpDue bool
}

func newConversation(t *testing.T, gate cgc.State) *conversation {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for name, value := range map[string]string{
		"HOME": t.TempDir(), "AGENT_HUD_HOME": t.TempDir(), "XDG_CONFIG_HOME": "", "TMUX": "", "ZELLIJ_PANE_ID": "", "TERM": "", "TERM_PROGRAM": "", "CGC_EXECUTABLE": "/no/cgc",
		"CGC_PROACTIVE_SESSION_NOTE": "0",
		"CLAUDE_CONFIG_DIR":          "", "CLAUDE_PROJECT_DIR": root, "CLAUDE_PID": strconv.Itoa(os.Getpid()),
	} {
		t.Setenv(name, value)
	}
	attach.Hint(registry.Record{Attended: true}) // They have heard that no pane opens here.
	return &conversation{t: t, root: root, id: "s1", clock: time.Now(), gate: gate}
}

func (c *conversation) transcript() string { return filepath.Join(c.root, c.id+".jsonl") }

func (c *conversation) send(out io.Writer, event, more string) {
	c.clock = c.clock.Add(time.Second)
	payload := fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"hook_event_name":%q%s}`, c.id, c.transcript(), event, more)
	Hook{
		claude.Host{},
		func() time.Time { return c.clock },
		func(string) cgc.Gate { return cgc.Gate{State: c.gate} },
		func(string, bool) error { c.catchUpDue = true; return nil },
	}.Run(strings.NewReader(payload), out)
}

// expect sends an event and checks how many cards the hook answers with.
func (c *conversation) expect(cards int, event, more string) {
	c.t.Helper()
	var out bytes.Buffer
	c.send(&out, event, more)
	if got := strings.Count(out.String(), "CodeGraphContext 0.6"); got != cards || cards == 0 && out.Len() > 0 {
		c.t.Errorf("%s%s: want %d cards, got %q", event, more, cards, &out)
	}
}

func (c *conversation) start(cards int, source string) {
	c.t.Helper()
	c.expect(cards, "SessionStart", `,"source":"`+source+`"`)
}

func (c *conversation) prompt(cards int) {
	c.t.Helper()
	c.expect(cards, "UserPromptSubmit", "")
}

const (
	cardLine     = `"type":"attachment","attachment":{"type":"hook_additional_context","content":["` + guidance.CardMark + ` an older text"]}`
	replyLine    = `"type":"assistant"`
	boundaryLine = `"type":"system","subtype":"compact_boundary"`
)

// log adds lines to the transcript, below the line numbered parent.
func (c *conversation) log(parent int, lines ...string) {
	text, _ := os.ReadFile(c.transcript())
	for _, line := range lines {
		c.leaf++
		text = fmt.Appendf(text, `{"parentUuid":"%d",%s,"uuid":"%d"}`+"\n", parent, line, c.leaf)
		parent = c.leaf
	}
	if err := os.WriteFile(c.transcript(), text, 0o600); err != nil {
		c.t.Fatal(err)
	}
}

// logLongTurn adds about size bytes of replies to the transcript.
func (c *conversation) logLongTurn(size int) {
	line := replyLine + `,"text":"` + strings.Repeat("x", 4<<10) + `"`
	c.log(c.leaf, slices.Repeat([]string{line}, size/len(line))...)
}

func (c *conversation) shows(want guidance.State) {
	c.t.Helper()
	if snap, err := feed.Once(c.t.Context(), feed.Newest(c.root)); err != nil || snap.Guidance.State != want {
		c.t.Errorf("guidance is %q (%v), want %q", snap.Guidance.State, err, want)
	}
}

func TestCardIsSentOnceWhenReady(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	c.start(1, "startup")
	c.prompt(0)
	c.prompt(0)
	c.shows(guidance.Delivered)
}

func TestCardIsWithheldWithoutCgcOrAnIndex(t *testing.T) {
	for _, state := range []cgc.State{cgc.Unavailable, cgc.Unindexed} {
		c := newConversation(t, state)
		c.start(0, "startup")
		c.prompt(0)
		c.expect(0, "SubagentStart", `,"agent_id":"a1"`)
		c.shows(guidance.Withheld)
	}
}

func TestNoSettingTurnsTheCardOff(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	for _, name := range config.EnvNames() {
		if strings.HasPrefix(name, "CGC_") || strings.HasPrefix(name, "AGENT_HUD_") {
			t.Setenv(name, "off")
		}
	}
	c.start(1, "startup")
}

func TestLateCardComesOnTheFirstReadyTurnAndThenStays(t *testing.T) {
	c := newConversation(t, cgc.Unindexed)
	c.start(0, "startup")
	c.gate = cgc.Indexing
	c.prompt(1)
	c.prompt(0)
	c.expect(0, "Stop", "")

	c.gate = cgc.Busy
	c.start(1, "compact")
	c.expect(1, "SubagentStart", `,"agent_id":"a1"`)
}

func TestEachSubagentHoldsOneCard(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	c.start(1, "startup")
	c.expect(1, "SubagentStart", `,"agent_id":"a1"`)
	c.expect(0, "SubagentStart", `,"agent_id":"a1"`)
	c.expect(1, "SessionStart", `,"agent_id":"a1","source":"compact"`)
	c.prompt(0)
}

func TestResumedHistoryGetsACardOnlyIfItHasNone(t *testing.T) {
	for name, history := range map[string]struct {
		lines []string
		cards int
	}{
		"none":               {[]string{replyLine}, 1},
		"of another version": {[]string{cardLine, replyLine}, 0},
		"only quoted":        {[]string{`"type":"user","text":"` + guidance.CardMark + `"`}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t, cgc.Clean)
			c.log(0, history.lines...)
			c.start(history.cards, "resume")
			c.prompt(0)
			c.shows(guidance.Delivered)
		})
	}
	c := newConversation(t, cgc.Clean)
	c.log(0, cardLine, replyLine)
	c.log(0, boundaryLine, replyLine)
	c.start(1, "resume")
}

func TestCardSharesTheFateOfItsPrompt(t *testing.T) {
	late := func() *conversation {
		c := newConversation(t, cgc.Unindexed)
		c.start(0, "startup")
		c.gate = cgc.Clean
		c.prompt(1)
		c.log(0, replyLine, cardLine)
		return c
	}
	c := late() // kept by the compaction that the prompt sets off
	c.start(0, "compact")

	c = late() // taken back with Esc
	c.expect(0, "Interrupt", "")
	c.prompt(1)

	c = late() // rewound
	c.log(c.leaf, replyLine)
	c.prompt(0)
	c.log(1, replyLine)
	c.prompt(1)
}

// catchUp does what a hook has left to the detached process.
func (c *conversation) catchUp() {
	c.t.Helper()
	rec, _ := registry.Load(c.id)
	if err := CatchUp(claude.Host{}, rec, c.clock); err != nil || !c.catchUpDue {
		c.t.Fatalf("asked for: %t, error: %v", c.catchUpDue, err)
	}
	c.catchUpDue = false
}

func TestALongHistoryEndsUpWithOneCard(t *testing.T) {
	for first, cards := range map[string]int{cardLine: 0, replyLine: 1} {
		c := newConversation(t, cgc.Clean)
		c.log(0, first)
		c.logLongTurn(2 * host.ReadBudget)
		c.start(0, "resume")
		c.prompt(0) // A second card could not be taken back.
		c.catchUp()
		c.prompt(cards)
		c.prompt(0)
		c.shows(guidance.Delivered)
	}

	c := newConversation(t, cgc.Unindexed) // known to have none
	c.start(0, "startup")
	c.logLongTurn(2 * host.ReadBudget)
	c.gate = cgc.Clean
	c.start(1, "resume")
}

func TestARewindInALongHistoryTakesTheCardOnlyWithItsPrompt(t *testing.T) {
	c := newConversation(t, cgc.Unindexed)
	c.start(0, "startup")
	c.gate = cgc.Clean
	c.prompt(1)
	c.log(0, replyLine, cardLine)
	c.logLongTurn(2 * host.ReadBudget)
	c.expect(0, "Stop", "")
	c.catchUp()
	c.log(c.leaf, replyLine)
	if c.prompt(0); c.catchUpDue {
		t.Error("a short turn was left to a catch-up")
	}
	for _, rewind := range []struct{ to, cards int }{{3, 0}, {1, 1}} {
		c.log(rewind.to, replyLine)
		c.expect(0, "Stop", "")
		c.catchUp()
		c.prompt(rewind.cards)
	}
}

func TestAForkOfAnUnnamedSessionEndsUpWithOneCard(t *testing.T) {
	for first, cards := range map[string]int{cardLine: 0, replyLine: 1} {
		c := newConversation(t, cgc.Clean)
		c.log(0, first, replyLine+`,"message":{"usage":{"input_tokens":100}}`)
		c.id = "fork"
		c.expect(0, "SessionStart", `,"source":"fork","context_tokens":100`)
		c.catchUp()
		c.prompt(cards)
	}
}

type brokenPipe struct{ writes int }

func (p *brokenPipe) Write([]byte) (int, error) {
	p.writes++
	return 0, errors.New("broken pipe")
}

func TestFailedDeliveryIsRecordedAndRetriedOnce(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	var out brokenPipe
	c.send(&out, "SessionStart", "")
	for range 3 {
		c.send(&out, "UserPromptSubmit", "")
	}
	if log, _ := os.ReadFile(store.LogPath()); out.writes != 2 || !bytes.Contains(log, []byte("broken pipe")) {
		t.Errorf("%d tries, and the log says %q", out.writes, log)
	}
	c.shows(guidance.Failed)
}

type panickingHost struct{ host.Host }

func TestPanicIsLoggedAndGoesNoFurther(t *testing.T) {
	newConversation(t, cgc.Clean)
	var out bytes.Buffer
	New(panickingHost{}).Run(strings.NewReader("{}"), &out)
	if log, _ := os.ReadFile(store.LogPath()); out.Len() > 0 || !bytes.Contains(log, []byte("panic")) {
		t.Errorf("printed %q, logged %q", &out, log)
	}
}

func TestAFaultInTheGuidanceLosesNoEvent(t *testing.T) {
	c := newConversation(t, cgc.Clean)
	broken := Hook{claude.Host{}, time.Now, func(string) cgc.Gate { panic("broken") }, func(string, bool) error { return nil }}
	broken.Run(strings.NewReader(`{"session_id":"s1","hook_event_name":"UserPromptSubmit","prompt":"Go on"}`), io.Discard)
	if journal, _ := os.ReadFile(fifo.ForSession(c.id).Journal()); !bytes.Contains(journal, []byte("Go on")) {
		t.Errorf("the journal has %q", journal)
	}
	if !strings.Contains(store.LastLogged(time.Hour), "broken") {
		t.Error("the fault was not logged")
	}
}
