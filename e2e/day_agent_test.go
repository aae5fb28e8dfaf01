//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"agent-hud/e2e/rig"
	"agent-hud/e2e/workday"
)

// standIn plays one agent through the day. Its process is the shell of a tmux window.
type standIn struct {
	*rand.Rand
	day  *day
	host string
	dir  string // its repository
	// inTmux is unset if its hooks are not told of the terminal. It then has no pane, and others read its session.
	inTmux bool
	// steady is set if it never exits and its pane is never killed, so that a leak has all day to show.
	steady bool

	session  *workday.Live
	terminal *rig.Pane
	env      []string
	stream   *os.File // the input of the one hook that pi and OpenCode keep running
}

func (a *standIn) launch() {
	r := a.day.r
	a.terminal = r.Terminal()
	pid := a.terminal.PID()
	a.env = []string{"TMUX=", "TMUX_PANE="}
	if a.inTmux {
		a.env = []string{a.terminal.Format("TMUX=#{socket_path},#{pid},0"), "TMUX_PANE=" + a.terminal.ID}
	}
	switch a.host {
	case "claude":
		a.env = append(a.env, fmt.Sprint("CLAUDE_PID=", pid), "CLAUDE_PROJECT_DIR="+a.dir, "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_CODE_SESSION_ATTENDED=1")
	case "codex", "gemini":
		a.env = append(a.env, fmt.Sprintf("AGENT_HUD_%s_PID=%d", strings.ToUpper(a.host), pid))
	default:
		pipe := filepath.Join(r.Temp, fmt.Sprint("events-", pid))
		a.day.must(syscall.Mkfifo(pipe, 0o600))
		a.terminal.Run(fmt.Sprintf("%s %s hook %s <%s >/dev/null", strings.Join(a.env, " "), a.day.hook, a.host, pipe))
		var err error
		a.stream, err = os.OpenFile(pipe, os.O_WRONLY, 0)
		a.day.must(err)
		if a.host == "opencode" {
			a.day.must(a.tell(fmt.Sprintf(`{"type":"hello","directory":%q,"attended":true,"servers":[]}`+"\n", a.dir)))
		}
	}
}

func (a *standIn) exit() {
	a.day.must(a.play(a.session.Close(true)))
	if a.stream != nil {
		a.day.must(a.stream.Close())
		a.day.r.Eventually("the hook to read its last line", func() bool { return a.terminal.Format("#{pane_current_command}") == "bash" })
	}
	a.day.r.Tmux("kill-pane", "-t", a.terminal.ID)
}

func (a *standIn) startSession() {
	a.session = workday.NewLive(a.host, a.day.r.Home, a.dir, a.Uint64())
	a.day.sessions = append(a.day.sessions, a.session)
	a.day.must(a.play(a.session.Open()))
}

// changeSession may start a new session, or exit and come back to the same one or to a new one.
func (a *standIn) changeSession() {
	switch choice := a.IntN(6); {
	case choice == 0, choice == 1 && a.steady:
		a.day.must(a.play(a.session.Close(false)))
		a.startSession()
	case a.steady:
	case choice == 1:
		a.day.note("exits")
		a.exit()
		a.launch()
		a.startSession()
	case choice == 2:
		a.day.note("exits")
		a.day.note("resumes")
		a.exit()
		a.launch()
		a.day.must(a.play(a.session.Open()))
	}
}

// workHour plays an hour's turns. Each changes a file of the repository.
func (a *standIn) workHour() error {
	const turnTime = dayHour / dayTurnsPerHour
	began := time.Now().Add(time.Duration(a.Int64N(int64(turnTime))))
	for turn := range dayTurnsPerHour {
		time.Sleep(time.Until(began.Add(time.Duration(turn) * turnTime)))
		steps := a.session.Turn()
		path, content := filepath.Join(a.dir, fmt.Sprintf("part%d.py", a.IntN(40))), fmt.Appendf(nil, "def made_%d():\n    pass\n", a.Uint32())
		if err := errors.Join(a.play(steps[:len(steps)/2]), os.WriteFile(path, content, 0o600), a.play(steps[len(steps)/2:])); err != nil {
			return err
		}
	}
	return nil
}

func (a *standIn) play(steps []workday.Step) error {
	for _, step := range steps {
		time.Sleep(dayStep)
		step = step.At(time.Now())
		if err := errors.Join(a.record(step.Record), a.tell(step.Hook)); err != nil {
			return fmt.Errorf("%s: %w", a.host, err)
		}
	}
	return nil
}

func (a *standIn) record(text string) error {
	if text == "" {
		return nil
	} else if err := os.MkdirAll(filepath.Dir(a.session.Path), 0o700); err != nil {
		return err
	} else if a.host == "opencode" {
		return a.day.execSQL(a.session.Path, text)
	}
	file, err := os.OpenFile(a.session.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// tell gives a payload to the hook. One that was left to run must not fail or complain.
func (a *standIn) tell(payload string) error {
	if payload == "" {
		return nil
	}
	a.day.note("payloads")
	if a.stream != nil {
		_, err := a.stream.WriteString(payload)
		return err
	}
	var stderr strings.Builder
	cmd := a.day.r.Command(a.day.hook, "hook", a.host)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = a.dir, slices.Concat(cmd.Env, a.env), strings.NewReader(payload), &stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	a.day.disturbHook(a.Rand, cmd.Process)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() > 0 || stderr.Len() > 0 {
		return fmt.Errorf("hook: %v %s", cmd.ProcessState, &stderr)
	}
	return nil
}
