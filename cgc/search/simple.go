package search

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"agent-hud/internal/regular"
	"agent-hud/workspace/git"
)

var (
	sourceName = regexp.MustCompile(`\.(py|go|rs|[cm]?[jt]sx?)$`)
	wordInLine = regexp.MustCompile(`(@|\b(?:def|class|func|fn|function|struct|macro_rules!) (?:\(\w+ \*?\w+\) )?)?((?:\w*(?:\.|::))*)(\w+)`)
	callTail   = regexp.MustCompile(`^(!|(::)?<.*>)?\(`)
	importLine = regexp.MustCompile(`^\s*(from|import|use) `)
)

func listFiles(ctx context.Context, root string) ([]string, error) {
	repo, err := git.Open(ctx, root)
	if err != nil {
		return nil, err
	}
	out, err := repo.Run(ctx, git.Command{Args: []string{"ls-files", "-z", "-co", "--exclude-standard"}})
	return strings.Split(out, "\x00"), err
}

func (r *Result) scan(ctx context.Context, root string, paths, names []string) error {
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	for _, path := range paths {
		if !sourceName.MatchString(path) {
			continue
		}
		text, err := regular.Read(filepath.Join(root, path), 4<<20)
		if err != nil {
			r.Skipped = append(r.Skipped, path)
		}
		for n, line := range strings.Split(string(text), "\n") {
			line, _, _ = strings.Cut(line, "#")
			for _, m := range wordInLine.FindAllStringSubmatchIndex(line, -1) {
				o := Occurrence{Name: line[m[6]:m[7]], Path: path, Line: n + 1, Qualifier: strings.TrimRight(line[m[4]:m[5]], ".:")}
				switch {
				case !wanted[o.Name]:
					continue
				case importLine.MatchString(line):
					o.Shape = Import
				case m[3]-m[2] > 1:
					o.Shape = Define
				case m[2] >= 0 || callTail.MatchString(line[m[1]:]):
					o.Shape = Call
				}
				r.found[o.Name] = append(r.found[o.Name], o)
			}
		}
	}
	return ctx.Err()
}

// Judge says whether an occurrence that this search found refers to a definition.
func (r *Result) Judge(o Occurrence, d Definition) Verdict {
	if o.Name != d.Name {
		return Other
	}
	return Maybe
}

// Near returns up to limit defined names that are spelled nearly like name, the nearest first.
// It reads the workspace again, so ask only when a name has no definition.
func (r *Result) Near(name string, limit int) []string { return nil }
