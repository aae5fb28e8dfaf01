// Package driver runs cgc: its command line, and its MCP server with our extension.
package driver

import (
	"bufio"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// source is a Python program: cgc's own MCP server, with a way to refresh a graph file by file.
//
//go:embed *.py
var source embed.FS

// The tools that the driver adds.
const (
	refreshTool  = "agent_hud_refresh"
	progressTool = "agent_hud_progress"
)

// interpreter finds the Python that cgc is installed in, or gives "".
func (r Runner) interpreter() string {
	program, err := filepath.EvalSymlinks(r.Program)
	if err != nil {
		return ""
	}
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	first, _ := bufio.NewReader(file).ReadSlice('\n')
	shebang, isScript := strings.CutPrefix(string(first), "#!")
	if !isScript {
		return ""
	}
	if words := strings.Fields(shebang); len(words) > 0 && strings.HasPrefix(filepath.Base(words[0]), "python") {
		return words[0]
	}
	// A long or spaced path, and a version manager's shim, start through a shell.
	if beside := filepath.Join(filepath.Dir(program), "python3"); regular.Exists(beside) {
		return beside
	}
	return ""
}

// Extract writes the Python program to a directory that is named after its content, and returns that.
func Extract() string {
	files := map[string][]byte{}
	var all []byte
	names, _ := fs.Glob(source, "*")
	for _, name := range names {
		files[name], _ = source.ReadFile(name)
		all = append(all, files[name]...)
	}
	dir := store.Path("graph", "driver", store.Key(string(all)))
	store.Log("keeper", os.RemoveAll(filepath.Join(dir, "__pycache__"))) // Python trusts a damaged one.
	for name, content := range files {
		store.Log("keeper", store.WriteFile(filepath.Join(dir, name), content))
	}
	return dir
}
