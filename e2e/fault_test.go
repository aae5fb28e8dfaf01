//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// puppet plays an agent in a terminal: a process that sleeps, its hooks and its transcript.
type puppet struct {
	t          *testing.T
	r          *rig.Rig
	terminal   *rig.Pane
	pid        int
	env        []string
	transcript string
	// disturb is called with each hook's process as it starts.
	disturb func(hook *os.Process)
}

func newPuppet(t *testing.T, r *rig.Rig) *puppet {
	process := r.Command("sleep", "600")
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	p := &puppet{t: t, r: r, terminal: r.Terminal(), pid: process.Process.Pid, transcript: filepath.Join(r.Home, "s.jsonl"), disturb: func(*os.Process) {}}
	p.env = (&rig.Claude{Pane: p.terminal, PID: p.pid}).HookEnv()
	r.Write(p.transcript, "")
	p.hook("SessionStart", `"source":"startup"`)
	return p
}

// hook fails the test if a hook that was left to run fails, or says anything but context.
func (p *puppet) hook(event, fields string) {
	p.t.Helper()
	var stderr strings.Builder
	cmd := p.r.Command("agent-hud", "hook", "claude")
	cmd.Env, cmd.Stderr = slices.Concat(cmd.Env, p.env), &stderr
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s","transcript_path":%q,"hook_event_name":%q,%s}`, p.transcript, event, fields))
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.disturb(cmd.Process)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() > 0 || stderr.Len() > 0 {
		p.t.Errorf("%s: %v %s", event, cmd.ProcessState, &stderr)
	}
}

func (p *puppet) log(kind, fields string) {
	now := time.Now().UTC()
	p.r.Write(p.transcript, p.r.Read(p.transcript)+fmt.Sprintf(`{"type":%q,"uuid":"%d","timestamp":%q,%s}`+"\n", kind, now.UnixNano(), now.Format(time.RFC3339Nano), fields))
}

// turn is a prompt that has the agent write a function.
func (p *puppet) turn(n int) {
	p.t.Helper()
	path := p.r.Path(fmt.Sprintf("part%d.py", n%5))
	input := fmt.Sprintf(`{"file_path":%q}`, path)
	call, result := fmt.Sprintf(`"tool_name":"Write","tool_use_id":"t%d","tool_input":%s`, n, input), `{"type":"create","content":"a\nb\n"}`
	p.hook("UserPromptSubmit", fmt.Sprintf(`"prompt":"turn %d"`, n))
	p.log("user", fmt.Sprintf(`"message":{"content":"turn %d"}`, n))
	p.log("assistant", fmt.Sprintf(`"message":{"id":"m%d","model":"claude-sonnet-4-5","usage":{"input_tokens":%d},`+
		`"content":[{"type":"tool_use","id":"t%[1]d","name":"Write","input":%[3]s}]}`, n, 1000*(n+1), input))
	p.hook("PreToolUse", call)
	p.r.Write(path, fmt.Sprintf("def made_in_turn_%d():\n    pass\n", n))
	p.hook("PostToolUse", call+`,"tool_response":`+result)
	p.log("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":"t%d"}]},"toolUseResult":%s`, n, result))
	p.hook("Stop", `"model":"claude-sonnet-4-5"`)
}

// end kills the agent, closes its terminal, and waits for all of ours to go.
func (p *puppet) end() {
	p.t.Helper()
	p.r.Kill(p.pid)
	p.r.Tmux("kill-pane", "-t", p.terminal.ID)
	p.r.Eventually("every process to end", func() bool { return len(p.r.Processes()) == 0 })
}

// saboteur does one random harm at a time, to the processes and files of one rig.
type saboteur struct {
	*rand.Rand
	t      testing.TB
	r      *rig.Rig
	frozen []int
}

func (s *saboteur) strike(hook *os.Process) {
	time.Sleep(time.Duration(s.IntN(30_000)) * time.Microsecond) // the random point
	victim := [][]string{{"--terminal"}, {"keeper"}, {"start", "utf8"}}[s.IntN(3)]
	signal := func(sig syscall.Signal) {
		for _, p := range s.r.Processes() {
			if slices.ContainsFunc(p.Args, func(arg string) bool { return slices.Contains(victim, arg) }) && !strings.Contains(p.Args[0], "tmux") {
				s.t.Logf("%v: %s", sig, victim[0])
				s.frozen = append(s.frozen, p.PID)
				_ = syscall.Kill(p.PID, sig)
			}
		}
	}
	files := append(s.r.StateFiles(), s.r.FIFOs()...)
	files = append(files, filepath.Join(s.r.State, "graph/keeper.sock"))
	switch file := files[s.IntN(len(files))]; s.IntN(12) {
	case 0:
		_ = hook.Kill()
	case 1:
		signal(syscall.SIGKILL)
	case 2:
		signal(syscall.SIGSTOP)
	case 3:
		signal(syscall.SIGTERM)
	case 4, 5:
		s.thaw()
	case 6, 7:
		s.t.Log("delete", file)
		_ = os.Remove(file)
	case 8:
		s.t.Log("truncate", file)
		_ = os.Truncate(file, int64(s.IntN(40)))
	}
}

func (s *saboteur) thaw() {
	for _, pid := range s.frozen {
		if s.r.Alive(pid) {
			_ = syscall.Kill(pid, syscall.SIGCONT)
		}
	}
	s.frozen = nil
}

// raceRig has the build with the race detector, and fails the test on any report.
func raceRig(t *testing.T, kind string) *rig.Rig {
	var r *rig.Rig
	if kind == "fake" {
		r = rig.New(t)
		r.Link("cgc", rig.Source("bin/fakecgc"))
		r.Setenv("DEFAULT_DATABASE", "kuzudb")
		r.Write("a.py", "pass\n")
	} else {
		r = graphRig(t, kind)
	}
	r.Unlink("agent-hud")
	r.Run("cp", rig.Source("bin/agent-hud-race"), filepath.Join(r.Home, "agent-hud"))
	r.Link("agent-hud", filepath.Join(r.Home, "agent-hud"))
	r.Setenv("GORACE", "atexit_sleep_ms=0 log_path="+filepath.Join(r.Temp, "race"))
	t.Cleanup(func() {
		reports, _ := filepath.Glob(filepath.Join(r.Temp, "race.*"))
		for _, report := range reports {
			t.Error(r.Read(report))
		}
	})
	return r
}

func TestRandomFaultsLeaveNoTrace(t *testing.T) {
	t.Parallel()
	for seed, run := range []struct {
		kind  string
		turns int
	}{{"fake", 30}, {"fake", 30}, {"fake", 30}, {"locking", 10}, {"falkor", 10}} {
		t.Run(fmt.Sprint(run.kind, seed), func(t *testing.T) {
			t.Parallel()
			play := func(r *rig.Rig, disturbed bool) (*puppet, string) {
				p, s := newPuppet(t, r), &saboteur{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), t: t, r: r}
				for n := range run.turns {
					if disturbed {
						p.disturb = s.strike
					}
					p.turn(n)
				}
				s.thaw()
				p.disturb = func(*os.Process) {}
				p.turn(run.turns)
				return p, r.Status().Get("session.{phase,prompts,usage,cost,tools,files,context.tokens}|@ugly").Raw
			}
			calm, want := play(rig.New(t), false)
			calm.end()

			r := raceRig(t, run.kind)
			r.Setenv("CGC_FRESHNESS_MAX_SYNCS_PER_SESSION", "100") // Each killed run costs one.
			r.Run("agent-hud", "cgc", "index")
			c := connect(t, r)
			p, got := play(r, true)
			if got != want || gjson.Get(got, "prompts").Int() != int64(run.turns+1) {
				t.Errorf("disturbed: %s\ncalm:      %s", got, want)
			}
			r.Eventually("a pane that has it all", func() bool {
				p.hook("UserPromptSubmit", `"prompt":"again"`)
				return slices.ContainsFunc(r.Panes(), func(pane *rig.Pane) bool {
					return regexp.MustCompile(fmt.Sprintf(`Tools ─+ %d\b`, run.turns+1)).MatchString(pane.Screen()) && strings.Contains(pane.Screen(), "clean")
				})
			})
			for n := run.turns - 4; n <= run.turns; n++ {
				answer := c.call("find_code", rig.Input{"query": fmt.Sprint("made_in_turn_", n)})
				wantText(t, answer, fmt.Sprintf("def made_in_turn_%d", n))
				lackText(t, answer, "Note:")
			}
			_ = c.Close()
			p.end()
			wantText(t, r.Run("agent-hud", "cgc", "status"), "clean")
			awaitNoGraphProcess(r)
		})
	}
}
