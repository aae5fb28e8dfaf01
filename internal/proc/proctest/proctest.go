// Package proctest runs part of a test in another PID namespace, as an agent in a container would be.
package proctest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const (
	insideEnv = "PROCTEST_INSIDE"
	doneLine  = "proctest: done"
)

// Contained starts the calling test again in a new PID namespace, where it runs only work, and waits for that. The
// process then lives until the test ends. Call it first: inside, the environment is the one at the time of the call,
// so put what the test prepares in before, which runs only outside.
func Contained(t *testing.T, before, work func()) {
	t.Helper()
	if os.Getenv(insideEnv) != "" {
		if work(); !t.Failed() {
			fmt.Println(doneLine)
			_, _ = io.Copy(io.Discard, os.Stdin)
		}
		t.SkipNow()
	}
	flags := []string{"--map-root-user", "--pid", "--fork", "--mount-proc"}
	if out, err := exec.Command("unshare", append(flags, "true")...).CombinedOutput(); err != nil {
		t.Skipf("cannot make a PID namespace here: %v %s", err, out)
	}
	before()
	cmd := exec.Command("unshare", append(flags, os.Args[0], "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), insideEnv+"=1")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	var said []string
	for lines := bufio.NewScanner(stdout); lines.Scan(); said = append(said, lines.Text()) {
		if lines.Text() == doneLine {
			return
		}
	}
	t.Fatalf("inside the namespace:\n%s", strings.Join(said, "\n"))
}
