package feed_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/internal/registry"
	"agent-hud/internal/watch"
	"agent-hud/session"
)

const paneEnv = "FEED_TEST_PANE_OF"

// TestMain lets the test binary be a pane in a process of its own.
func TestMain(m *testing.M) {
	if id := os.Getenv(paneEnv); id != "" {
		feed.Follow(context.Background(), feed.Session(must(registry.Load(id))), nil)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

// paneProcess returns once the pane has published its session.
func (a *agent) paneProcess() *exec.Cmd {
	cmd := exec.Command(must(os.Executable()))
	cmd.Env = append(os.Environ(), paneEnv+"="+a.id)
	must(cmd.StdinPipe())
	check(a.t, cmd.Start())
	a.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	awaitSummary(a.t, a.id)
	return cmd
}

func awaitSummary(t testing.TB, id string) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	check(t, watch.Until(ctx, registry.SummaryPath(id), func() bool {
		_, err := os.Stat(registry.SummaryPath(id))
		return err == nil
	}))
}

func otherIs(phase session.Phase, input int) (string, func(feed.Snapshot) bool) {
	return fmt.Sprint("the other session ", phase, " with ", input), func(s feed.Snapshot) bool {
		return len(s.Others) == 1 && s.Others[0].Phase == phase && s.Others[0].Usage.Input == input
	}
}

func TestOtherPanesGoByTheSummaryAndNotTheTranscript(t *testing.T) {
	a := newAgent(t).start()
	b := a.another("s2").start()
	b.reply("m1", sonnet, usage(7, 0, 0, 0))
	b.paneProcess()
	first := follow(t, feed.Session(must(registry.Load(a.id))))
	first.await(otherIs(session.Idle, 7))

	// Whoever read the session now would find no tokens.
	check(t, os.Remove(b.transcript()))
	_ = os.Remove(checkpointOf(b.id))
	b.hook("PermissionRequest", runMake(""))
	follow(t, feed.Session(must(registry.Load(a.id)))).await(otherIs(session.Waiting, 7))
	equal(t, "input in the list of sessions", feed.Sessions()[0].Usage.Input, 7)
}

func TestAnotherPaneTakesOverFromAReaderThatDiesOrFreezes(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			a := newAgent(t).start()
			b := a.another("s2").start()
			reader := b.paneProcess()
			p := follow(t, feed.Session(must(registry.Load(a.id))))
			p.await(otherIs(session.Idle, 0))

			check(t, reader.Process.Signal(signal))
			b.reply("m1", sonnet, usage(7, 0, 0, 0))
			b.hook("PermissionRequest", runMake(""))
			equal(t, "input in the list of sessions", feed.Sessions()[0].Usage.Input, 7)
			check(t, os.Chtimes(registry.SummaryPath(b.id), time.Time{}, time.Now().Add(-time.Minute)))
			a.hook("SessionStart", object{"source": "resume"}) // Any start makes the pane check its readers.
			p.await(otherIs(session.Waiting, 7))
		})
	}
}

func TestASessionWithNoPaneIsReadByAnotherUntilItHasOne(t *testing.T) {
	a := newAgent(t).start()
	b := a.another("s2").start()
	p := follow(t, feed.Session(must(registry.Load(a.id))))
	awaitSummary(t, b.id)

	own := follow(t, feed.Session(must(registry.Load(b.id))))
	b.reply("m1", sonnet, usage(7, 0, 0, 0))
	own.await("the reply", func(s feed.Snapshot) bool { return s.Session.Usage.Input == 7 })
	p.await(otherIs(session.Idle, 7))
	check(t, os.WriteFile(registry.SummaryPath(b.id), []byte("damaged"), 0o600))
	b.hook("PermissionRequest", runMake(""))
	p.await(otherIs(session.Waiting, 7))
}

func TestAPaneReadsARewrittenTranscriptAnew(t *testing.T) {
	a := newAgent(t).start()
	a.hook("PreToolUse", runMake("t1"))
	p := follow(t, feed.Newest(a.root))
	for _, input := range []int{120_000, 300, 30_000_000} {
		_ = os.Truncate(a.transcript(), 0)
		a.reply(fmt.Sprint("m", input), sonnet, usage(input, 0, 0, 0))
		p.await(fmt.Sprint(input), func(s feed.Snapshot) bool { return s.Session.Usage.Input == input && s.Session.Tools.Total() == 1 })
	}
}
