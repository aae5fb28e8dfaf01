package demo

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/internal/store"
	"agent-hud/session"
)

// shop is the demo's project, before and after the agent's edits. The names end in .txt, so that Go leaves them alone.
//
//go:embed shop
var shop embed.FS

// copyIn writes one version of a file into the project, or removes the file if that version has none.
func (p *player) copyIn(version, name string) error {
	content, err := shop.ReadFile(path.Join("shop", version, name+".txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(filepath.Join(p.root, name))
	}
	return errors.Join(err, os.WriteFile(filepath.Join(p.root, name), content, store.FileMode))
}

// resetShop undoes the edits of the last round.
func (p *player) resetShop() error {
	edited, err := shop.ReadDir("shop/after")
	for _, file := range edited {
		err = errors.Join(err, p.copyIn("before", strings.TrimSuffix(file.Name(), ".txt")))
	}
	return err
}

// withCallers adds what the script's graph knows of Round, once that has changed.
func withCallers(changes *session.Changes) *session.Changes {
	if changes == nil || !slices.ContainsFunc(changes.Files, func(f session.ChangedFile) bool { return f.Path == "tax.go" }) {
		return changes
	}
	call := func(path string, line int) session.Caller {
		return session.Caller{Symbol: "Round", Path: path, Line: line, DefinedIn: "tax.go"}
	}
	known := *changes
	known.Callers = []session.Caller{call("invoice.go", 18), call("invoice.go", 42), call("refund.go", 9)}
	return &known
}
