package cgc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"
)

// IsQuery reports whether cgc's tool of this name answers from a project's
// graph, and changes nothing.
func IsQuery(tool string) bool {
	switch tool {
	case "find_code", "analyze_code_relationships", "find_dead_code", "calculate_cyclomatic_complexity",
		"find_most_complex_functions", "execute_cypher_query", "visualize_graph_query", "get_repository_stats",
		"find_java_spring_endpoints", "find_java_spring_beans", "find_datasource_nodes",
		"simulate_metrics", "simulate_architectural_change", "analyze_architectural_evolution":
		return true
	}
	return false
}

// Writes reports whether cgc's tool of this name, if we let it through, changes the database.
func Writes(tool string) bool { return tool == "delete_repository" || tool == "load_bundle" }

// A Question is asked in the words of `cgc analyze`.
type Question struct {
	Words []string
	// File tells functions of one name apart.
	File         string
	Depth, Limit int
}

// Call is the tool call that answers the question about the project at root.
func (q Question) Call(root string) (Call, error) {
	verb, names := q.Words[0], q.Words[1:]
	arguments := map[string]any{"repo_path": root}
	set := func(name string, value any, given bool) {
		if given {
			arguments[name] = value
		}
	}
	kind := map[string]string{
		"callers": "find_callers", "calls": "find_callees", "impact": "find_all_callers", "deps": "module_deps",
		"tree": "class_hierarchy", "overrides": "overrides", "variable": "variable_scope",
	}[verb]
	switch {
	case kind != "" && len(names) == 1:
		arguments["query_type"], arguments["target"] = kind, names[0]
		set("context", q.File, q.File != "")
		set("depth", q.Depth, q.Depth > 0)
		return Call{"analyze_code_relationships", arguments}, nil
	case verb == "chain" && len(names) == 2:
		arguments["query_type"], arguments["target"] = "call_chain", names[0]+"->"+names[1]
		set("context", fmt.Sprint(q.Depth), q.Depth > 0)
		return Call{"analyze_code_relationships", arguments}, nil
	case verb == "complexity" && len(names) == 1:
		arguments["function_name"] = names[0]
		set("path", q.File, q.File != "")
		return Call{"calculate_cyclomatic_complexity", arguments}, nil
	case verb == "complexity" && len(names) == 0:
		set("limit", q.Limit, q.Limit > 0)
		return Call{"find_most_complex_functions", arguments}, nil
	case verb == "dead-code" && len(names) == 0:
		return Call{"find_dead_code", arguments}, nil
	}
	return Call{}, fmt.Errorf("cannot ask %q; `agent-hud cgc analyze --help` lists the questions", strings.Join(q.Words, " "))
}

// Outline sets out the results in a tool's answer as text, with a table for
// each list and paths relative to root.
func Outline(answer, root string) string {
	results := gjson.Get(answer, "results")
	if !results.Exists() {
		return answer
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	outline(table, results, "")
	_ = table.Flush() // It writes to memory.
	return cmp.Or(strings.TrimSpace(strings.ReplaceAll(text.String(), root+"/", "")), "Nothing found.")
}

func outline(w *tabwriter.Writer, value gjson.Result, indent string) {
	if value.IsArray() {
		tabulate(w, value.Array(), indent)
		return
	}
	for key, member := range value.ForEach {
		switch {
		case cell(member) == "", slices.Contains([]string{"query_type", "target", "context", "result_limit"}, key.Str):
		case key.Str == "results":
			outline(w, member, indent)
		case member.IsObject() || member.Get("0").IsObject():
			fmt.Fprintf(w, "%s%s:\n", indent, key.Str)
			outline(w, member, indent+"  ")
		default:
			fmt.Fprintf(w, "%s%s: %s\n", indent, key.Str, cell(member))
		}
	}
}

func tabulate(w *tabwriter.Writer, rows []gjson.Result, indent string) {
	var columns []string
	for _, row := range rows {
		for key, member := range row.ForEach {
			if cell(member) != "" && !slices.Contains(columns, key.Str) {
				columns = append(columns, key.Str)
			}
		}
	}
	fmt.Fprintln(w, indent+strings.Join(columns, "\t"))
	for _, row := range rows {
		members, cells := row.Map(), make([]string, len(columns))
		for i, column := range columns {
			cells[i] = cell(members[column])
		}
		fmt.Fprintln(w, indent+strings.Join(cells, "\t"))
	}
}

// cell is a value on one line, and empty if it says nothing.
func cell(value gjson.Result) string {
	switch value.Type {
	case gjson.Null, gjson.False:
		return ""
	case gjson.JSON:
		var parts []string
		for _, member := range value.ForEach {
			if text := cell(member); text != "" {
				parts = append(parts, text)
			}
		}
		if value.IsArray() {
			return strings.Join(parts, ", ")
		}
		return strings.Join(parts, " ")
	}
	return strings.Join(strings.Fields(value.String()), " ")
}
