package search

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	askLine      = regexp.MustCompile(`(?m)^ask ((?:(\w+)\.)?(\w+)) (\S+)$`)
	verdictMark  = regexp.MustCompile(`([\w.]+):(is|maybe|other)\b`)
	verdictNames = map[Verdict]string{Is: "is", Maybe: "maybe", Other: "other"}
)

func archives(t testing.TB) map[string]*txtar.Archive {
	names, _ := filepath.Glob("testdata/*.txtar")
	all := map[string]*txtar.Archive{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(name)] = archive
	}
	return all
}

// Each archive is a project that starts with the definitions to ask about. Every call of one of their names has
// its verdict in a comment, so a call with no comment fails, as does a comment with no call.
func TestVerdicts(t *testing.T) {
	for name, archive := range archives(t) {
		for ending, newline := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				files, want := readArchive(archive, newline)
				got := verdicts(t, writeProject(t, files), string(archive.Comment))
				for _, row := range slices.Sorted(maps.Keys(got)) {
					if !want[row] {
						t.Error("unexpected:", row)
					}
				}
				for _, row := range slices.Sorted(maps.Keys(want)) {
					if !got[row] {
						t.Error("missing:", row)
					}
				}
			})
		}
	}
}

func readArchive(archive *txtar.Archive, newline string) (map[string]string, set) {
	files, want := map[string]string{}, set{}
	for _, f := range archive.Files {
		files[f.Name] = strings.ReplaceAll(string(f.Data), "\n", newline)
		for n, line := range strings.Split(string(f.Data), "\n") {
			for _, mark := range verdictMark.FindAllString(line, -1) {
				want[fmt.Sprintf("%s:%d %s", f.Name, n+1, mark)] = true
			}
		}
	}
	return files, want
}

func verdicts(t *testing.T, root, questions string) set {
	got := set{}
	for _, ask := range askLine.FindAllStringSubmatch(questions, -1) {
		symbol, d := ask[1], Definition{Owner: ask[2], Name: ask[3], Path: ask[4]}
		r := find(t, root, d.Name)
		if !slices.ContainsFunc(r.Definitions(d.Name), func(found Definition) bool { return found.Path == d.Path && found.Owner == d.Owner }) {
			t.Errorf("%v is not among %v", d, r.Definitions(d.Name))
		}
		for _, o := range r.Occurrences(d.Name) {
			if o.Shape == Call {
				got[fmt.Sprintf("%s:%d %s:%s", o.Path, o.Line, symbol, verdictNames[r.Judge(o, d)])] = true
			}
		}
	}
	return got
}

// FuzzJudge takes any text as source in every language. Its seeds are the archives' files, whole and cut short.
func FuzzJudge(f *testing.F) {
	for _, archive := range archives(f) {
		for _, source := range archive.Files {
			for end := len(source.Data); end > 0; end -= 97 {
				f.Add(string(source.Data[:end]))
			}
		}
	}
	f.Fuzz(func(_ *testing.T, src string) {
		for _, name := range []string{"a.py", "a.tsx", "a.go", "lib.rs", "a.cc", "a.rb", "a.vue", "a.swift"} {
			judgeAll(name, src)
		}
	})
}

// judgeAll judges every word of a file against each definition of it.
func judgeAll(name, src string) {
	source, wanted := parse(name, src), set{}
	p := newProject("/nowhere", []string{name})
	p.files[name] = source
	for _, text := range wordsOf(src) {
		wanted[text] = true
	}
	r := newResult(p)
	r.add(source, wanted)
	r.addAliased(source, wanted, wanted)
	for text := range wanted {
		for _, d := range r.Definitions(text) {
			for _, o := range r.Occurrences(text) {
				r.Judge(o, d)
			}
		}
	}
}
