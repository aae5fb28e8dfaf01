package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
	"agent-hud/workspace"
)

// readOnlyCypher is stricter than cgc's own check, which allows a transaction that would block
// every sync, and an export to any path. It is compiled at each use to keep hooks quick to start.
const readOnlyCypher = `(?i)^\s*(MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL\s+(db\.(labels|relationshipTypes|propertyKeys)|show_tables|table_info))\b[^;]*;?\s*$`

// query answers a read-only call, or forwards it to cgc.
func (s Set) query(ctx context.Context, call cgc.Call) (Reply, error) {
	call, root, err := s.confine(call)
	if err != nil {
		return Reply{}, err
	}
	if question, ok := questionOf(call); ok {
		return s.ask(ctx, root, question)
	}
	limit, isOutlined := arguments(call.Arguments).number("limit"), call.Name == "analyze_code_relationships"
	if isOutlined {
		delete(call.Arguments, "limit") // The argument is ours.
	}
	result, err := client.Client{Root: root}.Call(ctx, call)
	reply := Reply{Answer: result.Answer}
	if isOutlined && !result.Failed {
		reply.Text = cgc.Outline(result.Text, root, limit)
	}
	if cgc.IsQuery(call.Name) && !result.Failed && s.settings.Proactive.ResultAnnotations {
		reply.Caveat = cgc.Caveat(result.Gate, reply.Text)
	}
	return reply, err
}

// confine rewrites a query for cgc's server, which runs in another directory and holds every
// project. Paths become absolute and are checked against the sandbox, and repo_path defaults to
// this project. It also returns the root of the project that the query is about.
func (s Set) confine(call cgc.Call) (_ cgc.Call, root string, err error) {
	args := arguments{}
	maps.Copy(args, call.Arguments)
	delete(args, "graph_name")
	if cypher, given := args["cypher_query"].(string); given && !regexp.MustCompile(readOnlyCypher).MatchString(cypher) {
		return call, "", errors.New("give one statement that starts with MATCH, OPTIONAL MATCH, WITH, UNWIND or RETURN; a value with a semicolon goes in params")
	}
	scope, fileKey := args.text("repo_path"), fileArgument(call)
	if fileKey != "path" {
		scope = cmp.Or(scope, args.text("path")) // cgc takes either name.
		delete(args, "path")
	}
	if args["repo_path"], root, err = s.findProject(scope); err != nil {
		return call, "", err
	}
	if file := args.text(fileKey); file != "" {
		if args[fileKey], err = s.readSandbox().Resolve(file); err != nil {
			return call, "", err
		}
	}
	return cgc.Call{Name: call.Name, Arguments: args}, root, nil
}

// fileArgument returns the name of the call's argument that holds a file's path, or "".
func fileArgument(call cgc.Call) string {
	switch call.Name {
	case "calculate_cyclomatic_complexity":
		return "path"
	case "analyze_code_relationships":
		// Some query types take a number in context instead.
		if _, err := strconv.Atoi(arguments(call.Arguments).text("context")); err != nil {
			return "context"
		}
	}
	return ""
}

// readSandbox includes the whole workspace, for an agent that started in a subdirectory.
func (s Set) readSandbox() workspace.Sandbox {
	return workspace.Sandbox{Dir: s.sandbox.Dir, More: append(slices.Clip(s.sandbox.More), s.root)}
}

// findProject resolves a path from a call, and finds the project whose graph covers it.
// An empty path, or the workspace's name, means the workspace.
func (s Set) findProject(given string) (path, root string, err error) {
	path, root = s.root, s.root
	if given != "" && given != filepath.Base(s.root) {
		if path, err = s.readSandbox().Resolve(given); err != nil {
			return "", "", err
		}
		info, err := os.Stat(path)
		if err != nil {
			return "", "", fmt.Errorf("there is no %q", given) // cgc would give an empty answer.
		}
		ignoredBy := func(root string) bool { return project.Resolve(root, os.Environ()).Ignores(path, info.IsDir()) }
		nearest := workspace.Root(path)
		inWorktree := workspace.MainCheckout(nearest) != ""
		if !workspace.Contains(s.root, path) || workspace.TooBroad(s.root) || inWorktree || ignoredBy(s.root) {
			root = nearest
		}
		if ignoredBy(root) {
			return "", "", fmt.Errorf("%q is ignored, and so not in the graph", given)
		}
	}
	if workspace.TooBroad(root) {
		return "", "", errors.New("the agent is in no project: name one with repo_path")
	}
	return path, root, nil
}
