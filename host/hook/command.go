package hook

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"

	"agent-hud/cgc/client"

	"github.com/kballard/go-shellquote"

	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
)

// answerCommand answers /cgc with the output of `agent-hud cgc`. It is the only hook
// that waits for cgc: the user asked for it, and no turn is running.
func (r *request) answerCommand() error {
	out, err := r.runCommand()
	if err != nil && len(out) == 0 {
		out = []byte(err.Error())
	}
	return r.Inject(host.Injection{User: strings.TrimSpace(client.LimitOutput(string(out), r.rec.Process, config.Load("").Output))})
}

func (r *request) runCommand() ([]byte, error) {
	args, err := shellquote.Split(cmp.Or(strings.TrimSpace(r.Args), "status"))
	if err != nil {
		return nil, err
	}
	program, err := binary.Main()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), host.CommandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, append([]string{"cgc"}, args...)...)
	cmd.Dir = r.rec.Root
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // It then says that the run goes on.
	return cmd.CombinedOutput()
}
