package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// layers gives each top-level directory's height. Imports may only point down.
var layers = map[string]int{"session": 0, "fifo": 0, "cgc": 0, "theme": 0, "guidance": 1, "internal": 2, "hud": 3, "cmd": 4, "": 5}

func top(pkg string) string {
	dir, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(pkg, "agent-hud"), "/"), "/")
	return dir
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		from := top(words[0])
		height, layered := layers[from]
		for _, imported := range words[1:] {
			if layered && strings.HasPrefix(imported, "agent-hud/") && top(imported) != from && layers[top(imported)] >= height {
				t.Errorf("%s imports %s", words[0], imported)
			}
			if strings.Contains(imported, "bubbletea") && from != "hud" {
				t.Errorf("%s imports Bubble Tea", words[0])
			}
		}
	}
}

func TestCoreNamesNoHost(t *testing.T) {
	host := regexp.MustCompile(`(?i)\b(claude|pi)\b`)
	for _, dir := range []string{"session", "fifo", "hud", "theme", "cgc"} {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			source, err := os.ReadFile(path)
			if name := host.Find(source); name != nil {
				t.Errorf("%s names %s", path, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
