// Package tools implements the graph tools of one agent. Queries are confined to that agent's
// sandbox, and anything that writes needs the user's consent.
package tools

import (
	"context"
	"errors"
	"fmt"
	"os"

	"agent-hud/cgc"
	"agent-hud/cgc/answer"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/workspace"
)

// Set is one agent's tools.
type Set struct {
	// Confirm asks the user a question. It is nil if they cannot be asked.
	Confirm func(ctx context.Context, question string) bool

	root     string
	sandbox  workspace.Sandbox
	agent    proc.ID
	settings config.Config
}

// For returns the tools of an agent that started in dir.
func For(agent proc.ID, dir string) Set {
	root := workspace.Root(dir)
	sandbox := workspace.Sandbox{Dir: dir, More: project.Resolve(root, os.Environ()).AllowedRoots}
	return Set{root: root, sandbox: sandbox, agent: agent, settings: config.Load(root)}
}

// Root is the agent's workspace.
func (s Set) Root() string { return s.root }

// Reply is a tool's answer.
type Reply struct {
	cgc.Answer
	// Caveat is a line to show after the answer if the graph was not clean.
	Caveat string
	// Structured is the answer as data, if it has that form. Its notes include any caveat.
	Structured *answer.Answer
}

// List returns the offered tools of cgc's, then the built-in ones. After an error cgc's are
// missing, and if cgc is not installed the list is empty.
func (s Set) List(ctx context.Context) ([]cgc.Tool, error) {
	all, err := client.Client{Root: s.root}.Tools(ctx)
	if errors.Is(err, cgc.ErrNotInstalled) {
		return nil, err
	}
	var list []cgc.Tool
	for _, tool := range all {
		if listing, offered := listings[tool.Name]; offered {
			tool = listing.tool(tool.Name)
			tool.Annotations = map[string]bool{"readOnlyHint": isReadOnly(tool.Name)}
			list = append(list, tool)
		}
	}
	return append(list, s.Builtin()...), err
}

func isReadOnly(name string) bool {
	return cgc.IsQuery(name) && name != cgc.FactsTool || name == "list_indexed_repositories"
}

// Call runs a tool. An error becomes a failed answer, for the model to read.
func (s Set) Call(ctx context.Context, call cgc.Call) Reply {
	reply, err := s.dispatch(ctx, call)
	if fault, ok := errors.AsType[cgc.Fault](err); ok {
		err = fmt.Errorf("the code graph cannot answer, so use ordinary search. %w", fault)
	}
	if err != nil {
		return Reply{Answer: cgc.Answer{Text: err.Error(), Failed: true}}
	}
	return reply
}

func (s Set) dispatch(ctx context.Context, call cgc.Call) (Reply, error) {
	for _, tool := range s.builtins() {
		if tool.name == call.Name {
			result, err := tool.run(ctx, call.Arguments)
			result.Text = client.LimitOutput(result.Text, s.agent, s.settings.Output)
			return Reply{Answer: result}, err
		}
	}
	switch call.Name {
	case "delete_repository":
		return s.deleteRepository(ctx, call.Arguments)
	case "load_bundle":
		return s.loadBundle(ctx, call.Arguments)
	case "watch_directory", "unwatch_directory", "list_watched_paths":
		return Reply{}, errors.New("there is no need: agent-hud watches each indexed project that an agent works in")
	}
	if !isReadOnly(call.Name) {
		return Reply{}, fmt.Errorf("%q is not offered: this cgc server is shared with other agents", call.Name)
	}
	return s.query(ctx, call)
}

// requireConsent returns nil if the user agrees. If they cannot be asked, the error names the
// command that they can run themselves.
func (s Set) requireConsent(ctx context.Context, question, command string) error {
	switch {
	case s.Confirm == nil:
		return fmt.Errorf("this needs the person's consent, and they cannot be asked from here; they can run `%s`", command)
	case !s.Confirm(ctx, question):
		return errors.New("the person did not agree")
	}
	return nil
}
