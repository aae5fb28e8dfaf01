package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/cgc/project"

	"agent-hud/cgc"
)

// ReportName is the file that a report goes to unless another is named.
const ReportName = "CGC_REPORT.md"

// indexWait is how long an agent waits for an index, which then goes on without it.
const indexWait = 15 * time.Second

// ownTool is one that agent-hud carries out, in place of cgc's or beside them.
type ownTool struct {
	cgc.Tool
	run func(context.Context, arguments) (cgc.Answer, error)
}

// tool describes one whose parameters are all texts, given as name and meaning in turn.
func tool(name, description string, run func(context.Context, arguments) (cgc.Answer, error), parameters ...string) ownTool {
	properties := map[string]any{}
	for i := 0; i < len(parameters); i += 2 {
		properties[parameters[i]] = map[string]string{"type": "string", "description": parameters[i+1]}
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties}) //nolint:errchkjson // Only maps of strings.
	return ownTool{cgc.Tool{Name: name, Description: description, InputSchema: schema}, run}
}

const whichProject = "The project, if not this one."

func (b Set) own() []ownTool {
	return append([]ownTool{
		tool("add_code_to_graph", "Create a project's code graph, if the person agrees. It is then kept up to date by itself.",
			b.index, "repo_path", whichProject),
		tool("generate_report", "Write a Markdown report on the project's structure and hot spots, if the person agrees.",
			b.report, "output_path", "The file to write; "+ReportName+" by default."),
	}, b.gap()...)
}

// gap holds the commands of cgc's that its server lacks.
func (b Set) gap() []ownTool {
	if !b.settings.Tools.CLIGap {
		return nil
	}
	return []ownTool{
		tool("cgc_doctor", "Check the code graph's state and cgc's installation. Use it when a graph tool fails.", b.doctor),
		tool("cgc_context", "List cgc's named contexts, or with the person's consent create one, delete one or make one the default.",
			b.context, "action", "list, create, delete or default", "name", "The context's name."),
		tool("cgc_bundle_export", "Export a project's code graph to a .cgc bundle, if the person agrees.",
			b.export, "output_path", "The file to write.", "repo_path", whichProject),
	}
}

func (b Set) index(ctx context.Context, args arguments) (cgc.Answer, error) {
	_, root, err := b.project(cmp.Or(args.text("repo_path"), args.text("path")))
	if err == nil {
		_, err = b.readable().Resolve(root)
	}
	if err != nil {
		return cgc.Answer{}, err
	}
	client := client.Client{Root: root}
	gate, err := client.Status(ctx)
	if err != nil || gate.State != cgc.Unindexed {
		return cgc.Answer{Text: cgc.Describe(gate)}, err
	}
	if !b.settings.Lifecycle.AutoCreate || project.Resolve(root, os.Environ()).Intrusive() {
		question := fmt.Sprintf("Index %q? cgc will write a .cgcignore into it.", root)
		if err := b.consent(ctx, question, "agent-hud cgc index"); err != nil {
			return cgc.Answer{}, err
		}
	}
	waiting, cancel := context.WithTimeout(ctx, indexWait)
	defer cancel()
	if gate, err = client.Index(waiting); waiting.Err() != nil {
		return cgc.Answer{Text: "Indexing goes on in the background. Until it ends, answers say that they may be incomplete."}, nil
	}
	return cgc.Answer{Text: cgc.Describe(gate)}, err
}

func (b Set) report(ctx context.Context, args arguments) (cgc.Answer, error) {
	return b.write(ctx, "", cmp.Or(args.text("output_path"), ReportName), cgc.Report, "agent-hud cgc report")
}

func (b Set) export(ctx context.Context, args arguments) (cgc.Answer, error) {
	file := args.text("output_path")
	if file == "" {
		return cgc.Answer{}, errors.New("output_path is missing")
	} else if filepath.Ext(file) != ".cgc" {
		file += ".cgc" // cgc would, after the path was checked
	}
	return b.write(ctx, args.text("repo_path"), file, cgc.Export, "cgc bundle export")
}

// write runs an errand that makes a file from a project's graph.
func (b Set) write(ctx context.Context, project, file string, errand func(root, file string) cgc.CLICommand, instead string) (cgc.Answer, error) {
	_, root, err := b.project(project)
	if err != nil {
		return cgc.Answer{}, err
	}
	if file, err = b.sandbox.Resolve(file); err != nil {
		return cgc.Answer{}, err
	}
	if err := b.consent(ctx, WriteQuestion(file), instead); err != nil {
		return cgc.Answer{}, err
	}
	result, err := client.Client{Root: root}.RunCLI(ctx, errand(root, file))
	return result.Answer, err
}

// WriteQuestion asks whether cgc may write a file.
func WriteQuestion(file string) string {
	if _, err := os.Stat(file); err == nil {
		return fmt.Sprintf("Let cgc replace %q?", file)
	}
	return fmt.Sprintf("Let cgc write %q?", file)
}

func (b Set) doctor(ctx context.Context, _ arguments) (cgc.Answer, error) {
	return client.Client{Root: b.root}.Doctor(ctx)
}

func (b Set) context(ctx context.Context, args arguments) (cgc.Answer, error) {
	action, name := cmp.Or(args.text("action"), "list"), args.text("name")
	errand, err := cgc.Context(action, name)
	if err == nil && action != "list" {
		command := fmt.Sprintf("cgc context %s %s", action, name)
		err = b.consent(ctx, "Run `"+command+"`? It holds for all your projects.", command)
	}
	if err != nil {
		return cgc.Answer{}, err
	}
	result, err := client.Client{Root: b.root}.RunCLI(ctx, errand)
	return result.Answer, err
}

// The two that follow pass on only the argument that the person saw.

func (b Set) deleteRepository(ctx context.Context, args arguments) (Reply, error) {
	if args.text("repo_path") == "" {
		return Reply{}, errors.New("repo_path is missing")
	}
	path, err := b.sandbox.Resolve(args.text("repo_path"))
	if err != nil {
		return Reply{}, err
	}
	question := fmt.Sprintf("Delete the code graph of %q, for every agent that uses it?", path)
	return b.change(ctx, cgc.Call{Name: "delete_repository", Arguments: arguments{"repo_path": path}}, question, "cgc delete")
}

func (b Set) loadBundle(ctx context.Context, args arguments) (Reply, error) {
	if clears, _ := args["clear_existing"].(bool); clears {
		return Reply{}, errors.New("clear_existing is not offered: it would drop the graphs of other projects")
	}
	path, err := b.sandbox.Resolve(args.text("bundle_name"))
	if err != nil {
		return Reply{}, err
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return Reply{}, fmt.Errorf("there is no bundle at %q, and none is downloaded from here", path)
	}
	question := fmt.Sprintf("Load %q into the code graph's database?", path)
	return b.change(ctx, cgc.Call{Name: "load_bundle", Arguments: arguments{"bundle_name": path}}, question, "cgc bundle import")
}

func (b Set) change(ctx context.Context, call cgc.Call, question, instead string) (Reply, error) {
	if err := b.consent(ctx, question, instead); err != nil {
		return Reply{}, err
	}
	result, err := client.Client{Root: b.root}.Call(ctx, call)
	return Reply{Answer: result.Answer}, err
}
