package answer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// Graph is where the facts come from: a client.Client.
type Graph interface {
	Call(context.Context, cgc.Call) (client.Result, error)
	CallNow(context.Context, cgc.Call) (client.Result, error)
}

// request says which facts to read. cgc/driver/facts.py answers it.
type request struct {
	// The definitions of these names, the edges to these, and the edges from these.
	defined, called, calling []string
	// Every function, and every type's bases.
	functions, bases bool
	// wait is for a question that the search cannot answer alone.
	wait bool
}

type facts struct {
	Nodes []node `json:"definitions"`
	Calls []edge
	Bases []base
	Cut   bool
}

// A node is a definition in the graph.
type node struct {
	Place
	Name, Owner string
	EndLine     int `json:"end_line"`
	Decorators  []string
}

// An edge is a call in the graph. Its place is where the call's expression starts.
type edge struct {
	Place
	Written    string // the callee as the source has it, with its receiver
	Tier       int
	Name       string
	TargetPath string `json:"target_path"`
	TargetLine int    `json:"target_line"`
}

// A base says that one type extends or implements another. Its path is empty if cgc did not find that
// one, as with a library's, and with many that Python imports by name.
type base struct {
	Name, Path, Base string
	BasePath         string `json:"base_path"`
}

// nameLine is the line of the callee's name, which a chain of calls may put below the start.
func (e edge) nameLine() int { return e.Line + strings.Count(e.Written, "\n") }

// trusted reports whether cgc's way of binding a call is sound. Its own confidence overstates that.
func (e edge) trusted(hasReceiver bool, definitions int) bool {
	switch e.Tier {
	case 1, 3, 4: // By self, or by the receiver's type.
		return true
	case 2: // By a name in the same file, whatever the receiver.
		return !hasReceiver
	case 5, 6: // By a unique name or by an import, which takes the first of several copies.
		return !hasReceiver && definitions == 1
	}
	return false
}

// read asks the graph. If that cannot answer now, there are no facts, and the inquiry goes on without it.
func (q *inquiry) read(ctx context.Context, r request) (facts, error) {
	if q.graphErr != nil {
		return facts{}, nil
	}
	// An answer that has begun with the graph ends with it, and only the graph can list every function.
	ask := q.Graph.CallNow
	if q.gate.State != "" || r.functions || r.wait {
		ask = q.Graph.Call
	}
	result, err := ask(ctx, cgc.Call{Name: cgc.FactsTool, Arguments: map[string]any{
		"repo_path": q.Root, "defined": r.defined, "called": r.called, "calling": r.calling, "functions": r.functions, "bases": r.bases,
	}})
	if errors.Is(err, cgc.ErrNotReady) {
		q.gate, q.graphErr = result.Gate, errNotReady
		return facts{}, nil
	} else if err != nil {
		return facts{}, err
	}
	if q.gate.State == "" || result.Gate.State != cgc.Clean {
		q.gate = result.Gate
	}
	var f facts
	if result.Failed || json.Unmarshal([]byte(result.Text), &f) != nil {
		store.Log("graph", fmt.Errorf("reading facts: %s", session.Preview(result.Text)))
		q.graphErr = errUnreadable
		return facts{}, nil
	}
	q.partial = q.partial || f.Cut
	// The lines of a file that has changed since may be those of other calls by now.
	changed := map[string]bool{}
	for _, file := range result.Gate.Drift {
		changed[file.Path] = true
	}
	f.Calls = slices.DeleteFunc(f.Calls, func(e edge) bool { return changed[e.Path] || changed[e.TargetPath] })
	f.Nodes = slices.DeleteFunc(f.Nodes, func(n node) bool { return changed[n.Path] })
	return f, nil
}

// The reasons for an answer without the graph.
var (
	errNotReady   = errors.New("the code graph is starting or syncing, and will soon be ready")
	errUnreadable = errors.New("the code graph cannot be read with this cgc")
)
