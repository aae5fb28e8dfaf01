package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/cgc"
	"agent-hud/internal/regular"

	"github.com/bmatcuk/doublestar/v4"
)

// builtinIgnores are cgc's own first rules, less those for files that it
// would not parse anyway.
const builtinIgnores = "node_modules/\nvenv/\n.venv/\nenv/\n.env/\ndist/\nbuild/\ntarget/\nout/\nobj/\n.git/\n__pycache__/\n"

// special are the characters that make a rule a pattern.
const special = `*?[]\`

// Every file is tried against every pattern, so their number has a limit of its own.
const (
	ruleLimit    = 100_000
	patternLimit = 5000
)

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

// describesBuild reports a file that feeds the graph, and has no symbols in it.
func describesBuild(name string) bool {
	switch name {
	case "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "foundry.toml", "remappings.txt":
		return true
	}
	return strings.HasSuffix(name, "Mapper.xml")
}

// Ignores reports that the graph leaves out a path below Root.
func (s Setup) Ignores(path string, isDir bool) bool {
	inner, below := strings.CutPrefix(path, s.Root+"/")
	ignores, _ := s.ignores() // The gate reports any error.
	return below && (ignores.ignored(inner, isDir) || s.inNestedWorktree(inner))
}

// inNestedWorktree reports that a relative path is a linked worktree, or lies in one.
func (s Setup) inNestedWorktree(path string) bool {
	return path != "." && path != "/" && (isWorktree(filepath.Join(s.Root, path)) || s.inNestedWorktree(filepath.Dir(path)))
}

// ignores decides which paths cgc leaves out. The syntax is git's, the meaning
// not quite: only the root's files count, and the last rule to match a path or
// any directory above it wins.
type ignores struct {
	dirs  []string
	rules []rule
	// A long ignore file is mostly plain names and paths, which are looked up. Only the other rules are tried in turn.
	plain    map[plainRule]verdict
	patterns []verdict
}

type plainRule struct {
	text              string
	dirOnly, anchored bool
}

type rule struct {
	glob                       string
	head, tail                 string // the glob's literal ends, a quick first test
	negated, dirOnly, anchored bool
}

// A verdict is the number of the deciding rule, counted from 1, or 0 for none.
type verdict int

// ignores reads the rules. It fails if a settings file was refused, since cgc might then see other files than we do.
func (s Setup) ignores() (ignores, error) {
	ig := ignores{dirs: s.IgnoreDirs, plain: map[plainRule]verdict{}}
	ig.add(builtinIgnores)
	ownFile := filepath.Join(s.Root, ".cgcignore")
	for _, path := range []string{filepath.Join(s.Root, ".gitignore"), ownFile, s.IgnoreFile} {
		text, err := readText(path, ignoreFileLimit)
		if path == ownFile && !regular.Exists(path) {
			text = builtinIgnores // cgc will write them there.
		}
		if err = cmp.Or(s.settingsErr, err); err != nil {
			return ignores{}, err
		} else if !ig.add(text) {
			return ignores{}, cgc.ErrSettingsTooLarge.WithDetail(
				fmt.Sprintf("%s: the limit is %d ignore rules, %d of them with wildcards.", path, ruleLimit, patternLimit))
		}
	}
	return ig, nil
}

// add appends the rules of one file, and reports whether they are within the limits.
func (ig *ignores) add(text string) bool {
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) { // as Python splits them
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		r := parseRule(line)
		ig.rules = append(ig.rules, r)
		if n := verdict(len(ig.rules)); strings.ContainsAny(line, special) {
			ig.patterns = append(ig.patterns, n)
		} else {
			ig.plain[plainRule{r.head, r.dirOnly, r.anchored}] = n
		}
		if len(ig.rules) > ruleLimit || len(ig.patterns) > patternLimit {
			return false
		}
	}
	return true
}

func parseRule(line string) rule {
	var r rule
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.dirOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	r.glob = strings.ReplaceAll(strings.ReplaceAll(line, "{", `\{`), "}", `\}`)
	r.head, r.tail = line, line
	if first := strings.IndexAny(line, special); first >= 0 {
		// A slash beside ** may match nothing.
		r.head = strings.TrimSuffix(line[:first], "/")
		r.tail = strings.TrimPrefix(line[strings.LastIndexAny(line, special)+1:], "/")
	}
	return r
}

// mayEnd compares only the last byte, which is enough to pass over most patterns for most files.
func (r *rule) mayEnd(text string) bool {
	return r.tail == "" || text != "" && text[len(text)-1] == r.tail[len(r.tail)-1]
}

func (r *rule) matches(text string) bool {
	return strings.HasSuffix(text, r.tail) && strings.HasPrefix(text, r.head) && doublestar.MatchUnvalidated(r.glob, text)
}

// judge finds the rule that decides on one entry, given the one that decided on its directory.
func (ig ignores) judge(path string, isDir bool, above verdict) (_ verdict, ignored bool) {
	name := path[strings.LastIndexByte(path, '/')+1:]
	if isDir && slices.Contains(ig.dirs, strings.ToLower(name)) {
		return above, true
	}
	last := max(above, ig.plain[plainRule{name, false, false}], ig.plain[plainRule{path, false, true}])
	if isDir {
		last = max(last, ig.plain[plainRule{name, true, false}], ig.plain[plainRule{path, true, true}])
	}
	for _, n := range slices.Backward(ig.patterns) {
		if n < last {
			break
		}
		switch r := &ig.rules[n-1]; {
		case !isDir && (r.dirOnly || !r.mayEnd(path)):
		case !r.anchored && r.matches(name),
			r.anchored && r.matches(path),
			r.anchored && isDir && !r.dirOnly && r.matches(path+"/"): // "gen/*" takes gen itself
			return n, !r.negated
		}
	}
	return last, last > 0 && !ig.rules[last-1].negated
}

// ignored judges a path and each directory above it.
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
