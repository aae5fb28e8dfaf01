// Package tools is the graph's tools as one agent gets them: cgc's queries inside that agent's
// sandbox, and anything that writes only with the person's consent.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"agent-hud/cgc/client"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
	"agent-hud/internal/config"
	"agent-hud/internal/proc"
	"agent-hud/workspace"
)

// Set is one agent's tools.
type Set struct {
	// Confirm asks the person. It is nil where they cannot be asked.
	Confirm func(ctx context.Context, question string) bool

	root     string
	sandbox  workspace.Sandbox
	agent    proc.ID
	settings config.Config
}

// For is the Box of an agent that started in dir.
func For(agent proc.ID, dir string) Set {
	root := workspace.Root(dir)
	sandbox := workspace.Sandbox{Dir: dir, More: project.Resolve(root, os.Environ()).AllowedRoots}
	return Set{root: root, sandbox: sandbox, agent: agent, settings: config.Load(root)}
}

// Root is the agent's workspace.
func (b Set) Root() string { return b.root }

// Reply is a tool's answer.
type Reply struct {
	cgc.Answer
	// Caveat is a line to follow it, when the graph was not clean.
	Caveat string
}

// List gives our own tools, and those of cgc's that pass through. With an error
// cgc's are missing.
func (b Set) List(ctx context.Context) ([]cgc.Tool, error) {
	theirs, err := client.Client{Root: b.root}.Tools(ctx)
	list := []cgc.Tool{}
	for _, tool := range theirs {
		if readsOnly(tool.Name) || cgc.Writes(tool.Name) {
			tool.Annotations = map[string]bool{"readOnlyHint": readsOnly(tool.Name)}
			tool.InputSchema = withoutGraphName(tool.InputSchema)
			list = append(list, tool)
		}
	}
	if errors.Is(err, cgc.ErrNotInstalled) {
		return list, err
	}
	return append(list, b.Own()...), err
}

// Own lists the tools that agent-hud carries out itself.
func (b Set) Own() (list []cgc.Tool) {
	for _, tool := range b.own() {
		list = append(list, tool.Tool)
	}
	return list
}

// withoutGraphName hides an argument that would turn to a graph that the gate knows nothing of.
func withoutGraphName(schema json.RawMessage) json.RawMessage {
	var parsed map[string]any
	if json.Unmarshal(schema, &parsed) != nil {
		return schema
	}
	properties, _ := parsed["properties"].(map[string]any)
	delete(properties, "graph_name")
	schema, _ = json.Marshal(parsed) //nolint:errchkjson // It came as JSON.
	return schema
}

func readsOnly(name string) bool {
	return cgc.IsQuery(name) || name == "list_indexed_repositories"
}

// Call uses a tool. Whatever goes wrong is a failed answer.
func (b Set) Call(ctx context.Context, call cgc.Call) Reply {
	if call.Arguments == nil {
		call.Arguments = map[string]any{}
	}
	reply, err := b.call(ctx, call)
	if fault, ok := errors.AsType[cgc.Fault](err); ok {
		err = fmt.Errorf("the code graph cannot answer, so use ordinary search. %w", fault)
	}
	if err != nil {
		return Reply{Answer: cgc.Answer{Text: err.Error(), Failed: true}}
	}
	return reply
}

func (b Set) call(ctx context.Context, call cgc.Call) (Reply, error) {
	own := b.own()
	if i := slices.IndexFunc(own, func(t ownTool) bool { return t.Name == call.Name }); i >= 0 {
		answer, err := own[i].run(ctx, call.Arguments)
		answer.Text = client.LimitOutput(answer.Text, b.agent, b.settings.Output)
		return Reply{Answer: answer}, err
	}
	switch call.Name {
	case "delete_repository":
		return b.deleteRepository(ctx, call.Arguments)
	case "load_bundle":
		return b.loadBundle(ctx, call.Arguments)
	case "watch_directory", "unwatch_directory", "list_watched_paths":
		return Reply{}, errors.New("there is no need: agent-hud watches each indexed project that an agent works in")
	}
	if !readsOnly(call.Name) {
		return Reply{}, fmt.Errorf("%q is not offered: this cgc server is shared with other agents", call.Name)
	}
	return b.query(ctx, call)
}

// consent returns nil once the person has agreed.
func (b Set) consent(ctx context.Context, question, instead string) error {
	switch {
	case b.Confirm == nil:
		return fmt.Errorf("this needs the person's consent, and they cannot be asked from here; they can run `%s`", instead)
	case !b.Confirm(ctx, question):
		return errors.New("the person did not agree")
	}
	return nil
}
