package host

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/guidance"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// This file serves agents that load our TypeScript into their own process.

//go:embed link.ts
var link string

// WriteScripts copies the files in scripts' one folder to dir, with the link to the hook program
// that they import. The link comes first: an agent may not start with an import that is missing.
func WriteScripts(dir string, scripts fs.FS) error {
	ours := strings.Replace(link, `BINARY = "agent-hud"`, "BINARY = "+string(quoted(binary.HookPath())), 1)
	errs := []error{store.WriteFile(filepath.Join(dir, "link.ts"), []byte(ours))}
	names, _ := fs.Glob(scripts, "*/*")
	for _, name := range names {
		source, _ := fs.ReadFile(scripts, name)
		source = bytes.Replace(source, []byte(`"../../link.ts"`), []byte(`"./link.ts"`), 1)
		errs = append(errs, store.WriteFile(filepath.Join(dir, filepath.Base(name)), source))
	}
	return errors.Join(errs...)
}

// ScriptsCallUs reports whether the scripts in dir call a program of this state directory.
func ScriptsCallUs(dir string) bool {
	written, _ := regular.Read(filepath.Join(dir, "link.ts"), 1<<20)
	return slices.ContainsFunc([]string{binary.HookPath(), binary.Path()}, func(program string) bool {
		return bytes.Contains(written, quoted(program))
	})
}

func quoted(text string) []byte {
	literal, _ := json.Marshal(text) //nolint:errchkjson // A string.
	return literal
}

// SkillsDir writes out the skill for h, and gives "" if it is not wanted at root.
func SkillsDir(h Host, root string) (string, error) {
	if !config.Load(root).Guidance.RoutingSkill {
		return "", nil
	}
	dir := store.Path(h.Name(), "skills")
	if err := store.WriteFile(filepath.Join(dir, guidance.SkillName, "SKILL.md"), []byte(guidance.Skill)); err != nil {
		return "", err
	}
	return dir, nil
}
