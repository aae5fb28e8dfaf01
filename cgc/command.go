package cgc

import (
	"errors"
	"strings"
)

// CLICommand is a command of cgc's that its server has no fit tool for.
type CLICommand struct {
	Args  []string `json:"args"`
	Input string   `json:"input,omitempty"`
	// Reads means that it opens the database, and needs an index.
	Reads bool `json:"reads,omitempty"`
}

// Doctor has cgc check its own installation.
func Doctor() CLICommand { return CLICommand{Args: []string{"doctor"}} }

// Report writes an account of the code at root to a Markdown file.
func Report(root, file string) CLICommand {
	return CLICommand{Args: []string{"report", "--repo=" + root, "--output=" + file}, Reads: true}
}

// Export writes the graph of root to a bundle.
func Export(root, file string) CLICommand {
	return CLICommand{Args: []string{"bundle", "export", "--repo=" + root, "--", file}, Reads: true}
}

// Context lists cgc's named contexts, or creates, deletes or chooses one.
func Context(action, name string) (CLICommand, error) {
	switch {
	case action == "list":
		return CLICommand{Args: []string{"context", action}}, nil
	case action != "create" && action != "delete" && action != "default":
		return CLICommand{}, errors.New("the action must be list, create, delete or default")
	case !isContextName(name): // cgc makes a path of it
		return CLICommand{}, errors.New("a context's name is up to 64 letters, digits, dots, dashes and underscores")
	}
	return CLICommand{Args: []string{"context", action, name}, Input: "y\n"}, nil
}

func isContextName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	return name != "" && len(name) <= 64 && name[0] != '.' && name[0] != '-' && strings.Trim(name, allowed) == ""
}
