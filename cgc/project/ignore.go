package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// builtinIgnores are cgc's own first rules, less those for files that it
// would not parse anyway.
const builtinIgnores = "node_modules/\nvenv/\n.venv/\nenv/\n.env/\ndist/\nbuild/\ntarget/\nout/\nobj/\n.git/\n__pycache__/\n"

// parsed reports whether cgc takes symbols from a file of this name. Case
// counts, and files that it lists only by name cannot make the graph stale.
func parsed(name string) bool {
	switch ext := filepath.Ext(name); ext {
	case ".py", ".ipynb", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx", ".go", ".rs",
		".c", ".cpp", ".h", ".hpp", ".hh", ".java", ".kt", ".scala", ".sc", ".cs", ".rb", ".php", ".swift",
		".dart", ".hs", ".pl", ".pm", ".lua", ".ex", ".exs", ".el", ".sol", ".html", ".css", ".svelte", ".vue":
		return ext != name
	}
	return describesBuild(name)
}

// describesBuild reports a file that feeds the graph, and is no node in it.
func describesBuild(name string) bool {
	switch name {
	case "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts":
		return true
	}
	return strings.HasSuffix(name, "Mapper.xml")
}

// Ignores reports that cgc leaves out a path below Root.
func (s Setup) Ignores(path string, isDir bool) bool {
	inner, below := strings.CutPrefix(path, s.Root+"/")
	return below && s.ignores().ignored(inner, isDir)
}

// ignores decides which paths cgc leaves out. The syntax is git's, the meaning
// not quite: only the root's files count, and the last rule to match a path or
// any directory above it wins.
type ignores struct {
	dirs  []string
	rules []rule
}

type rule struct {
	glob                       string
	head, tail                 string // the glob's literal ends, a quick first test
	negated, dirOnly, anchored bool
}

// A verdict is the number of the deciding rule, counted from 1, or 0 for none.
type verdict int

func (s Setup) ignores() ignores {
	// Where the project has no rules, cgc writes the built-in ones there.
	project := builtinIgnores
	if path := filepath.Join(s.Root, ".cgcignore"); exists(path) {
		project = readText(path)
	}
	ig := ignores{dirs: s.IgnoreDirs}
	for _, layer := range []string{builtinIgnores, readText(filepath.Join(s.Root, ".gitignore")), project, readText(s.IgnoreFile)} {
		for line := range strings.Lines(strings.ReplaceAll(layer, "\r", "\n")) { // as Python splits them
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				ig.rules = append(ig.rules, parseRule(line))
			}
		}
	}
	return ig
}

func parseRule(line string) rule {
	const special = `*?[]\`
	var r rule
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.dirOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	r.glob = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(line)
	r.head, r.tail = line, line
	if first := strings.IndexAny(line, special); first >= 0 {
		// A slash beside ** may match nothing.
		r.head = strings.TrimSuffix(line[:first], "/")
		r.tail = strings.TrimPrefix(line[strings.LastIndexAny(line, special)+1:], "/")
	}
	return r
}

func (r *rule) matches(text string) bool {
	return strings.HasSuffix(text, r.tail) && strings.HasPrefix(text, r.head) && doublestar.MatchUnvalidated(r.glob, text)
}

// judge decides on one entry, given the verdict on its directory.
func (ig ignores) judge(path string, isDir bool, above verdict) (_ verdict, ignored bool) {
	name := path[strings.LastIndexByte(path, '/')+1:]
	if isDir && slices.Contains(ig.dirs, strings.ToLower(name)) {
		return above, true
	}
	for i := len(ig.rules); i > int(above); i-- {
		r := &ig.rules[i-1]
		switch {
		case r.dirOnly && !isDir:
		case !r.anchored && r.matches(name),
			r.anchored && r.matches(path),
			r.anchored && isDir && !r.dirOnly && r.matches(path+"/"): // "gen/*" takes gen itself
			return verdict(i), !r.negated
		}
	}
	return above, above > 0 && !ig.rules[above-1].negated
}

// ignored decides on a path by itself.
func (ig ignores) ignored(path string, isDir bool) (ignored bool) {
	var above verdict
	for i := range len(path) {
		if path[i] == '/' {
			if above, ignored = ig.judge(path[:i], true, above); ignored {
				return true
			}
		}
	}
	_, ignored = ig.judge(path, isDir, above)
	return ignored
}
