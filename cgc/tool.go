package cgc

import "encoding/json"

// Tool is an MCP tool as its server lists it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations map[string]bool `json:"annotations,omitempty"`
}

// Call is one use of a tool.
type Call struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
}

// Answer is what a tool said, or with Failed why it refused.
type Answer struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

// FactsTool is the driver's tool that reads definitions and edges for package answer. Agents are not offered it.
const FactsTool = "agent_hud_facts"

// IsQuery reports whether cgc's tool of this name answers from a project's
// graph, and changes nothing.
func IsQuery(tool string) bool {
	switch tool {
	case "find_code", "analyze_code_relationships", "find_dead_code", "calculate_cyclomatic_complexity",
		"find_most_complex_functions", "execute_cypher_query", "visualize_graph_query", "get_repository_stats",
		"find_java_spring_endpoints", "find_java_spring_beans", "find_datasource_nodes",
		"simulate_metrics", "simulate_architectural_change", "analyze_architectural_evolution", FactsTool:
		return true
	}
	return false
}

// Writes reports whether cgc's tool of this name, if we let it through, changes the database.
func Writes(tool string) bool { return tool == "delete_repository" || tool == "load_bundle" }
