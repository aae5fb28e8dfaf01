//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/e2e/corpus"
	"agent-hud/e2e/rig"
)

const sampleSize = 100

// BenchmarkCallers scores our lists of callers, and codegraph's, on real projects. Try a change to the rules on a new project too:
// they have been corrected on all of these but the held-out ones, which docs/performance.md names.
//
// The truth comes from go/types, the TypeScript compiler, jedi and rust-analyzer. The questions are a seeded sample of
// the functions, methods, classes and macros that have a body and at least one true call: 100, or 60 for Django.
//
//   - A true call is one that the checker binds to that definition alone. Constructors and decorators are calls.
//   - A call through an interface, a trait or a base class is right for its implementations, but is not required.
//     So is a call with several possible targets.
//   - A call of that name whose target the checker cannot tell counts neither way ("unjudged").
//   - Any other row is wrong, also one in a comment or a string.
//   - A row may give the line of the name, or the first line of the call's expression.
//
// The rows that fall short are written to bin/callers/PROJECT.txt.
func BenchmarkCallers(b *testing.B) {
	for _, project := range []string{"flask", "django", "httpx", "jinja2", "rich", "rxjs", "zod", "query-core", "prosemirror-view", "mobx", "gin", "cobra", "bbolt", "ignore", "toml_edit", "serde_json", "tiny_http", "tar", "xml-rs"} {
		b.Run(project, func(b *testing.B) { scoreCallers(b, project) })
	}
}

func scoreCallers(b *testing.B, project string) {
	r := corpusRig(b, "falkor", project)
	truth := decoded[corpus.Truth](b, r.Read(rig.Source(".tools/corpus/"+project+"/truth.json")))
	sample := truth.Sample(sampleSize)
	var peer corpus.Score
	for i, rows := range codegraphCallers(b, r, sample) {
		peer.Add(truth, sample[i], rows)
	}

	indexCorpus(b, r)
	session := &longSession{b: b, r: r}
	session.keep()
	session.call("list_indexed_repositories", nil) // A question about callers would not wait for the server to start.
	var ours corpus.Score
	var ourBytes, searchBytes int
	var sizes []float64
	for b.Loop() {
		ours, ourBytes, searchBytes, sizes = corpus.Score{}, 0, 0, nil
		for _, d := range sample {
			session.keep()
			question := []string{"cgc", "analyze", "callers", d.Symbol(), "--file", d.Path()}
			answer := decoded[struct {
				State     string
				Callers   []corpus.Row
				Truncated bool
			}](b, r.Run("agent-hud", append(question, "--json", "--limit", "100000")...))
			if answer.State != "clean" || answer.Truncated {
				b.Fatalf("the answer about %s has the state %q, and truncated is %v", d.ID, answer.State, answer.Truncated)
			}
			ours.Add(truth, d, answer.Callers)

			text, search := len(r.Run("agent-hud", question...)), len(r.Run("rg", "-nwF", d.Name()))
			ourBytes, searchBytes, sizes = ourBytes+text, searchBytes+search, append(sizes, float64(text)/float64(search))
		}
	}
	writeFaults(r, project, ours.Faults)
	writeFaults(r, project+"-codegraph", peer.Faults)

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.Found.Whole), "true-calls")
	b.ReportMetric(float64(ours.Unjudged), "unjudged-rows")
	b.ReportMetric(ours.Found.Percent(), "found-%")
	b.ReportMetric(ours.Right.Percent(), "right-%")
	b.ReportMetric(ours.Resolved.Percent(), "resolved-%")
	b.ReportMetric(ours.ResolvedRight.Percent(), "resolved-right-%")
	b.ReportMetric(peer.Found.Percent(), "codegraph-found-%")
	b.ReportMetric(peer.Right.Percent(), "codegraph-right-%")
	b.ReportMetric(float64(ourBytes)/float64(searchBytes), "bytes/rg")
	b.ReportMetric(median(sizes), "median-bytes/rg")
}

// corpusRig is a machine with a kind of cgc, codegraph and rg, whose workspace is a project of the corpus.
func corpusRig(b *testing.B, kind, project string) *rig.Rig {
	r := rig.New(b)
	r.Link("cgc", rig.Source(".tools/cgc-"+kind+"/bin/cgc"))
	r.Link("codegraph", codegraphFile(b, "bin/codegraph"))
	r.Setenv("DO_NOT_TRACK", "1")
	rg, err := exec.LookPath("rg")
	if err != nil {
		b.Fatal(err)
	}
	r.Link("rg", rg)
	r.Run("cp", "-R", rig.Source(".tools/corpus/"+project+"/source")+"/.", ".")
	r.Commit()
	return r
}

// indexCorpus builds our graph. On a busy machine Django takes longer than the rig allows a command.
func indexCorpus(b *testing.B, r *rig.Rig) {
	limited := r.Command("agent-hud", "cgc", "index")
	cmd := exec.CommandContext(b.Context(), limited.Path, limited.Args[1:]...)
	cmd.Dir, cmd.Env = limited.Dir, limited.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
}

// codegraphFile finds a file in codegraph's package for this platform, which saves the cost of its launcher.
func codegraphFile(b *testing.B, name string) string {
	found, _ := filepath.Glob(rig.Source(".tools/codegraph/node_modules/@colbymchenry/codegraph-linux-*/" + name))
	if len(found) == 0 {
		b.Fatal("codegraph is not installed; `make bench-graph` installs it")
	}
	return found[0]
}

// codegraphCallers indexes the workspace with codegraph, asks about each definition, and removes the index.
func codegraphCallers(b *testing.B, r *rig.Rig, sample []corpus.Definition) [][]corpus.Row {
	var questions []rig.Input
	for _, d := range sample {
		questions = append(questions, rig.Input{"path": d.Path(), "name": d.Name(), "lines": d.Lines})
	}
	encoded, _ := json.Marshal(questions)
	file := filepath.Join(r.Temp, "questions.json")
	r.Write(file, string(encoded))
	r.Run("codegraph", "init")
	answers := r.Run(codegraphFile(b, "node"), rig.Source("e2e/corpus/codegraph.mts"), codegraphFile(b, "lib/dist/index.js"), file)
	r.Run("git", "clean", "-dfq")
	return decoded[[][]corpus.Row](b, answers)
}

func writeFaults(r *rig.Rig, name string, faults []corpus.Fault) {
	var report strings.Builder
	for _, f := range faults {
		source := ""
		if lines := strings.Split(r.Read(f.Path), "\n"); f.Line > 0 && f.Line <= len(lines) {
			source = strings.TrimSpace(lines[f.Line-1])
		}
		fmt.Fprintf(&report, "%s\t%s\t%s\t%s:%d\t%.160s\n", f.Verdict, cmp.Or(f.Certainty, "-"), f.Definition, f.Path, f.Line, source)
	}
	r.Write(rig.Source("bin/callers/"+name+".txt"), report.String())
}

func decoded[T any](b *testing.B, text string) (value T) {
	b.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		b.Fatalf("%v in:\n%.500s", err, text)
	}
	return value
}
