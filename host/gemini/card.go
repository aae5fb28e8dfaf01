package gemini

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/host"
)

// requestEvent comes before each request of the agent and of its subagents, and may change it. Only that gives
// every request one card: a context file is read once at the start, and text that is added to the conversation
// misses subagents and is lost at a compression.
const requestEvent = "BeforeModel"

// cardReply adds the card to the request's first message. Gemini CLI leaves those that a reply does not list as they are.
// It joins the texts of one that is listed, so no other is.
func (p *payload) cardReply(card string) (map[string]any, error) {
	messages := p.Object("llm_request").Objects("messages")
	if len(messages) == 0 || !messages[0].Is("role", "user") {
		return nil, errors.New("the request opens with no text of the user's")
	} else if hasOtherRequestHook(environment(), p.Text("cwd")) {
		return nil, errors.New("the card could undo another " + requestEvent + " hook")
	}
	text, at := messages[0].Text("content"), 0
	if before, _, found := strings.Cut(text, contextEnd); found {
		at, card = len(before)+len(contextEnd), "\n"+card
	}
	first := map[string]string{"role": "user", "content": text[:at] + card + text[at:]}
	return map[string]any{"hookSpecificOutput": map[string]any{
		"hookEventName": requestEvent, "llm_request": map[string]any{"messages": []any{first}},
	}}, nil
}

// hasOtherRequestHook reports whether someone else may change requests, say to take secrets out of them.
// Of several changes Gemini CLI keeps only the last, which could be ours.
func hasOtherRequestHook(env map[string]string, dir string) bool {
	hooked := func(file gjson.Result) bool { return file.Get("hooks."+requestEvent+".#").Int() > 0 }
	files := readSettings(env, dir)
	return slices.ContainsFunc(files[:], hooked) || slices.ContainsFunc(extensionDirs(env), func(extension string) bool {
		return filepath.Base(extension) != extensionName && hooked(host.ReadJSON(filepath.Join(extension, hooksPath)))
	})
}
