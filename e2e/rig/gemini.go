//go:build e2e

package rig

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// google is the Gemini API.
var google = api{route: "POST /v1beta/models/{call}", read: readContents, write: writeCandidate}

const geminiModel = "gemini-3.8-flash"

func readContents(req *http.Request, body gjson.Result) (Request, []message) {
	var conversation []message
	for _, content := range body.Get("contents").Array() {
		if content.Get("role").Str == "model" {
			conversation = append(conversation, message{isReply: true})
			continue
		}
		for _, text := range content.Get("parts.#.text").Array() {
			// A hook's text may be joined to the prompt, and a subagent's task follows its context.
			prompt, _, _ := strings.Cut(text.Str, "<hook_context>")
			prompt = strings.TrimSpace(prompt)
			conversation = append(conversation, message{text: prompt[strings.LastIndex(prompt, "\n")+1:]})
		}
	}
	switch isStream := strings.HasSuffix(req.PathValue("call"), ":streamGenerateContent"); {
	case !isStream && count(body.Get("systemInstruction"), "<state_snapshot>") > 0:
		return Request{Kind: Summary}, conversation
	case !isStream:
		return Request{Kind: Title}, conversation
	case body.Get(`tools.0.functionDeclarations.#(name=="complete_task")`).Exists():
		return Request{Kind: Subagent}, conversation
	}
	return Request{Kind: Turn}, conversation
}

// writeCandidate reports a fifth of the output as reasoning. This API has no writes to a cache.
func writeCandidate(w http.ResponseWriter, q Request, reply Reply, _ int) {
	part := object{"text": reply.text}
	if reply.tool != "" {
		part = object{"functionCall": object{"name": reply.tool, "args": reply.input}}
	} else if q.Kind == Summary {
		part = object{"text": "<state_snapshot>" + reply.text + "</state_snapshot>"}
	}
	u := reply.usage
	answer := encode(object{
		"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": u.Input + u.CacheRead, "cachedContentTokenCount": u.CacheRead,
			"candidatesTokenCount": u.Output - u.Output/5, "thoughtsTokenCount": u.Output / 5, "totalTokenCount": u.Input + u.CacheRead + u.Output,
		},
	})
	if q.Kind == Summary || q.Kind == Title {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, answer)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\n", answer) // An interrupted client hangs up.
}

// Gemini drives Gemini CLI.
var Gemini = Driver{
	Name: "gemini",
	Add:  addGemini,
	Headless: func(prompt, resume string) []string {
		if resume != "" {
			return []string{"--yolo", "--resume", resume, "-p", prompt}
		}
		return []string{"--yolo", "-p", prompt}
	},
	Start: func(p *Pane, line string) {
		p.r.t.Helper()
		p.Run("clear; " + line)
		if strings.Contains(line, "--resume") {
			p.Shows("✦") // An earlier reply. A prompt that comes before it is left out of the conversation.
		}
		p.Shows("Type your message")
	},
	Enter:      enterInGemini,
	Allow:      func(p *Pane) { p.pressUntilGone("Enter", "Allow once") },
	NewSession: "/clear",
	Exit:       "/quit",
	Shell:      geminiShell,
	Guarded:    geminiShell,
	Write: func(path, content string) Reply {
		return Call("write_file", Input{"file_path": path, "content": content})
	},
	Graph: func(tool string, input Input) Reply { return Call("mcp_cgc_"+tool, input) },
}

func geminiShell(command string) Reply { return Call("run_shell_command", Input{"command": command}) }

func addGemini(r *Rig) {
	r.t.Helper()
	r.Script("gemini", fmt.Sprintf(`exec %s %s "$@"`, Source(".tools/node/bin/node"), Source(".tools/gemini/node_modules/.bin/gemini")))
	r.Setenv("GOOGLE_GEMINI_BASE_URL", r.Model.URL)
	r.Setenv("GEMINI_API_KEY", "dummy")
	r.Write(filepath.Join(r.Home, ".gemini/trustedFolders.json"), encode(object{r.Workspace: "TRUST_FOLDER"}))
	r.Write(filepath.Join(r.Home, ".gemini/settings.json"), encode(object{
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"model":    object{"name": geminiModel}, // A named model needs no request to choose one.
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":  object{"usageStatisticsEnabled": false},
	}))
	r.Write(filepath.Join(r.Home, ".gemini/policies/tests.toml"), `[[rule]]
toolName = ["write_file", "mcp_cgc_analyze_code_relationships"]
decision = "allow"
priority = 100

[[rule]]
toolName = "run_shell_command"
commandPrefix = "ls"
decision = "allow"
priority = 100
`)
}

func enterInGemini(p *Pane, text string) {
	p.r.t.Helper()
	// The input box is below the conversation, in which a prompt looks the same.
	inBox := func() bool {
		screen := p.Screen()
		return strings.Contains(screen, "> "+text) && !strings.Contains(screen, "Type your message")
	}
	p.Shows("Type your message")
	p.Type(text)
	p.r.Eventually(text+" in the input box", inBox)
	// An Enter may only accept a completion.
	p.pressUntil("Enter", text+" to be taken", func() bool {
		screen := p.Screen()
		return !inBox() || strings.Contains(screen, "Allow once") || text == "/quit" && strings.Contains(screen, "Goodbye")
	})
}
