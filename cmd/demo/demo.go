// Package demo plays a scripted Claude Code session in a scratch directory. The hook, the FIFO, the
// transcript reader and git are the real ones. The graph's states are part of the script, so that the
// demo needs no cgc.
package demo

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agent-hud/cgc"
	"agent-hud/feed"
	"agent-hud/guidance"
	"agent-hud/internal/store"
	"agent-hud/session"
)

//go:embed recording.jsonl
var recording string

// A step is one line of the recording. In its text, $ROOT, $SESSION,
// $TRANSCRIPT and $NOW are filled in as it is played.
type step struct {
	Hook       json.RawMessage `json:"hook"`
	Agent      string          `json:"agent"` // whose hook it is, if a neighbour's
	StatusLine json.RawMessage `json:"statusline"`
	Transcript json.RawMessage `json:"transcript"`
	Edit       string          `json:"edit"` // a file to change
	Graph      *cgc.Gate       `json:"graph"`
	PauseMS    int             `json:"pause_ms"`
}

type stage struct {
	dir, root string
	gates     chan cgc.Gate
	// neighbours holds a process to stand for each other agent.
	neighbours map[string]int
}

// Play repeats the recording for as long as show runs.
func Play(ctx context.Context, show func(context.Context, <-chan feed.Snapshot) error) error {
	dir, err := os.MkdirTemp("", "agent-hud-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := newStage(ctx, dir)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	played := make(chan error)
	go func() {
		err := s.play(ctx)
		if ctx.Err() != nil {
			err = nil
		}
		cancel()
		played <- err
	}()
	err = show(ctx, s.withGraph(ctx, feed.Follow(ctx, feed.Newest(s.root), nil, nil)))
	cancel()
	return errors.Join(err, <-played)
}

func newStage(ctx context.Context, dir string) (*stage, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	s := &stage{dir: dir, root: filepath.Join(dir, "shop"), gates: make(chan cgc.Gate), neighbours: map[string]int{"": os.Getpid()}}
	if err := os.Mkdir(s.root, store.DirMode); err != nil {
		return nil, err
	}
	// Without git the demo only lacks its branch.
	_ = exec.CommandContext(ctx, "git", "init", "--quiet", "--initial-branch=main", s.root).Run()
	return s, errors.Join(
		os.Setenv(store.HomeEnv, filepath.Join(dir, "state")),
		os.Setenv("CGC_EXECUTABLE", filepath.Join(dir, "no-cgc")))
}

func (s *stage) play(ctx context.Context) error {
	for round := 1; ; round++ {
		id := "demo-" + strconv.Itoa(round)
		transcript := filepath.Join(s.dir, id+".jsonl")
		for line := range strings.Lines(recording) {
			line = strings.NewReplacer(
				"$ROOT", inJSON(s.root), "$SESSION", id, "$TRANSCRIPT", inJSON(transcript),
				"$NOW", time.Now().UTC().Format(time.RFC3339Nano),
			).Replace(line)
			var next step
			if err := json.Unmarshal([]byte(line), &next); err != nil {
				return err
			}
			if err := s.take(ctx, next, transcript); err != nil {
				return err
			}
		}
	}
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always has an encoding.
	return string(quoted[1 : len(quoted)-1])
}

func (s *stage) take(ctx context.Context, next step, transcript string) error {
	switch {
	case next.Hook != nil:
		return s.call(ctx, next.Agent, next.Hook, "hook", "claude")
	case next.StatusLine != nil:
		return s.call(ctx, "", next.StatusLine, "statusline")
	case next.Transcript != nil:
		return appendLine(transcript, next.Transcript)
	case next.Edit != "":
		return appendLine(filepath.Join(s.root, next.Edit), []byte("// changed"))
	case next.Graph != nil:
		select {
		case s.gates <- *next.Graph:
		case <-ctx.Done():
		}
	default:
		select {
		case <-time.After(time.Duration(next.PauseMS) * time.Millisecond):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// call plays an agent. The hook's environment has no multiplexer in it, so it
// opens no pane of its own.
func (s *stage) call(ctx context.Context, agent string, payload []byte, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if s.neighbours[agent] == 0 {
		idle := exec.CommandContext(ctx, "/bin/sh", "-c", "read line") // until its input ends, with us at the latest
		if _, err := idle.StdinPipe(); err != nil {
			return err
		}
		if err := idle.Start(); err != nil {
			return err
		}
		go idle.Wait() //nolint:errcheck // It only ever ends by being ended.
		s.neighbours[agent] = idle.Process.Pid
	}
	hook := exec.CommandContext(ctx, self, args...)
	hook.Stdin = bytes.NewReader(payload)
	hook.Env = []string{"HOME=" + s.dir, store.HomeEnv + "=" + store.Path(), "CLAUDE_PID=" + strconv.Itoa(s.neighbours[agent])}
	return hook.Run()
}

func appendLine(path string, line []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, store.FileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// withGraph lays the script's graph over each snapshot.
func (s *stage) withGraph(ctx context.Context, snapshots <-chan feed.Snapshot) <-chan feed.Snapshot {
	out := make(chan feed.Snapshot)
	go func() {
		snap, gate := <-snapshots, cgc.Gate{State: cgc.Unknown}
		for {
			snap.Graph, snap.Guidance.State = gate, guidance.StateOf(gate, session.Done)
			snap.Access.Kind = feed.SharedServer
			select {
			case out <- snap:
			case <-ctx.Done():
				return
			}
			select {
			case snap = <-snapshots:
			case gate = <-s.gates:
			case <-ctx.Done():
				return
			}
		}
	}()
	return out
}
