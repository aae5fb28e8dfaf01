// Package corpus scores lists of callers against the truth about real projects.
//
// fetch.sh installs a project, and has its language's own checker write down the truth, by a program in truth/.
package corpus

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"
)

// Truth is what a checker makes of a project.
type Truth struct {
	Definitions []Definition `json:"definitions"`
	Calls       []Call       `json:"calls"`
}

// Definition is a function, method, class or macro with a body. Those that a question cannot tell apart, such as
// overloads, are one definition with several lines.
type Definition struct {
	ID      string   `json:"id"` // path:name or path:Class.method
	Lines   []int    `json:"lines"`
	Through []string `json:"through"` // the ids of the methods that it implements or overrides
}

// Call is a call site.
type Call struct {
	Path    string   `json:"path"`
	Line    int      `json:"line"`  // of the name
	Start   int      `json:"start"` // the expression's first line, which is earlier in a chain of methods
	Name    string   `json:"name"`
	Targets []string `json:"targets"` // the ids of what it may call; none if the checker cannot tell
}

// Path is the file that has the definition.
func (d Definition) Path() string { return d.ID[:strings.LastIndex(d.ID, ":")] }

// Symbol is the name as an agent would write it, with its class.
func (d Definition) Symbol() string { return d.ID[strings.LastIndex(d.ID, ":")+1:] }

// Name is the name without its class.
func (d Definition) Name() string { return d.ID[strings.LastIndexAny(d.ID, ":.")+1:] }

// Sample picks up to n of the definitions that have a certain call, each as likely as any other, and always the same.
func (t Truth) Sample(n int) []Definition {
	called := map[string]bool{}
	for _, call := range t.Calls {
		if len(call.Targets) == 1 {
			called[call.Targets[0]] = true
		}
	}
	sample := slices.DeleteFunc(slices.Clone(t.Definitions), func(d Definition) bool { return !called[d.ID] })
	slices.SortFunc(sample, func(a, b Definition) int {
		first, second := sha256.Sum256([]byte(a.ID)), sha256.Sum256([]byte(b.ID))
		return bytes.Compare(first[:], second[:])
	})
	return sample[:min(n, len(sample))]
}
