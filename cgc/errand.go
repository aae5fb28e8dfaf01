package cgc

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// An CLICommand is a command of cgc's that its server has no fit tool for.
type CLICommand struct {
	Args  []string `json:"args"`
	Input string   `json:"input,omitempty"`
	// Reads means that it opens the database, and needs an index.
	Reads bool `json:"reads,omitempty"`
}

// Doctor has cgc check its own installation.
func Doctor() CLICommand { return CLICommand{Args: []string{"doctor"}} }

// Report writes an account of the code at root to a Markdown file.
func Report(root, file string) CLICommand {
	return CLICommand{Args: []string{"report", "--repo=" + root, "--output=" + file}, Reads: true}
}

// Export writes the graph of root to a bundle.
func Export(root, file string) CLICommand {
	return CLICommand{Args: []string{"bundle", "export", "--repo=" + root, "--", file}, Reads: true}
}

// Context lists cgc's named contexts, or creates, deletes or chooses one.
func Context(action, name string) (CLICommand, error) {
	switch {
	case action == "list":
		return CLICommand{Args: []string{"context", action}}, nil
	case action != "create" && action != "delete" && action != "default":
		return CLICommand{}, errors.New("the action must be list, create, delete or default")
	case !regexp.MustCompile(`^\w[\w.-]{0,63}$`).MatchString(name): // cgc makes a path of it
		return CLICommand{}, errors.New("a context's name is up to 64 letters, digits, dots, dashes and underscores")
	}
	return CLICommand{Args: []string{"context", action, name}, Input: "y\n"}, nil
}

// Do runs an errand and returns what it printed.
func (r Runner) Do(ctx context.Context, errand CLICommand) (Answer, error) {
	in := invocation{errand.Args, errand.Input, r.Timeouts.Query, readerGrace}
	if errand.Reads {
		in.timeout = r.Timeouts.Maintenance
	} else {
		r.ownDir = ""                    // or cgc would create it
		r.Database = r.Database.Actual() // or its doctor would fail a backend that is not in use
	}
	out, err := r.run(ctx, in)
	if errors.Is(err, errFailed) || out.exit > 0 && !errand.Reads {
		err = nil // Its own words say it best.
	}
	return Answer{strings.TrimSpace(withoutChatter(out.stderr) + withoutChatter(out.stdout)), out.exit != 0}, err
}

// Prepare comes before a run. It registers the context of an Isolated workspace
// that has none yet.
func (r Runner) Prepare(ctx context.Context) error {
	ignoreFile := filepath.Join(r.Root, ".cgcignore")
	if _, err := os.Readlink(ignoreFile); err == nil && !exists(ignoreFile) {
		return errDangling
	}
	if r.context == "" || !r.Untouched() {
		return nil
	}
	answer, err := r.Do(ctx, CLICommand{Args: []string{"context", "create", r.context, "--database=" + r.Database.Backend}})
	if err == nil && answer.Failed {
		return errFailed.with(answer.Text)
	}
	return err
}
