package driver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"agent-hud/cgc"
	"agent-hud/internal/regular"
)

// Do runs a command and returns what it printed.
func (r Runner) Do(ctx context.Context, command cgc.CLICommand) (cgc.Answer, error) {
	in := invocation{command.Args, command.Input, r.Timeouts.Query, readerGrace}
	if command.Reads {
		in.timeout = r.Timeouts.Maintenance
	} else {
		r.OwnDir = ""                    // or cgc would create it
		r.Database = r.Database.Actual() // or its doctor would fail a backend that is not in use
	}
	out, err := r.run(ctx, in)
	if errors.Is(err, cgc.ErrFailed) || out.exit > 0 && !command.Reads {
		err = nil // The answer has cgc's own message.
	}
	return cgc.Answer{Text: strings.TrimSpace(withoutNoise(out.stderr) + withoutNoise(out.stdout)), Failed: out.exit != 0}, err
}

// Prepare comes before a run. It registers the context of an Isolated workspace
// that has none yet.
func (r Runner) Prepare(ctx context.Context) error {
	ignoreFile := filepath.Join(r.Root, ".cgcignore")
	if _, err := os.Readlink(ignoreFile); err == nil && !regular.Exists(ignoreFile) {
		return cgc.ErrDanglingIgnoreFile
	}
	if r.Context == "" || !r.WouldCreateDatabase() {
		return nil
	}
	answer, err := r.Do(ctx, cgc.CLICommand{Args: []string{"context", "create", r.Context, "--database=" + r.Database.Backend}})
	if err == nil && answer.Failed {
		return cgc.ErrFailed.WithDetail(answer.Text)
	}
	return err
}
