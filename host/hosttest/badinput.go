package hosttest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// garbage holds inputs that say nothing about any session.
var garbage = []string{"", " ", "null", "[]", "{}", `"text"`, "not JSON", "\x00\xff\x1b[2J", strings.Repeat(`{"a":[`, 1000)}

// badPayloads follows a session's first payload with garbage, and with each payload cut short.
func (s Suite) badPayloads(t *testing.T, r Recording) {
	forbidPrinting(t)
	bad := slices.Clone(garbage)
	for _, payload := range r.Hooks {
		bad = append(bad, payload.Text[:len(payload.Text)/2], payload.Text[:len(payload.Text)-1])
	}
	p, first := s.newReplay(t), r.Hooks[0]
	play := func(payloads ...Payload) (events int, replies string) {
		p.fromHooks = nil
		p.replies.Reset()
		_ = p.send(payloads) // The hook logs an error, so one is allowed.
		return len(p.fromHooks), p.replies.String()
	}
	wantEvents, wantReplies := play(first)
	for _, text := range bad {
		if events, replies := play(first, Payload{first.At, text}); events != wantEvents || replies != wantReplies {
			t.Errorf("%.80q gave %d events and the replies %q", text, events-wantEvents, replies)
		}
	}
}

// badRecords reads records that are missing, cut short or replaced by garbage.
func (s Suite) badRecords(t *testing.T, r Recording) {
	forbidPrinting(t)
	p := s.newReplay(t)
	check(t, p.send(r.Hooks))
	check(t, p.readAll()) // An agent may write nothing until its first prompt.
	r.WriteRecords(t, p.dir, func() {})
	readAfter := func(damage func(string) string) {
		rewriteFiles(t, p.dir, damage)
		clear(p.sources)
		p.fromRecords = nil
		for id := range p.sessions {
			_ = p.read(id) // The reader logs an error, so one is allowed.
		}
	}
	readAfter(func(content string) string { return content[:len(content)/2] })
	for _, content := range []string{strings.Join(garbage, "\n") + "\n", ""} {
		readAfter(func(string) string { return content })
		Equal(t, "the events from garbage", p.fromRecords, nil)
	}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)

// sanitized plants a control sequence and a secret in the recording's free text,
// which is taken to be every JSON string with a space.
func (s Suite) sanitized(t *testing.T, r Recording) {
	const marker, escape, secret = "planted", `\u001b`, "ghp_0123456789abcdefghij"
	plant := func(text string) string {
		if !utf8.ValidString(text) {
			return text // a database, which this would break
		}
		return jsonString.ReplaceAllStringFunc(text, func(quoted string) string {
			return strings.Replace(quoted, " ", " "+marker+escape+"[2J "+secret+" ", 1)
		})
	}
	p, payloads := s.newReplay(t), slices.Clone(r.Hooks)
	for i := range payloads {
		payloads[i].Text = plant(payloads[i].Text)
	}
	check(t, p.send(payloads))
	r.WriteRecords(t, p.dir, func() {})
	rewriteFiles(t, p.dir, plant)
	check(t, p.readAll())

	reached := false
	for _, e := range slices.Concat(p.fromHooks, p.fromRecords) {
		record, err := e.Record()
		check(t, err)
		text := string(record)
		if strings.Contains(text, escape) || strings.Contains(text, secret) {
			t.Errorf("not sanitized: %s", text)
		}
		reached = reached || strings.Contains(text, marker)
	}
	if !reached {
		t.Error("no planted text reached an event: the recording needs a prompt of several words")
	}
}

func rewriteFiles(t *testing.T, dir string, edit func(string) string) {
	for path, content := range readFiles(t, dir) {
		check(t, os.WriteFile(path, []byte(edit(content)), 0o600))
	}
}

// forbidPrinting fails the test if it writes to stdout or stderr, which an agent
// would show to the user or the model.
func forbidPrinting(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "printed"))
	check(t, err)
	stdout, stderr := os.Stdout, os.Stderr
	os.Stdout, os.Stderr = file, file
	t.Cleanup(func() {
		os.Stdout, os.Stderr = stdout, stderr
		check(t, file.Close())
		Equal(t, "the printed text", readFiles(t, file.Name())[file.Name()], "")
	})
}
