package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"agent-hud/cgc"
	"agent-hud/cgc/answer"
	"agent-hud/cgc/client"
)

// verbs are the words of `cgc analyze` for cgc's query types.
var verbs = map[string]string{
	"find_callers": "callers", "find_callees": "calls", "find_all_callers": "impact", "find_all_callees": "reach",
	"call_chain": "chain", "overrides": "overrides", "dead_code": "dead-code",
}

// questionOf reads a confined call as a question for package answer, if it is one.
func questionOf(call cgc.Call) (cgc.Question, bool) {
	args := arguments(call.Arguments)
	question := cgc.Question{
		Within: args.text("repo_path"), Limit: args.number("limit"), Depth: cmp.Or(args.number("depth"), args.number("context")),
	}
	if fileArgument(call) != "" {
		question.File = args.text("context")
	}
	switch verb := verbs[args.text("query_type")]; {
	case call.Name == "find_dead_code", call.Name == "analyze_code_relationships" && verb == "dead-code":
		question.Words, question.Decorators = []string{"dead-code"}, args.texts("exclude_decorated_with")
	case call.Name != "analyze_code_relationships" || args.text("target") == "":
		return question, false
	case verb == "chain":
		question.Words = append([]string{verb}, strings.Split(args.text("target"), "->")...)
	default:
		question.Words = []string{verb, args.text("target")}
	}
	return question, answer.Supports(question)
}

func (s Set) ask(ctx context.Context, root string, question cgc.Question) (Reply, error) {
	graph := client.Client{Root: root, Asked: time.Now()}
	asker := answer.Asker{Root: root, Graph: graph, NoCaveat: !s.settings.Proactive.ResultAnnotations}
	result, err := asker.Ask(ctx, question)
	return Reply{Answer: cgc.Answer{Text: result.String()}, Structured: &result}, err
}
