package workday

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const projects = 12

var models = []string{"claude-sonnet-4-5-20250929", "claude-opus-4-5-20251101", "claude-haiku-4-5-20251001"}

// Account is Claude Code's directory, with the sessions of many days in 12 projects.
type Account struct {
	Dir   string
	Start time.Time
	Days  int
	// Write is Session.WriteTurns or Session.WriteShortTurns.
	Write func(s *Session, w io.Writer, size int) error
}

// Fill writes count sessions that come to about size bytes. They differ in length, and every fifth has a subagent.
func (a Account) Fill(count, size int) (sessions []*Session, err error) {
	for i := range count {
		s := a.NewSession(i, a.Start.Add(time.Duration(a.Days)*24*time.Hour/time.Duration(count)*time.Duration(i)))
		share := size / count * (1 + i%7*3) / 10
		if i%5 == 0 {
			err = errors.Join(err, a.AddSubagent(s, count+i, share/4))
			share -= share / 4
		}
		sessions, err = append(sessions, s), errors.Join(err, a.Grow(s, share))
	}
	return sessions, err
}

// AddSubagent writes the file of a session's subagent. Each n may be used once in an account.
func (a Account) AddSubagent(s *Session, n, size int) error {
	agent := a.NewSession(n, s.At)
	agent.ID, agent.Dir, agent.agent = s.ID, s.Dir, fmt.Sprintf("a%016x", n)
	agent.requests, agent.calls = (n+1)*1_000_000, (n+1)*1_000_000 // Its ids must differ from those of the session's other files.
	return a.Grow(agent, size)
}

// NewSession returns the account's nth session, which has no file yet.
func (a Account) NewSession(n int, start time.Time) *Session {
	s := New("", uint64(n), start)
	s.ID, s.Dir, s.Model, s.Step = s.uuid(), "/home/dev/"+words[n%projects], models[n%len(models)], 4*time.Second
	return s
}

// Path is a session's transcript.
func (a Account) Path(s *Session) string {
	path := filepath.Join(a.Dir, "projects", strings.ReplaceAll(s.Dir, "/", "-"), s.ID)
	if s.agent != "" {
		path = filepath.Join(path, "subagents", "agent-"+s.agent)
	}
	return path + ".jsonl"
}

// Grow adds at least size bytes to a session's transcript.
func (a Account) Grow(s *Session, size int) error {
	if err := os.MkdirAll(filepath.Dir(a.Path(s)), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(a.Path(s), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(a.Write(s, file, size), file.Close())
}
