package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"agent-hud/cgc/client"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/workspace"
)

// arguments are a call's, as the model wrote them.
type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

// readingCypher leaves out what cgc's own check lets through, such as a
// transaction that would block every sync, or an export to any path.
const readingCypher = `(?i)^\s*(MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL\s+(db\.(labels|relationshipTypes|propertyKeys)|show_tables|table_info))\b[^;]*;?\s*$`

// query passes a call on. The server runs elsewhere and holds every project, so
// each path is made absolute, and an answer is about this project unless the
// call names another.
func (b Set) query(ctx context.Context, call cgc.Call) (Reply, error) {
	args := arguments(call.Arguments)
	delete(args, "graph_name")
	if cypher, given := args["cypher_query"].(string); given && !regexp.MustCompile(readingCypher).MatchString(cypher) {
		return Reply{}, errors.New("give one statement that starts with MATCH, OPTIONAL MATCH, WITH, UNWIND or RETURN; a value with a semicolon goes in params")
	}
	scope, file := args.text("repo_path"), ""
	switch _, notNumber := strconv.Atoi(args.text("context")); {
	case call.Name == "calculate_cyclomatic_complexity":
		file = "path"
	case call.Name == "analyze_code_relationships" && notNumber != nil:
		file = "context"
		fallthrough
	default:
		scope = cmp.Or(scope, args.text("path")) // cgc takes either name
		delete(args, "path")
	}
	scope, root, err := b.project(scope)
	if err != nil {
		return Reply{}, err
	}
	args["repo_path"] = scope
	if args.text(file) != "" {
		if args[file], err = b.readable().Resolve(args.text(file)); err != nil {
			return Reply{}, err
		}
	}
	result, err := client.Client{Root: root}.Call(ctx, call)
	reply := Reply{Answer: result.Answer}
	if cgc.IsQuery(call.Name) && !result.Failed && b.settings.Proactive.ResultAnnotations {
		reply.Caveat = cgc.Caveat(result.Gate, result.Text)
	}
	return reply, err
}

// readable adds the workspace to the sandbox, for an agent that started below its top.
func (b Set) readable() workspace.Sandbox {
	return workspace.Sandbox{Dir: b.sandbox.Dir, More: append(slices.Clip(b.sandbox.More), b.root)}
}

// project resolves a path that a call is about, and finds the workspace whose
// graph holds it. No path, or the workspace's name, means the workspace.
func (b Set) project(given string) (path, root string, err error) {
	path, root = b.root, b.root
	if given != "" && given != filepath.Base(b.root) {
		if path, err = b.readable().Resolve(given); err != nil {
			return "", "", err
		}
		info, err := os.Stat(path)
		if err != nil {
			return "", "", fmt.Errorf("there is no %q", given) // cgc would answer that it holds nothing.
		}
		leftOut := func() bool { return project.Resolve(root, os.Environ()).Ignores(path, info.IsDir()) }
		if top := workspace.Root(path); !workspace.Contains(b.root, path) || workspace.TooBroad(b.root) || workspace.MainCheckout(top) != "" || leftOut() {
			root = top
		}
		if leftOut() {
			return "", "", fmt.Errorf("%q is ignored, and so not in the graph", given)
		}
	}
	if workspace.TooBroad(root) {
		return "", "", errors.New("the agent is in no project: name one with repo_path")
	}
	return path, root, nil
}
