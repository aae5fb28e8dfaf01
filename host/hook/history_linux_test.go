package hook

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/cgc"
	"agent-hud/fifo"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

const (
	historySize = 8 << 20
	oldSessions = 500
	// One event may read this much, in this many calls.
	maxBytes = 256 << 10
	maxReads = 100
)

// readSoFar is how many bytes this process has read, and in how many calls.
func readSoFar(t *testing.T) (bytes, calls int) {
	text, err := os.ReadFile("/proc/self/io")
	if err == nil {
		_, err = fmt.Sscanf(string(text), "rchar: %d\nwchar: %d\nsyscr: %d", &bytes, new(int), &calls)
	}
	if err != nil {
		t.Fatal(err)
	}
	return bytes, calls
}

func TestNoEventReadsTheHistory(t *testing.T) {
	c := newConversation(t, cgc.Unindexed)
	c.start(0, "startup")
	c.gate = cgc.Clean
	c.prompt(1)
	c.log(0, cardLine)
	c.prompt(0)
	c.logLongTurn(historySize)

	write := func(path, text string) {
		t.Helper()
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(os.Getenv("HOME"), ".claude.json"), `{"history":"`+strings.Repeat("x", historySize)+`"}`)
	record, _ := session.Event{Kind: session.ModelChosen, At: c.clock, Session: c.id}.Record()
	write(fifo.ForSession(c.id).Journal(), strings.Repeat(strings.TrimSpace(string(record))+"\n", historySize/len(record)))
	longAgo := time.Now().AddDate(0, 0, -40)
	for i := range oldSessions {
		id := fmt.Sprint("old-", i)
		write(registry.Path(id), "{}")
		write(filepath.Join(c.root, id+".jsonl"), "{}\n")
		_ = os.Chtimes(registry.Dir(id), longAgo, longAgo)
	}

	for _, event := range [][3]string{
		{"s1", "UserPromptSubmit"},
		{"s1", "PreToolUse"},
		{"s1", "Stop"},
		{"s1", "SubagentStart", `,"agent_id":"a1"`},
		{"s1", "SessionStart", `,"source":"compact"`},
		{"s1", "SessionStart", `,"source":"resume"`},
		{"s1", "SessionEnd"},
		{"s2", "SessionStart", `,"source":"fork","context_tokens":100`},
		{"s3", "SessionStart", `,"source":"startup"`},
	} {
		c.id = event[0]
		bytesBefore, callsBefore := readSoFar(t)
		c.send(io.Discard, event[1], event[2])
		if bytes, calls := readSoFar(t); bytes-bytesBefore > maxBytes || calls-callsBefore > maxReads {
			t.Errorf("%s read %d bytes in %d calls", event, bytes-bytesBefore, calls-callsBefore)
		}
	}
	if kept, _ := filepath.Glob(registry.Dir("old-") + "*"); len(kept) != oldSessions {
		t.Errorf("a hook swept: %d old sessions of %d are left", len(kept), oldSessions)
	}
}
