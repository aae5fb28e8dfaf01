// Command man writes the man pages and shell completions under the directory that it is given, laid
// out as in /usr/share.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"agent-hud/cmd"
)

func main() {
	var errs []error
	in := func(dir string) string {
		dir = filepath.Join(os.Args[1], dir)
		errs = append(errs, os.MkdirAll(dir, 0o755)) //nolint:gosec // For every user to read.
		return dir
	}
	root := cmd.Root()
	root.DisableAutoGenTag = true
	written := errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "agent-hud " + root.Version}, in("man/man1")),
		root.GenBashCompletionFileV2(filepath.Join(in("bash-completion/completions"), "agent-hud"), true),
		root.GenZshCompletionFile(filepath.Join(in("zsh/site-functions"), "_agent-hud")),
		root.GenFishCompletionFile(filepath.Join(in("fish/vendor_completions.d"), "agent-hud.fish"), true),
	)
	if err := errors.Join(append(errs, written)...); err != nil {
		log.Fatal(err)
	}
}
