//go:build e2e

package rig

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses API, which Codex uses.
var responses = api{route: "POST /v1/responses", read: readResponses, write: streamResponse}

func readResponses(req *http.Request, body gjson.Result) (Request, []message) {
	var conversation []message
	for _, item := range body.Get("input").Array() {
		if item.Get("role").Str == "assistant" || strings.HasSuffix(item.Get("type").Str, "_call") {
			conversation = append(conversation, message{isReply: true})
		} else if task := item.Get(`content.#(type=="encrypted_content").encrypted_content`); task.Exists() {
			conversation = append(conversation, message{text: task.Str}) // a subagent's
		} else if item.Get("role").Str == "user" {
			for _, text := range userTexts(item) {
				conversation = append(conversation, message{text: text})
			}
		}
	}
	turn := gjson.Parse(req.Header.Get("X-Codex-Turn-Metadata"))
	q := Request{Kind: Turn, Session: turn.Get("session_id").Str}
	switch {
	case turn.Get("request_kind").Str == "compaction":
		q.Kind = Summary
	case body.Get("text.format").Exists():
		q.Kind = Title
	case req.Header.Get("X-Openai-Subagent") != "":
		q.Kind = Subagent
	}
	return q, conversation
}

func streamResponse(w http.ResponseWriter, _ Request, reply Reply, serial int) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Codex-Primary-Used-Percent", "41")
	w.Header().Set("X-Codex-Primary-Window-Minutes", "300")
	w.Header().Set("X-Codex-Primary-Reset-At", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
	send := func(event string, data object) {
		data["type"] = event
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, encode(data)) // An interrupted client hangs up.
	}

	item := object{"type": "message", "id": fmt.Sprintf("msg_%04d", serial), "role": "assistant", "content": []object{{"type": "output_text", "text": reply.text}}}
	callID := fmt.Sprintf("call_%04d", serial)
	if namespace, name, ok := strings.Cut(reply.tool, "."); ok {
		item = object{"type": "function_call", "call_id": callID, "namespace": namespace, "name": name, "arguments": encode(reply.input)}
	} else if reply.tool != "" {
		item = object{"type": "custom_tool_call", "call_id": callID, "name": reply.tool, "input": reply.input["script"]}
	}
	id, usage := cmp.Or(reply.id, fmt.Sprintf("resp_%04d", serial)), reply.usage
	input := usage.Input + usage.CacheRead + usage.CacheWrite
	send("response.created", object{"response": object{"id": id}})
	send("response.output_item.done", object{"item": item})
	send("response.completed", object{"response": object{"id": id, "usage": object{
		"input_tokens": input, "input_tokens_details": object{"cached_tokens": usage.CacheRead, "cache_write_tokens": usage.CacheWrite},
		"output_tokens": usage.Output, "output_tokens_details": object{"reasoning_tokens": usage.Output / 5},
		"total_tokens": input + usage.Output,
	}}})
}

// Codex drives the real Codex CLI.
var Codex = Driver{
	Name: "codex",
	Add:  addCodex,
	Consent: func(r *Rig) {
		r.t.Helper()
		p := r.Terminal()
		p.Run("codex; echo Exited: $?")
		p.TrustCodexHooks()
		enterInCodex(p, "/quit")
		p.Shows("Exited: 0")
	},
	Headless: func(prompt, resume string) []string {
		if resume != "" {
			return []string{"exec", "--ignore-rules", "resume", resume, prompt}
		}
		return []string{"exec", "--ignore-rules", prompt}
	},
	Start: func(p *Pane, line string) {
		p.r.t.Helper()
		p.Run("clear; " + line)
		p.Shows(codexReady)
	},
	Enter:      enterInCodex,
	Allow:      func(p *Pane) { p.pressUntilGone("y", "Would you like to run") },
	NewSession: "/clear",
	Exit:       "/quit",
	Shell:      func(command string) Reply { return CodexTool("exec_command", Input{"cmd": command, "login": false}) },
	Guarded:    func(command string) Reply { return CodexTool("exec_command", Input{"cmd": command, "login": false}) },
	Write: func(path, content string) Reply {
		added := "+" + strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
		return CodexTool("apply_patch", "*** Begin Patch\n*** Add File: "+path+"\n"+added+"\n*** End Patch\n")
	},
	Graph: func(tool string, input Input) Reply { return CodexTool("mcp__cgc__"+tool, input) },
}

// codexReady is in the footer once Codex takes input.
const codexReady = "default · "

// CodexTool calls a tool as Codex's models do: from a script.
func CodexTool(name string, input any) Reply {
	return Call("exec", Input{"script": "text(await tools." + name + "(" + encode(input) + "))"})
}

// addCodex turns off the sandbox, which cannot be nested in the rig's namespace. A rule makes `touch` ask instead.
// With plugins or analytics, each exit would wait seconds for the network.
func addCodex(r *Rig) {
	r.t.Helper()
	programs, _ := filepath.Glob(Source(".tools/codex/node_modules/@openai/codex-*/vendor/*/bin/codex"))
	r.Link("codex", append(programs, "codex")[0])
	r.Write(filepath.Join(r.Home, ".codex/rules/default.rules"), `prefix_rule(pattern=["touch"], decision="prompt")`+"\n")
	r.Write(filepath.Join(r.Home, ".codex/config.toml"), fmt.Sprintf(`model = "gpt-6.2-sol"
model_provider = "scripted"
sandbox_mode = "danger-full-access"
approval_policy = "on-request"
check_for_update_on_startup = false

[features]
daemon_auto_start = false
plugins = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.%q]
trust_level = "trusted"
`, r.Model.URL, r.Workspace))
}

// TrustCodexHooks answers the review with which Codex opens, and waits until it takes input.
func (p *Pane) TrustCodexHooks() {
	p.r.t.Helper()
	const review = "Hooks need review"
	p.Shows(review)
	p.pressUntil("2", "the choice to trust all", func() bool { return strings.Contains(p.Screen(), "› 2.") })
	p.pressUntilGone("Enter", review)
	p.Shows(codexReady)
}

func enterInCodex(p *Pane, text string) {
	p.r.t.Helper()
	// The input box is the last line with this mark.
	inBox := func() bool {
		screen := p.Screen()
		return strings.HasPrefix(screen[max(0, strings.LastIndex(screen, "›")):], "› "+text)
	}
	p.Type(text)
	p.r.Eventually(text+" in the input box", inBox)
	p.pressUntil("Enter", text+" to be taken", func() bool { return !inBox() })
}
