package host

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAfterATimeoutHooksDoNotWaitUntilOneSucceeds(t *testing.T) {
	dir := t.TempDir()
	hook := func(program string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", `hud_mark=mark; `+DefineLimit+DetachIfHung(program)+MarkRunning+program+`; `+MarkDone)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader("payload")
		return cmd
	}
	wantReply := func(when, program, want string) {
		t.Helper()
		if got, err := hook(program).Output(); err != nil || string(got) != want {
			t.Fatalf("%s, the reply is %q, want %q: %v", when, got, want, err)
		}
	}
	wantReply("at first", "cat", "payload")

	slow := hook("{ echo; exec sleep 600; }")
	out, _ := slow.StdoutPipe()
	if err := slow.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(out).ReadByte()
	running, _ := os.ReadFile(filepath.Join(dir, "mark"))
	wantReply("beside another hook", "cat", "payload")
	_ = slow.Process.Kill()
	_ = slow.Wait()
	// The hook beside it cleared the mark.
	if err := os.WriteFile(filepath.Join(dir, "mark"), running, 0o600); err != nil {
		t.Fatal(err)
	}

	wantReply("after a timeout", "false", "")
	wantReply("after a failure in the background", "{ cat >got; echo card 2>/dev/null || echo , refused >>got; }", "")
	for mark := running; mark[0] != '0'; time.Sleep(time.Millisecond) {
		mark, _ = os.ReadFile(filepath.Join(dir, "mark"))
	}
	wantReply("after a success in the background", "cat got", "payload, refused\n")
}
