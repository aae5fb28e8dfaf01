package tools

import (
	"context"
	"errors"
	"fmt"
	"os"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
)

// These are cgc's tools that change its database. Each forwards only the argument that the user saw
// in the question.

func (s Set) deleteRepository(ctx context.Context, args arguments) (Reply, error) {
	if args.text("repo_path") == "" {
		return Reply{}, errors.New("repo_path is missing")
	}
	path, err := s.sandbox.Resolve(args.text("repo_path"))
	if err != nil {
		return Reply{}, err
	}
	question := fmt.Sprintf("Delete the code graph of %q, for every agent that uses it?", path)
	return s.callWithConsent(ctx, cgc.Call{Name: "delete_repository", Arguments: arguments{"repo_path": path}}, question, "cgc delete")
}

func (s Set) loadBundle(ctx context.Context, args arguments) (Reply, error) {
	if clears, _ := args["clear_existing"].(bool); clears {
		return Reply{}, errors.New("clear_existing is not offered: it would drop the graphs of other projects")
	}
	path, err := s.sandbox.Resolve(args.text("bundle_name"))
	if err != nil {
		return Reply{}, err
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return Reply{}, fmt.Errorf("there is no bundle at %q, and none is downloaded from here", path)
	}
	question := fmt.Sprintf("Load %q into the code graph's database?", path)
	return s.callWithConsent(ctx, cgc.Call{Name: "load_bundle", Arguments: arguments{"bundle_name": path}}, question, "cgc bundle import")
}

func (s Set) callWithConsent(ctx context.Context, call cgc.Call, question, userCommand string) (Reply, error) {
	if err := s.requireConsent(ctx, question, userCommand); err != nil {
		return Reply{}, err
	}
	result, err := client.Client{Root: s.root}.Call(ctx, call)
	return Reply{Answer: result.Answer}, err
}
