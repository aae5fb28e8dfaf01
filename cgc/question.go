package cgc

import (
	"fmt"
	"strings"
)

// DefaultLimit is how many rows an answer has, unless the question says.
const DefaultLimit = 50

// A Question is asked in the words of `cgc analyze`.
type Question struct {
	Words []string
	// File tells functions of one name apart.
	File string
	// Within is the directory to which the rows are confined, if not the whole project.
	Within       string
	Depth, Limit int
	// Decorators mark functions that are not dead code.
	Decorators []string
}

// Call is the call of cgc's own tool, for a question that package answer does not take.
func (q Question) Call(root string) (Call, error) {
	verb, names := q.Words[0], q.Words[1:]
	arguments := map[string]any{"repo_path": root}
	set := func(name string, value any, given bool) {
		if given {
			arguments[name] = value
		}
	}
	kind := map[string]string{"deps": "module_deps", "tree": "class_hierarchy", "variable": "variable_scope"}[verb]
	switch {
	case kind != "" && len(names) == 1:
		arguments["query_type"], arguments["target"] = kind, names[0]
		set("context", q.File, q.File != "")
		return Call{"analyze_code_relationships", arguments}, nil
	case verb == "complexity" && len(names) == 1:
		arguments["function_name"] = names[0]
		set("path", q.File, q.File != "")
		return Call{"calculate_cyclomatic_complexity", arguments}, nil
	case verb == "complexity" && len(names) == 0:
		set("limit", q.Limit, q.Limit > 0)
		return Call{"find_most_complex_functions", arguments}, nil
	}
	return Call{}, fmt.Errorf("cannot ask %q; `agent-hud cgc analyze --help` lists the questions, and the names that each takes", strings.Join(q.Words, " "))
}
