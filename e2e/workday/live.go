package workday

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Hosts are the agents that a Live session can stand in for.
var Hosts = []string{"claude", "pi", "codex", "opencode", "gemini"}

// unstamped stands for the time in a Step, until the step is played.
var unstamped = time.Unix(1_111_111_111, 0).UTC()

const timeLayout = "2006-01-02T15:04:05.000Z"

// Step is one thing that an agent does: it adds to its records, and then tells its hook. Either may be empty.
// A record is a line of a file, or for OpenCode some SQL.
type Step struct{ Record, Hook string }

// At returns the step with its times filled in.
func (s Step) At(now time.Time) Step {
	times := strings.NewReplacer(
		unstamped.Format(timeLayout), now.UTC().Format(timeLayout),
		strconv.FormatInt(unstamped.UnixMilli(), 10), strconv.FormatInt(now.UnixMilli(), 10),
		strconv.FormatInt(unstamped.Unix(), 10), strconv.FormatInt(now.Unix(), 10))
	return Step{times.Replace(s.Record), times.Replace(s.Hook)}
}

// Totals is what a session has done so far. Input leaves out the cached tokens.
type Totals struct{ Prompts, Calls, Input, Output, CacheRead, CacheWrite int }

// Live is a session that is played a step at a time, with hook payloads as well as records.
type Live struct {
	*Session
	Host string
	// Path is the file or the database that has its records.
	Path   string
	Totals Totals

	script script
	steps  []Step
	opened bool
}

// script adds one host's steps to a Live session.
type script interface {
	open(resumed bool)
	turn()
	close(exit bool)
}

// NewLive returns a session of one of the Hosts, for a user with this home who works in dir.
func NewLive(host, home, dir string, seed uint64) *Live {
	l := &Live{Session: New("", seed, unstamped), Host: host}
	l.ID, l.Dir, l.Step = l.uuid(), dir, 0
	switch host {
	case "claude":
		l.script, l.Path = claudeScript{l}, Account{Dir: filepath.Join(home, ".claude")}.Path(l.Session)
	case "codex":
		l.Model = "gpt-5.5"
		l.script, l.Path = codexScript{l, &rollout{Session: l.Session}}, filepath.Join(home, ".codex/sessions/2026/01/01/rollout-2026-01-01T09-00-00-"+l.ID+".jsonl")
	case "gemini":
		l.Model = "gemini-2.5-pro"
		l.script, l.Path = geminiScript{l}, filepath.Join(home, ".gemini/tmp/shop/chats/session-2026-01-01T09-00-"+l.ID[:8]+".jsonl")
	case "pi":
		l.script, l.Path = piScript{l}, filepath.Join(home, ".pi/agent/sessions/--shop--/2026-01-01T09-00-00-000Z_"+l.ID+".jsonl")
	case "opencode":
		l.ID = "ses_" + strings.ReplaceAll(l.ID, "-", "")
		l.script, l.Path = openCodeScript{l}, filepath.Join(home, ".local/share/opencode/opencode.db")
	}
	return l
}

// Open starts the session, or resumes it if it has been open before.
func (l *Live) Open() []Step {
	l.script.open(l.opened)
	l.opened = true
	return l.take()
}

// Turn is a prompt, one to ten calls and a reply.
func (l *Live) Turn() []Step {
	l.Totals.Prompts++
	l.script.turn()
	return l.take()
}

// Close leaves the session, either to exit or to go to another.
func (l *Live) Close(exit bool) []Step {
	l.script.close(exit)
	return l.take()
}

func (l *Live) take() (steps []Step) {
	steps, l.steps = l.steps, nil
	return steps
}

func (l *Live) write(format string, args ...any) {
	l.steps = append(l.steps, Step{Record: fmt.Sprintf(format, args...) + "\n"})
}

func (l *Live) send(format string, args ...any) {
	l.steps = append(l.steps, Step{Hook: fmt.Sprintf(format, args...) + "\n"})
}

// hook sends a payload in the form that Claude Code, Codex and Gemini CLI share.
func (l *Live) hook(event, members string, args ...any) {
	l.send(`{"session_id":%q,"transcript_path":%q,"cwd":%q,"hook_event_name":%q,%s}`, l.ID, l.Path, l.Dir, event, fmt.Sprintf(members, args...))
}

// generated takes what the Session has written.
func (l *Live) generated() []string {
	defer l.out.Reset()
	return strings.Split(strings.TrimSuffix(l.out.String(), "\n"), "\n")
}

// spend makes up the tokens of a request, and counts them.
func (l *Live) spend() (input, output, cached int) {
	input, output, cached = 200+l.random.IntN(2000), 50+l.random.IntN(900), 20_000+l.random.IntN(150_000)
	l.count(int64(input), int64(output), int64(cached), 0)
	return input, output, cached
}

func (l *Live) count(input, output, cacheRead, cacheWrite int64) {
	l.Totals.Input += int(input)
	l.Totals.Output += int(output)
	l.Totals.CacheRead += int(cacheRead)
	l.Totals.CacheWrite += int(cacheWrite)
}

// commands makes up the calls of a turn, and counts them. The command and its output are JSON.
func (l *Live) commands(call func(id, command, output string)) {
	for range 1 + l.random.IntN(10) {
		l.Totals.Calls++
		call(l.uuid(), quote(l.fill("go test ./@/... -run Test@")), quote(l.code(1500)))
	}
}

func either(cond bool, yes, no string) string {
	if cond {
		return yes
	}
	return no
}
