package tools

import (
	"encoding/json"
	"strings"

	"agent-hud/cgc"
)

// A listing is how a tool is offered. Every request of the agent's carries these texts, so they are
// far shorter than cgc's own, and leave out the arguments that are refused or have a good default.
type listing struct {
	description string
	// parameters are separated by spaces. Each is a name, with ! before it if it is required, and
	// after it a colon and either a JSON type other than string, or choices separated by |.
	parameters string
}

var listings = map[string]listing{
	"analyze_code_relationships": {
		"Callers, callees, impact (find_all_callers), chains and more, as path:line rows marked resolved, likely or text. " +
			"target: a name, Class.method, or from->to for call_chain. context: the file that defines it.",
		"!query_type:find_callers|find_callees|find_all_callers|find_all_callees|call_chain|overrides|class_hierarchy|" +
			"find_importers|module_deps|who_modifies|variable_scope|find_functions_by_argument|find_functions_by_decorator " +
			"!target context depth:integer limit:integer repo_path",
	},
	"find_code":                       {"Find definitions by name or keyword.", "!query fuzzy_search:boolean repo_path"},
	"find_dead_code":                  {"Functions that nothing names, as candidates.", "limit:integer repo_path"},
	"calculate_cyclomatic_complexity": {"A function's complexity.", "!function_name path"},
	"find_most_complex_functions":     {"The most complex functions.", "limit:integer repo_path"},
	"execute_cypher_query":            {"Run one read-only Cypher statement.", "!cypher_query params:object"},
	"visualize_graph_query":           {"A URL that draws a Cypher query.", "!cypher_query"},
	"get_repository_stats":            {"Count files, functions and classes.", "repo_path"},
	"list_indexed_repositories":       {"The indexed projects.", ""},
	"find_java_spring_endpoints":      {"Spring endpoints.", "http_method path_pattern"},
	"find_java_spring_beans":          {"Spring beans.", "stereotype"},
	"find_datasource_nodes":           {"Data sources.", "kind:mysql|cassandra|redis name include_columns:boolean"},
	"simulate_metrics":                {"Coupling, cohesion and cycles.", "repo_path"},
	"simulate_architectural_change": {
		"Metrics after changes, each with a type: decompose (mapping of path to service), " +
			"add_dependency or remove_dependency (source, target), remove_node (node_id).",
		"!changes:array",
	},
	"analyze_architectural_evolution": {"Growth and hot spots, from git.", "commits:integer"},
	"delete_repository":               {"Delete a project's graph for good. Asks the person.", "!repo_path"},
	"load_bundle":                     {"Load a local .cgc file. Asks the person.", "!bundle_name"},
}

func (l listing) tool(name string) cgc.Tool {
	properties, required := map[string]any{}, []string{}
	for parameter := range strings.FieldsSeq(l.parameters) {
		parameter, isRequired := strings.CutPrefix(parameter, "!")
		name, kind, _ := strings.Cut(parameter, ":")
		if properties[name] = propertySchema(kind); isRequired {
			required = append(required, name)
		}
	}
	schema := map[string]any{"type": "object", "properties": properties}
	if len(required) > 0 {
		schema["required"] = required
	}
	encoded, _ := json.Marshal(schema) //nolint:errchkjson // Maps and lists of strings always encode.
	return cgc.Tool{Name: name, Description: l.description, InputSchema: encoded}
}

func propertySchema(kind string) map[string]any {
	switch {
	case kind == "":
		return map[string]any{"type": "string"}
	case kind == "array":
		return map[string]any{"type": kind, "items": map[string]string{"type": "object"}}
	case strings.Contains(kind, "|"):
		return map[string]any{"type": "string", "enum": strings.Split(kind, "|")}
	}
	return map[string]any{"type": kind}
}
