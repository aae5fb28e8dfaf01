package feed_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"agent-hud/feed"
	"agent-hud/fifo"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/terminal/attach"
)

// list writes the agent's entry in Claude Code's own list.
func (a *agent) list(fields object) {
	process := must(proc.Of(a.process.Process.Pid))
	entry := object{
		"pid": process.PID, "procStart": strconv.FormatUint(process.Start, 10), "sessionId": a.id, "cwd": a.root,
		"kind": "interactive", "status": "busy", "statusUpdatedAt": a.tick().UnixMilli(),
	}
	maps.Copy(entry, fields)
	a.write(".claude/sessions/"+strconv.Itoa(process.PID)+".json", string(must(json.Marshal(entry))))
}

// transcriptIn is where Claude Code keeps the transcript while the session belongs to dir.
func (a *agent) transcriptIn(dir string) string {
	folder := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(dir, "-")
	path := filepath.Join(a.home, ".claude/projects", folder, a.id+".jsonl")
	check(a.t, os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}

// replyIn gives the session a transcript of one reply, in dir's folder.
func (a *agent) replyIn(dir string) {
	a.reply("m1", sonnet, usage(20_000, 0, 0, 9))
	check(a.t, os.Rename(a.transcript(), a.transcriptIn(dir)))
}

func listedIDs() (ids []string) {
	for _, s := range feed.Sessions() {
		ids = append(ids, s.ID)
	}
	return ids
}

func TestAgentWithoutHooksIsFound(t *testing.T) {
	a := newAgent(t)
	pane := follow(t, feed.Newest(a.root))
	dead, stranger := a.another("dead"), a.another("stranger")
	stranger.list(object{"procStart": "1"})
	a.write(".claude/sessions/"+strconv.Itoa(os.Getpid())+".json", `{"sessionId":"to`)
	a.replyIn(a.root)
	a.list(nil)
	snap := pane.await("the agent", func(s feed.Snapshot) bool { return s.Session.Phase == session.Active && !s.Loading })
	equal(t, "input", snap.Session.Usage.Input, 20_000)
	equal(t, "reconnecting", snap.Reconnecting, false)
	dead.list(object{"status": "idle"})
	dead.kill()
	equal(t, "sessions", listedIDs(), []string{"s1"})

	a.id = "cleared"
	a.list(object{"status": "idle"})
	pane.await("its next session", func(s feed.Snapshot) bool { return s.Session.ID == "cleared" && s.Session.Phase == session.Idle })
	equal(t, "sessions", listedIDs(), []string{"cleared"})
	equal(t, "the first session", snapshotOf("s1").Session.Phase, session.Ended)

	a.hook("UserPromptSubmit", object{"prompt": "hello"})
	equal(t, "found, after a hook", must(registry.Load(a.id)).Found, false)
}

func TestExitingAgentIsNotFoundAgain(t *testing.T) {
	a := newAgent(t).start()
	a.list(nil)
	a.hook("SessionEnd", object{"reason": "prompt_input_exit"})
	equal(t, "sessions", listedIDs(), nil)
}

func TestSessionResumedWithoutHooksIsFound(t *testing.T) {
	a := newAgent(t).start()
	a.hook("SessionEnd", object{"reason": "prompt_input_exit"})
	a.kill()
	b := a.another(a.id)
	b.clock = a.clock
	b.list(nil)
	equal(t, "phase", must(feed.Summary(feed.Latest(a.root))).Phase, session.Active)
}

func TestSessionMovesToAnotherDirectory(t *testing.T) {
	for _, toldBy := range []string{"list", "prompt"} {
		t.Run(toldBy, func(t *testing.T) {
			a := newAgent(t)
			next := filepath.Join(a.home, "b")
			a.write("b/file", "")
			a.hook("SessionStart", object{"transcript_path": a.transcriptIn(a.root)})
			a.replyIn(a.root)
			a.hook("UserPromptSubmit", object{"transcript_path": a.transcriptIn(a.root), "cwd": next})
			equal(t, "cwd after a cd in the shell", a.snapshot().Session.Cwd, a.root)
			pane := follow(t, feed.Newest(a.root))
			pane.await("the reply", func(s feed.Snapshot) bool { return s.Session.Usage.Input > 0 && !s.Loading })

			check(t, os.Rename(a.transcriptIn(a.root), a.transcriptIn(next)))
			moved := object{"transcript_path": a.transcriptIn(next), "cwd": next}
			if toldBy == "list" {
				a.list(object{"cwd": next})
			} else {
				a.hook("UserPromptSubmit", moved)
			}
			pane.await("the new directory", func(s feed.Snapshot) bool {
				equal(t, "input", s.Session.Usage.Input, 20_000)
				return s.Session.Cwd == next && !s.Loading
			})
			equal(t, "input, read afresh", a.snapshot().Session.Usage.Input, 20_000)

			a.id = "cleared"
			a.hook("SessionStart", object{"source": "clear", "transcript_path": a.transcriptIn(next), "cwd": next})
			equal(t, "cwd after /clear", a.snapshot().Session.Cwd, next)
		})
	}
}

func TestSessionGoesToTheBackground(t *testing.T) {
	a := newAgent(t).start()
	a.hook("UserPromptSubmit", object{"prompt": "hello"})
	rec := must(registry.Load(a.id))
	rec.Terminal = registry.PaneID{Kind: "tmux", Server: filepath.Join(a.home, "tmux"), Pane: "%1"}
	check(t, registry.Register(rec))
	slot := attach.Slot(rec.Terminal.Key())
	check(t, store.Save(slot.Paths()[0], rec))
	panes := []*pane{follow(t, feed.ForSlot(slot, a.root)), follow(t, feed.Newest(a.root))}

	t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
	fork, spare := a.another("f0f0f0f0-1"), a.another("unused")
	a.list(object{"parkedJobId": "f0f0f0f0"})
	spare.list(object{"kind": "bg", "spare": true})
	spare.start()
	fork.hook("SessionStart", object{"source": "fork"})
	fork.list(object{"kind": "bg"})
	for _, pane := range panes {
		pane.await("the fork alone", func(s feed.Snapshot) bool { return s.Session.ID == fork.id && len(s.Others) == 0 })
	}
	equal(t, "sessions", listedIDs(), []string{fork.id})
	equal(t, "the first session", a.snapshot().Session.Phase, session.Ended)
	equal(t, "the fork's terminal", must(registry.Load(fork.id)).Terminal, rec.Terminal)

	a.kill()
	spare.list(object{"kind": "bg"})
	equal(t, "sessions once the spare is used", len(listedIDs()), 2)
	equal(t, "the fork's terminal once its viewer has gone", must(registry.Load(fork.id)).Terminal, registry.PaneID{})
}

func BenchmarkSessionsAmongStaleFiles(b *testing.B) {
	a := newAgent(b)
	a.list(nil)
	for i := range 5000 {
		a.write(".claude/sessions/"+strconv.Itoa(5_000_000+i)+".json", "{}")
	}
	for b.Loop() {
		equal(b, "sessions", listedIDs(), []string{a.id})
	}
}

func TestHistoryThatABranchMarksAsCopiedIsSetAsideWithoutItsHook(t *testing.T) {
	a := newAgent(t).start()
	a.log(object{"type": "assistant", "forkedFrom": object{"sessionId": "parent"},
		"message": object{"id": "m1", "model": "claude-sonnet-4-5", "usage": usage(1000, 0, 0, 10)}})
	a.reply("m2", "claude-sonnet-4-5", usage(2000, 0, 0, 20))
	s := a.snapshot().Session
	equal(t, "own input", s.Usage.Input, 2000)
	equal(t, "inherited input", s.Inherited.Usage.Input, 1000)
}

// Each pane looks for agents at the moment that one starts, which is also when its first hook runs.
func TestFindersThatRaceLeaveTheHooksRecord(t *testing.T) {
	a := newAgent(t)
	a.list(nil)
	feed.Sessions()
	found := must(registry.Load(a.id))
	livePath := filepath.Join(registry.LiveDir(), found.Process.String()+".json")

	check(t, os.Remove(livePath)) // as if another finder were yet to write it
	feed.Sessions()
	equal(t, "the session", must(registry.Current(found.Process)).ID, a.id)
	equal(t, "it was taken for a resume", regular.Exists(fifo.ForSession(a.id).Journal()), false)

	a.hook("SessionStart", object{"source": "startup"})
	check(t, store.Save(livePath, found)) // as if a finder had been slow
	feed.Sessions()
	equal(t, "found, after a hook", must(registry.Current(found.Process)).Found, false)
}
