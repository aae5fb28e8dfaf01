package hook

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"

	"github.com/kballard/go-shellquote"

	"agent-hud/cgc/keeper"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
)

// command answers /cgc with what `agent-hud cgc` prints. This alone waits for
// cgc: the person has asked, and no turn is under way.
func (c *call) command() error {
	out, err := c.runCommand()
	if err != nil && len(out) == 0 {
		out = []byte(err.Error())
	}
	return c.Inject(host.Injection{User: strings.TrimSpace(keeper.LimitOutput(string(out), c.rec.Process, config.Load("").Output))})
}

func (c *call) runCommand() ([]byte, error) {
	args, err := shellquote.Split(cmp.Or(strings.TrimSpace(c.Args), "status"))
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
	cmd.Dir = c.rec.Root
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // It then says that the run goes on.
	return cmd.CombinedOutput()
}
