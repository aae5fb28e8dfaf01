// Package demo plays a scripted Claude Code session in a scratch directory. The hook, the FIFO, the
// transcript reader, the snapshots and git are the real ones. The graph's states and callers are part of the script, so that the
// demo needs no cgc, and so is the week's spending.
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
	"agent-hud/history/changes"
	"agent-hud/internal/store"
	"agent-hud/session"
)

//go:embed recording.jsonl
var recording string

// A step is one line of the recording. In its text, $ROOT, $SESSION,
// $TRANSCRIPT and $NOW are filled in as it is played.
type step struct {
	Hook       json.RawMessage `json:"hook"`
	Agent      string          `json:"agent"` // names the agent of a hook, if it is not the main one
	StatusLine json.RawMessage `json:"statusline"`
	Transcript json.RawMessage `json:"transcript"`
	Edit       string          `json:"edit"` // a file to replace with its version in shop/after
	Graph      *cgc.Gate       `json:"graph"`
	PauseMS    int             `json:"pause_ms"`
}

type player struct {
	dir, root string
	gates     chan cgc.Gate
	// agentPIDs holds the process that stands in for each agent.
	agentPIDs map[string]int
}

// Play repeats the recording for as long as show runs.
func Play(ctx context.Context, show func(context.Context, <-chan feed.Snapshot) error) error {
	dir, err := os.MkdirTemp("", "agent-hud-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	p, err := newPlayer(ctx, dir)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	played := make(chan error)
	go func() {
		err := p.play(ctx)
		if ctx.Err() != nil {
			err = nil
		}
		cancel()
		played <- err
	}()
	err = show(ctx, p.withGraph(ctx, feed.Follow(ctx, feed.Newest(p.root), nil)))
	cancel()
	return errors.Join(err, <-played)
}

func newPlayer(ctx context.Context, dir string) (*player, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	p := &player{dir: dir, root: filepath.Join(dir, "shop"), gates: make(chan cgc.Gate), agentPIDs: map[string]int{"": os.Getpid()}}
	if err := os.Mkdir(p.root, store.DirMode); err != nil {
		return nil, err
	}
	gitInit := exec.CommandContext(ctx, "git", "init", "--quiet", "--initial-branch=main", p.root)
	gitInit.Env = []string{"HOME=" + dir} // The user's GIT_DIR would send it to a repository of theirs.
	_ = gitInit.Run()                     // Without git the demo only lacks its branch.
	return p, errors.Join(
		os.Setenv(store.HomeEnv, filepath.Join(dir, "state")),
		os.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(dir, ".claude")), // or the user's own agents would be listed
		os.Setenv("CGC_EXECUTABLE", filepath.Join(dir, "no-cgc")))
}

func (p *player) play(ctx context.Context) error {
	for round := 1; ; round++ {
		id := "demo-" + strconv.Itoa(round)
		transcript := filepath.Join(p.dir, id+".jsonl")
		if err := p.resetShop(); err != nil {
			return err
		}
		for line := range strings.Lines(recording) {
			line = strings.NewReplacer(
				"$ROOT", escapeJSON(p.root), "$SESSION", id, "$TRANSCRIPT", escapeJSON(transcript),
				"$NOW", time.Now().UTC().Format(time.RFC3339Nano),
			).Replace(line)
			var next step
			if err := json.Unmarshal([]byte(line), &next); err != nil {
				return err
			}
			if err := p.playStep(ctx, next, transcript); err != nil {
				return err
			}
		}
	}
}

func escapeJSON(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always has an encoding.
	return string(quoted[1 : len(quoted)-1])
}

func (p *player) playStep(ctx context.Context, next step, transcript string) error {
	switch {
	case next.Hook != nil:
		return p.runHook(ctx, next.Agent, next.Hook, "hook", "claude")
	case next.StatusLine != nil:
		return p.runHook(ctx, "", next.StatusLine, "statusline")
	case next.Transcript != nil:
		return appendLine(transcript, next.Transcript)
	case next.Edit != "":
		return p.copyIn("after", next.Edit)
	case next.Graph != nil:
		select {
		case p.gates <- *next.Graph:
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

// runHook calls agent-hud as the named agent would. The environment names no multiplexer, so the hook opens no pane.
func (p *player) runHook(ctx context.Context, agent string, payload []byte, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if p.agentPIDs[agent] == 0 {
		idle := exec.CommandContext(ctx, "/bin/sh", "-c", "read line") // It exits when we do, because its input closes.
		if _, err := idle.StdinPipe(); err != nil {
			return err
		}
		if err := idle.Start(); err != nil {
			return err
		}
		go idle.Wait() //nolint:errcheck // It is killed.
		p.agentPIDs[agent] = idle.Process.Pid
	}
	hook := exec.CommandContext(ctx, self, args...)
	hook.Stdin = bytes.NewReader(payload)
	hook.Env = []string{"HOME=" + p.dir, store.HomeEnv + "=" + store.Path(), "CLAUDE_PID=" + strconv.Itoa(p.agentPIDs[agent])}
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

// withGraph replaces the graph state in each snapshot with the script's.
func (p *player) withGraph(ctx context.Context, snapshots <-chan feed.Snapshot) <-chan feed.Snapshot {
	out := make(chan feed.Snapshot)
	go func() {
		snap, gate := <-snapshots, cgc.Gate{State: cgc.Unknown}
		for {
			snap.Graph, snap.Guidance.State = gate, guidance.StateOf(gate, session.Done)
			snap.TurnChanges, snap.SessionChanges = withCallers(snap.TurnChanges), withCallers(snap.SessionChanges)
			snap.Access.Kind, snap.Spent = feed.SharedServer, totals(snap)
			select {
			case out <- snap:
			case <-ctx.Done():
				return
			}
			select {
			case snap = <-snapshots:
				// No monitor runs for the scratch directory. If this fails, Files lists what the tools reported.
				_ = changes.Record(ctx, snap.Session, nil)
			case gate = <-p.gates:
			case <-ctx.Done():
				return
			}
		}
	}()
	return out
}
