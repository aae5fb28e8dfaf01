package feed_test

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/host/claude"
	"agent-hud/host/hook"
	"agent-hud/internal/registry"
)

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate gives the test a home, with no multiplexer and no cgc.
func isolate(t testing.TB) (home string) {
	home = must(filepath.EvalSymlinks(t.TempDir()))
	for name, value := range map[string]string{
		"HOME": home, "AGENT_HUD_HOME": filepath.Join(home, "state"), "CGC_EXECUTABLE": "/no/cgc",
		"XDG_CONFIG_HOME": "", "TMUX": "", "ZELLIJ_PANE_ID": "", "TERM": "", "TERM_PROGRAM": "", "CLAUDE_CONFIG_DIR": "", "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "",
		"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_PID": strconv.Itoa(os.Getpid()),
	} {
		t.Setenv(name, value)
	}
	// A feed that has been told to stop may still be finishing a write.
	t.Cleanup(func() {
		for deadline := time.Now().Add(time.Second); os.RemoveAll(home) != nil && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
	})
	return home
}

// agent stands in for Claude Code: a process, its hooks and its transcript.
type agent struct {
	t          testing.TB
	home, root string
	id         string
	process    *exec.Cmd
	clock      time.Time
}

func newAgent(t testing.TB) *agent {
	home := isolate(t)
	root := filepath.Join(home, "店 shop")
	check(t, os.Mkdir(root, 0o700))
	t.Setenv("CLAUDE_PROJECT_DIR", root)
	return (&agent{t: t, home: home, root: root}).another("s1")
}

// another starts a second agent in the same directory.
func (a *agent) another(id string) *agent {
	b := &agent{t: a.t, home: a.home, root: a.root, id: id, process: exec.Command("sleep", "600"), clock: time.Now().Add(-time.Hour)}
	check(a.t, b.process.Start())
	a.t.Cleanup(b.kill)
	return b
}

func (a *agent) kill() {
	_ = a.process.Process.Kill()
	_ = a.process.Wait()
}

func (a *agent) tick() time.Time {
	a.clock = a.clock.Add(time.Second)
	return a.clock
}

func (a *agent) transcript() string { return filepath.Join(a.home, "projects", a.id+".jsonl") }

func (a *agent) hook(event string, fields ...object) {
	payload := object{"session_id": a.id, "transcript_path": a.transcript(), "hook_event_name": event}
	for _, f := range fields {
		maps.Copy(payload, f)
	}
	a.t.Setenv("CLAUDE_PID", strconv.Itoa(a.process.Process.Pid))
	callHook(must(json.Marshal(payload)), a.tick())
}

func callHook(payload []byte, at time.Time) {
	h := hook.New(claude.Host{})
	h.Now = func() time.Time { return at }
	h.Run(bytes.NewReader(payload), new(bytes.Buffer))
}

func (a *agent) start() *agent {
	a.hook("SessionStart", object{"source": "startup"})
	return a
}

func (a *agent) clear(next string) {
	a.hook("SessionEnd", object{"reason": "clear"})
	a.id = next
	a.hook("SessionStart", object{"source": "clear"})
}

func runMake(id string) object {
	return object{"tool_name": "Bash", "tool_use_id": id, "tool_input": object{"command": "make"}}
}

func (a *agent) log(line object) {
	line["timestamp"] = a.tick()
	line["uuid"] = strconv.FormatInt(a.clock.UnixNano(), 36)
	check(a.t, os.MkdirAll(filepath.Dir(a.transcript()), 0o700))
	file := must(os.OpenFile(a.transcript(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	defer file.Close()
	check(a.t, json.NewEncoder(file).Encode(line))
}

func (a *agent) reply(id, model string, usage object, content ...object) {
	a.log(object{"type": "assistant", "message": object{"id": id, "model": model, "usage": usage, "content": content}})
}

func (a *agent) use(id, name string, input object) {
	a.reply("for-"+id, sonnet, nil, object{"type": "tool_use", "id": id, "name": name, "input": input})
}

func (a *agent) result(id string, result any, block ...object) {
	content := object{"type": "tool_result", "tool_use_id": id}
	for _, b := range block {
		maps.Copy(content, b)
	}
	a.log(object{"type": "user", "message": object{"content": []object{content}}, "toolUseResult": result})
}

func (a *agent) write(path, content string) {
	path = filepath.Join(a.home, path)
	check(a.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(a.t, os.WriteFile(path, []byte(content), 0o600))
}

// report writes the file in which Claude Code says what it is doing.
func (a *agent) report(status, why string) {
	a.write(".claude/sessions/"+strconv.Itoa(a.process.Process.Pid)+".json", string(must(json.Marshal(
		object{"sessionId": a.id, "status": status, "waitingFor": why, "statusUpdatedAt": a.tick().UnixMilli()}))))
}

func (a *agent) snapshot() feed.Snapshot { return snapshotOf(a.id) }

func snapshotOf(id string) feed.Snapshot {
	return must(feed.Once(context.Background(), feed.Session(must(registry.Load(id)))))
}

const sonnet = "claude-sonnet-4-5"

func usage(input, cacheWrite, cacheRead, output int) object {
	return object{"input_tokens": input, "cache_creation_input_tokens": cacheWrite, "cache_read_input_tokens": cacheRead, "output_tokens": output}
}

// pane is the receiving end of a live feed.
type pane struct {
	t         testing.TB
	snapshots <-chan feed.Snapshot
	last      feed.Snapshot
}

func follow(t testing.TB, picker feed.Picker) *pane {
	snapshots := feed.Follow(t.Context(), picker, nil)
	return &pane{t: t, snapshots: snapshots, last: <-snapshots}
}

func (p *pane) await(what string, holds func(feed.Snapshot) bool) feed.Snapshot {
	p.t.Helper()
	for deadline := time.After(30 * time.Second); !holds(p.last); {
		select {
		case p.last = <-p.snapshots:
		case <-deadline:
			p.t.Fatalf("never saw %s; the last snapshot was\n%s", what, must(json.MarshalIndent(p.last, "", " ")))
		}
	}
	return p.last
}

func lines(path string) []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}
