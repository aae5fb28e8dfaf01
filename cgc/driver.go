package cgc

import (
	"bufio"
	"embed"
	"os"
	"path/filepath"
	"strings"
)

// Driver is a Python program, in the directory "driver", that is cgc's own MCP
// server with a way to refresh a graph file by file.
//
//go:embed driver/*.py
var Driver embed.FS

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
	if beside := filepath.Join(filepath.Dir(program), "python3"); exists(beside) {
		return beside
	}
	return ""
}
