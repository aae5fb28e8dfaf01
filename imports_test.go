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

// folders lists the top-level folders from the highest down. A package may
// import from its own folder and from later lines, and nothing else.
var folders = [][]string{
	{"", "docs", "e2e"},
	{"cmd"},
	{"hud"},
	{"feed"},
	{"history"},
	{"host"},
	{"guidance"},
	{"cgc"},
	{"terminal"},
	{"workspace"},
	{"session"},
	{"fifo", "theme"},
	{"internal"},
}

func folderOf(pkg string) string {
	folder, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(pkg, "agent-hud"), "/"), "/")
	return folder
}

func depthOf(pkg string) int {
	return slices.IndexFunc(folders, func(line []string) bool { return slices.Contains(line, folderOf(pkg)) })
}

// listPackages maps each package to the list that a go list template gives for it.
func listPackages(t *testing.T, template string, patterns ...string) map[string][]string {
	args := append([]string{"list", "-tags=e2e", "-f", "{{.ImportPath}} " + template}, patterns...)
	out, err := exec.Command("go", args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func TestImportsPointDown(t *testing.T) {
	for pkg, imports := range listPackages(t, `{{join .Imports " "}}`, "./...") {
		if depthOf(pkg) < 0 {
			t.Errorf("%s is in a folder that has no place in the list", pkg)
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, "agent-hud/") && folderOf(imported) != folderOf(pkg) && depthOf(imported) <= depthOf(pkg) {
				t.Errorf("%s imports %s", pkg, imported)
			}
			if strings.Contains(imported, "bubbletea") && folderOf(pkg) != "hud" {
				t.Errorf("%s imports Bubble Tea", pkg)
			}
		}
	}
}

func TestOnlyTheTableImportsAHost(t *testing.T) {
	packages := listPackages(t, `{{join .Imports " "}}`, "./...")
	hosts := slices.DeleteFunc(packages["agent-hud/host/all"], func(pkg string) bool { return !strings.HasPrefix(pkg, "agent-hud/host/") })
	if len(hosts) == 0 {
		t.Fatal("the table imports no host")
	}
	delete(packages, "agent-hud/host/all")
	for pkg, imports := range packages {
		for _, imported := range imports {
			if slices.Contains(hosts, imported) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}

func TestCoreNamesNoHost(t *testing.T) {
	host := regexp.MustCompile(`(?i)\b(claude|pi|codex|opencode|gemini)\b`)
	for _, dir := range []string{"session", "fifo", "hud", "feed", "theme", "cgc", "terminal", "workspace", "internal"} {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			// Models are named after their makers.
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "session/price/") {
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
