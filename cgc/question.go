package cgc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"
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

// Outline sets out the results in a tool's answer as text, with a table for
// each list, cut to limit rows, and paths relative to root.
func Outline(answer, root string, limit int) string {
	results := gjson.Get(answer, "results")
	if !results.Exists() {
		return answer
	}
	var text strings.Builder
	o := outliner{tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), root + "/", cmp.Or(max(limit, 0), DefaultLimit)}
	o.outline(results, "")
	_ = o.Flush() // It writes to memory.
	if gjson.Get(answer, "truncated").Bool() {
		text.WriteString(NotePrefix + "cgc has cut this list short.")
	}
	return cmp.Or(strings.TrimSpace(text.String()), "Nothing found.")
}

type outliner struct {
	*tabwriter.Writer
	root  string
	limit int
}

func (o outliner) outline(value gjson.Result, indent string) {
	if value.IsArray() {
		o.tabulate(value.Array(), indent)
		return
	}
	for key, member := range value.ForEach {
		switch {
		case o.cell(member) == "", slices.Contains([]string{"query_type", "target", "context", "result_limit", "truncated"}, key.Str):
		case key.Str == "results":
			o.outline(member, indent)
		case member.IsObject() || member.Get("0").IsObject():
			fmt.Fprintf(o, "%s%s:\n", indent, key.Str)
			o.outline(member, indent+"  ")
		default:
			fmt.Fprintf(o, "%s%s: %s\n", indent, key.Str, o.cell(member))
		}
	}
}

func (o outliner) tabulate(rows []gjson.Result, indent string) {
	if total := len(rows); total > o.limit {
		rows = rows[:o.limit]
		defer fmt.Fprintln(o, NotePrefix+CutNote(o.limit, total))
	}
	var columns []string
	for _, row := range rows {
		for key, member := range row.ForEach {
			if o.cell(member) != "" && !slices.Contains(columns, key.Str) {
				columns = append(columns, key.Str)
			}
		}
	}
	fmt.Fprintln(o, indent+strings.Join(columns, "\t"))
	for _, row := range rows {
		members, cells := row.Map(), make([]string, len(columns))
		for i, column := range columns {
			cells[i] = o.cell(members[column])
		}
		fmt.Fprintln(o, indent+strings.Join(cells, "\t"))
	}
}

// cell is a value on one line, and empty if it says nothing.
func (o outliner) cell(value gjson.Result) string {
	switch {
	case value.Type == gjson.Null, value.Type == gjson.False:
		return ""
	case value.Type != gjson.JSON:
		return strings.TrimPrefix(strings.Join(strings.Fields(value.String()), " "), o.root)
	case value.Get("name").Exists() && value.Get("line_number").Exists():
		return fmt.Sprintf("%s (%s:%s)", o.cell(value.Get("name")), o.cell(value.Get("path")), value.Get("line_number"))
	}
	var parts []string
	for _, member := range value.ForEach {
		if text := o.cell(member); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}
