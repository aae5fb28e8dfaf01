package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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

// A comment either lists all that its package may import, or after "any package" what it may not.
func TestPackagesImportWhatTheirCommentsSay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...", "./guidance", "./hud").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		doc, _ := exec.Command("go", "doc", words[0]).Output()
		rule := regexp.MustCompile(`(?:may import|imports no)[^.]*`).FindString(strings.Join(strings.Fields(string(doc)), " "))
		if rule == "" {
			t.Errorf("%s does not say what it may import", words[0])
		}
		for _, imported := range words[1:] {
			named := slices.Contains(regexp.MustCompile(`\w+`).FindAllString(rule, -1), filepath.Base(imported)) || strings.Contains(rule, "subpackages")
			if strings.HasPrefix(imported, "agent-hud/") && named == strings.Contains(rule, "any package") {
				t.Errorf("%s imports %s, but %s", words[0], imported, rule)
			}
		}
	}
}
