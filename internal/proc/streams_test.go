package proc

import (
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestAProcessIsRedirectedUnlessBothStreamsAreTerminals(t *testing.T) {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer tty.Close()
	for name, c := range map[string]struct {
		in        io.Reader
		out       io.Writer
		terminals int
	}{
		"terminal":     {tty, tty, 2},
		"piped input":  {strings.NewReader(""), tty, 1},
		"piped output": {tty, io.Discard, 1},
		"null device":  {nil, nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "sleep", "600")
			cmd.Stdin, cmd.Stdout = c.in, c.out
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = cmd.Wait() })
			if id, err := Of(cmd.Process.Pid); err != nil || id.Redirected() != (c.terminals < 2) {
				t.Errorf("got %v, %v", id.Redirected(), err)
			}

			lsof, err := exec.LookPath("lsof")
			if err != nil {
				t.Skip("the way of macOS needs lsof")
			}
			names := streamsByLsof(t.Context(), lsof, cmd.Process.Pid)
			others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == tty.Name() })
			if len(names) != 2 || len(others) != 2-c.terminals {
				t.Errorf("lsof named %q", names)
			}
		})
	}
}
