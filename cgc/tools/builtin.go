package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/cgc/project"
)

// ReportName is the default file for a report.
const ReportName = "CGC_REPORT.md"

// indexTimeout is how long a call waits for indexing, which then continues in the background.
const indexTimeout = 15 * time.Second

// builtin is a tool that agent-hud implements, instead of forwarding it to cgc's server.
type builtin struct {
	name string
	listing
	run func(context.Context, arguments) (cgc.Answer, error)
}

func (s Set) builtins() []builtin {
	tools := []builtin{
		{"add_code_to_graph", listing{"Create a project's graph, which then keeps itself up to date. Asks the person.", "repo_path"}, s.index},
		{"generate_report", listing{"Write a Markdown report on structure and hot spots. Asks the person.", "output_path"}, s.report},
	}
	if !s.settings.Tools.CLIGap {
		return tools
	}
	// cgc has these as commands, but not as tools.
	return append(tools, []builtin{
		{"cgc_doctor", listing{"Check the graph and cgc's installation, when a graph tool fails.", ""}, s.doctor},
		{"cgc_context", listing{"cgc's named contexts. A change asks the person.", "action:list|create|delete|default name"}, s.manageContext},
		{"cgc_bundle_export", listing{"Export a graph to a .cgc file. Asks the person.", "!output_path repo_path"}, s.export},
	}...)
}

// Builtin lists the tools that agent-hud implements itself.
func (s Set) Builtin() []cgc.Tool {
	var list []cgc.Tool
	for _, builtin := range s.builtins() {
		list = append(list, builtin.tool(builtin.name))
	}
	return list
}

func (s Set) index(ctx context.Context, args arguments) (cgc.Answer, error) {
	_, root, err := s.findProject(cmp.Or(args.text("repo_path"), args.text("path")))
	if err != nil {
		return cgc.Answer{}, err
	}
	// The path may be inside the sandbox while its project's root is not.
	if _, err := s.readSandbox().Resolve(root); err != nil {
		return cgc.Answer{}, err
	}
	keeper := client.Client{Root: root}
	gate, err := keeper.Status(ctx)
	if err != nil || gate.State != cgc.Unindexed {
		return cgc.Answer{Text: cgc.Describe(gate)}, err
	}
	if !s.settings.Lifecycle.AutoCreate || project.Resolve(root, os.Environ()).Intrusive() {
		question := fmt.Sprintf("Index %q? cgc will write a .cgcignore into it.", root)
		if err := s.requireConsent(ctx, question, "agent-hud cgc index"); err != nil {
			return cgc.Answer{}, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, indexTimeout)
	defer cancel()
	if gate, err = keeper.Index(ctx); ctx.Err() != nil {
		return cgc.Answer{Text: "Indexing goes on in the background. Until it ends, answers say that they may be incomplete."}, nil
	}
	return cgc.Answer{Text: cgc.Describe(gate)}, err
}

func (s Set) report(ctx context.Context, args arguments) (cgc.Answer, error) {
	return s.writeFile(ctx, "", cmp.Or(args.text("output_path"), ReportName), cgc.Report, "agent-hud cgc report")
}

func (s Set) export(ctx context.Context, args arguments) (cgc.Answer, error) {
	file := args.text("output_path")
	if file == "" {
		return cgc.Answer{}, errors.New("output_path is missing")
	}
	if filepath.Ext(file) != ".cgc" {
		file += ".cgc" // Otherwise cgc adds it, and writes to a path that was not checked.
	}
	return s.writeFile(ctx, args.text("repo_path"), file, cgc.Export, "cgc bundle export")
}

// writeFile runs a cgc command that makes a file from a project's graph.
func (s Set) writeFile(ctx context.Context, repoPath, file string, command func(root, file string) cgc.CLICommand, userCommand string) (cgc.Answer, error) {
	_, root, err := s.findProject(repoPath)
	if err != nil {
		return cgc.Answer{}, err
	}
	if file, err = s.sandbox.Resolve(file); err != nil {
		return cgc.Answer{}, err
	}
	if err := s.requireConsent(ctx, WriteQuestion(file), userCommand); err != nil {
		return cgc.Answer{}, err
	}
	result, err := client.Client{Root: root}.RunCLI(ctx, command(root, file))
	return result.Answer, err
}

// WriteQuestion asks whether cgc may write a file.
func WriteQuestion(file string) string {
	if _, err := os.Stat(file); err == nil {
		return fmt.Sprintf("Let cgc replace %q?", file)
	}
	return fmt.Sprintf("Let cgc write %q?", file)
}

func (s Set) doctor(ctx context.Context, _ arguments) (cgc.Answer, error) {
	return client.Client{Root: s.root}.Doctor(ctx)
}

func (s Set) manageContext(ctx context.Context, args arguments) (cgc.Answer, error) {
	action, name := cmp.Or(args.text("action"), "list"), args.text("name")
	command, err := cgc.Context(action, name)
	if err == nil && action != "list" {
		userCommand := fmt.Sprintf("cgc context %s %s", action, name)
		err = s.requireConsent(ctx, "Run `"+userCommand+"`? It holds for all your projects.", userCommand)
	}
	if err != nil {
		return cgc.Answer{}, err
	}
	result, err := client.Client{Root: s.root}.RunCLI(ctx, command)
	return result.Answer, err
}
