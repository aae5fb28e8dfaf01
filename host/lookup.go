package host

import (
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/cgc"
	"agent-hud/session"
)

// SplitMCP splits a tool's name of the form mcp__server__tool.
func SplitMCP(name string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(name, "mcp__")
	if !ok {
		return "", "", false
	}
	return strings.Cut(rest, "__")
}

// LookupKind classifies a tool call as a graph query, a text search or neither.
// Command is its shell command, if it has one.
func LookupKind(tool, command string) session.Lookup {
	if _, name, _ := SplitMCP(tool); cgc.IsQuery(name) {
		return session.GraphQuery
	} else if strings.EqualFold(tool, "grep") {
		return session.TextSearch
	}
	// What follows a pipe only filters another command's output.
	const maxScanned = 1024
	isSeparator := func(r rune) bool { return r == ';' || r == '&' || r == '\n' }
	for step := range strings.FieldsFuncSeq(command[:min(len(command), maxScanned)], isSeparator) {
		words := firstWords(step)
		switch program := filepath.Base(words[0]); {
		case program == "agent-hud" && words[1] == "cgc" && words[2] == "analyze",
			program == "cgc" && slices.Contains([]string{"analyze", "find", "query"}, words[1]):
			return session.GraphQuery
		case slices.Contains([]string{"grep", "egrep", "rg", "ag", "ack"}, program), program == "git" && words[1] == "grep":
			return session.TextSearch
		}
	}
	return ""
}

func firstWords(text string) (words [3]string) {
	n := 0
	for word := range strings.FieldsSeq(text) {
		words[n] = word
		if n++; n == len(words) {
			break
		}
	}
	return words
}

// ServerNameInTools returns a server's name as it appears in mcp__server__tool.
func ServerNameInTools(server string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, server)
}
