//go:build e2e

package rig

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// chatCompletions is the API that OpenCode uses for any provider that is compatible with OpenAI's.
var chatCompletions = api{route: "POST /v1/chat/completions", read: readChat, write: streamChat}

func readChat(req *http.Request, body gjson.Result) (Request, []message) {
	var conversation []message
	for _, m := range body.Get("messages").Array() {
		switch m.Get("role").Str {
		case "assistant":
			conversation = append(conversation, message{isReply: true})
		case "user":
			for _, text := range userTexts(m) {
				conversation = append(conversation, message{text: strings.Trim(text, "\" \n")}) // `run` adds the quotes.
			}
		}
	}
	q := Request{Kind: Turn, Session: req.Header.Get("X-Session-Affinity")}
	switch hasTools := body.Get("tools.#").Int() > 0; {
	case !hasTools && count(body.Get("messages.0"), "title generator") > 0:
		q.Kind = Title
	case !hasTools:
		q.Kind = Summary
	case req.Header.Get("X-Parent-Session-Id") != "":
		q.Kind = Subagent
	}
	return q, conversation
}

// streamChat reports a fifth of the output as reasoning. This API has no count of cache writes.
func streamChat(w http.ResponseWriter, q Request, reply Reply, serial int) {
	w.Header().Set("Content-Type", "text/event-stream")
	delta, finish := object{"role": "assistant", "content": reply.text}, "stop"
	if q.Kind == Title {
		delta["content"] = gjson.Get(reply.text, "title").Str
	} else if reply.tool != "" {
		call := object{"index": 0, "id": fmt.Sprintf("call_%04d", serial), "type": "function", "function": object{"name": reply.tool, "arguments": encode(reply.input)}}
		delta, finish = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
	}
	u := reply.usage
	for _, chunk := range []object{
		{"choices": []object{{"index": 0, "delta": delta}}},
		{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}, "usage": object{
			"prompt_tokens": u.Input + u.CacheRead, "prompt_tokens_details": object{"cached_tokens": u.CacheRead},
			"completion_tokens": u.Output, "completion_tokens_details": object{"reasoning_tokens": u.Output / 5},
		}},
	} {
		chunk["id"], chunk["model"] = fmt.Sprintf("chat_%04d", serial), q.Body.Get("model").Str
		_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(chunk)) // An interrupted client hangs up.
	}
	_, _ = fmt.Fprint(w, "data: [DONE]\n\n")
}

// OpenCodeFile is a path in OpenCode's config directory.
func (r *Rig) OpenCodeFile(name string) string {
	return filepath.Join(r.Home, ".config/opencode", name)
}

// AddOpenCode installs OpenCode, and points it at the scripted model. Its config directory lacks the
// packages that it fetches at a start, as on any machine that has been offline.
func (r *Rig) AddOpenCode() {
	r.t.Helper()
	programs, _ := filepath.Glob(Source(".tools/opencode/node_modules/opencode-linux-*64/bin/opencode"))
	if len(programs) == 0 {
		r.t.Fatal("OpenCode is not in .tools")
	}
	r.Link("opencode", programs[0])
	r.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
	r.Write(r.OpenCodeFile("opencode.json"), encode(object{
		"$schema": "https://opencode.ai/config.json", "model": "mock/mock-1", "autoupdate": false,
		"permission": object{"bash": object{"touch mark": "ask"}},
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": r.Model.URL + "/v1", "apiKey": "dummy"},
			"models": object{"mock-1": object{
				"limit": object{"context": 200_000, "output": 8192}, "cost": object{"input": 3, "output": 15, "cache_read": 0.3},
			}},
		}},
	}))
}

func openCodeShell(command string) Reply { return Call("bash", Input{"command": command}) }

// OpenCode drives OpenCode.
var OpenCode = Driver{
	Name: "opencode",
	Add:  (*Rig).AddOpenCode,
	Headless: func(prompt, resume string) []string {
		if resume != "" {
			return []string{"run", "--auto", "--session", resume, prompt}
		}
		return []string{"run", "--auto", prompt}
	},
	Start: func(p *Pane, line string) {
		p.r.t.Helper()
		p.Run("clear; " + line)
		p.Shows("Build · mock-1", "commands")
	},
	Enter: func(p *Pane, text string) {
		p.r.t.Helper()
		// The input box is the last block on the screen with a bar at its left.
		inBox := func() bool {
			above, _, found := strings.Cut(p.Screen(), "╹")
			lines := strings.Split(above, "\n")
			return found && strings.Contains(strings.Join(lines[max(0, len(lines)-5):], "\n"), text)
		}
		// What is typed while OpenCode changes its view is lost.
		p.r.Eventually(text+" in the input box", func() bool {
			p.Press("C-u")
			p.Type(text)
			return poll(10*time.Second, inBox)
		})
		p.r.Eventually(text+" to be taken", func() bool {
			p.Press("Enter")
			return poll(10*time.Second, func() bool { return !inBox() })
		})
	},
	Allow:      func(p *Pane) { p.pressUntilGone("Enter", "Allow once") },
	NewSession: "/new", Exit: "/exit",
	Shell: openCodeShell, Guarded: openCodeShell,
	Write: func(path, content string) Reply { return Call("write", Input{"filePath": path, "content": content}) },
	Graph: func(tool string, input Input) Reply { return Call("cgc_"+tool, input) },
}
