//go:build e2e

package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const dummyKey = "sk-ant-scripted-model-0123456789"

// PermissionDialog is on screen while Claude Code asks to run a command.
const PermissionDialog = "Do you want to proceed?"

var claudeDriver = Driver{
	Name: "claude",
	Add:  func(*Rig) {}, // Every rig has it.
	Headless: func(prompt, resume string) []string {
		args := []string{"-p", prompt, "--allowedTools", "Bash"}
		if resume != "" {
			args = append(args, "--resume", resume)
		}
		return args
	},
	Start:      func(p *Pane, line string) { p.Claude(line + " --allowedTools " + claudeGraphServer) },
	Enter:      func(p *Pane, text string) { (&Claude{Pane: p}).Enter(text) },
	Allow:      func(p *Pane) { (&Claude{Pane: p}).Answer("1") },
	NewSession: "/clear",
	Exit:       "/exit",
	Shell:      Bash,
	// A bare `touch` counts as an edit, and those are accepted.
	Guarded: func(command string) Reply { return Bash("sh -c '" + command + "'") },
	Write:   func(path, content string) Reply { return Call("Write", Input{"file_path": path, "content": content}) },
	Graph:   func(tool string, input Input) Reply { return Call(claudeGraphServer+"__"+tool, input) },
}

const claudeGraphServer = "mcp__plugin_agent-hud_cgc"

// Claude is the real Claude Code in a terminal.
type Claude struct {
	*Pane
	PID int
}

// setUpClaude answers the first-run dialogs in advance and points Claude Code at the scripted model.
func (r *Rig) setUpClaude() {
	r.t.Helper()
	r.Link("claude", Source(".tools/bin/claude"))
	r.Setenv("ANTHROPIC_BASE_URL", r.Model.URL)
	r.Setenv("ANTHROPIC_API_KEY", dummyKey)
	r.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	r.Setenv("DISABLE_AUTOUPDATER", "1")
	r.Write(filepath.Join(r.Home, ".claude.json"), encode(object{
		"hasCompletedOnboarding": true,
		"theme":                  "dark",
		"customApiKeyResponses":  object{"approved": []string{dummyKey[len(dummyKey)-20:]}},
		"projects":               object{r.Workspace: object{"hasTrustDialogAccepted": true}},
	}))
}

// Claude opens a terminal and enters `agent-hud run claude` with the given flags.
func (r *Rig) Claude(flags ...string) *Claude {
	r.t.Helper()
	return r.Terminal().Claude("agent-hud run claude " + strings.Join(flags, " "))
}

// Claude enters a command line that starts Claude Code, and waits until that takes input.
// Edits are accepted; a Bash command that is not read-only asks, unless --allowedTools covers it.
func (p *Pane) Claude(line string) *Claude {
	p.r.t.Helper()
	c := &Claude{Pane: p}
	p.Run("clear; " + line + " --permission-mode acceptEdits")
	p.r.Eventually("Claude Code to start in pane "+p.ID, func() bool {
		for _, proc := range p.r.Processes() {
			if strings.HasSuffix(p.r.claudeRecord(proc.PID).Get("tmux").Str, p.ID) {
				c.PID = proc.PID
			}
		}
		return c.PID != 0
	})
	p.Shows("accept edits on")
	return c
}

// claudeRecord returns what a running Claude Code publishes about itself.
func (r *Rig) claudeRecord(pid int) gjson.Result {
	paths, _ := filepath.Glob(filepath.Join(r.Home, fmt.Sprintf(".claude*/sessions/%d.json", pid)))
	if len(paths) == 0 {
		return gjson.Result{}
	}
	content, _ := os.ReadFile(paths[0])
	return gjson.ParseBytes(content)
}

// SecondAccount sets up another Claude Code account and returns its CLAUDE_CONFIG_DIR.
func (r *Rig) SecondAccount() string {
	r.t.Helper()
	dir := filepath.Join(r.Home, ".claude-work")
	r.Write(filepath.Join(dir, ".claude.json"), r.Read(filepath.Join(r.Home, ".claude.json")))
	return dir
}

// SessionID returns the current session according to Claude Code.
func (c *Claude) SessionID() string {
	c.r.t.Helper()
	var id string
	c.r.Eventually("Claude Code to name its session", func() bool {
		id = c.r.claudeRecord(c.PID).Get("sessionId").Str
		return id != ""
	})
	return id
}

// Enter submits a prompt or a slash command.
func (c *Claude) Enter(text string) {
	c.r.t.Helper()
	// An Enter that arrives together with the text counts as part of a paste.
	c.Type(text)
	c.awaitInput(text, true)
	c.Press("Enter")
	c.awaitInput(text, false)
}

// CancelPrompt presses Esc on a prompt that has no reply yet, which returns it to the input box, and clears the box.
func (c *Claude) CancelPrompt(prompt string) {
	c.r.t.Helper()
	c.Press("Escape")
	c.awaitInput(prompt, true)
	c.Press("C-u")
	c.awaitInput(prompt, false)
}

func (c *Claude) awaitInput(text string, present bool) {
	c.r.t.Helper()
	inBox := regexp.MustCompile(`─\n❯.` + regexp.QuoteMeta(text))
	c.r.Eventually(fmt.Sprintf("%q in the input box: %t", text, present), func() bool {
		return inBox.MatchString(c.Screen()) == present
	})
}

// Begin submits a prompt that the model will answer with the given replies.
func (c *Claude) Begin(prompt string, replies ...Reply) {
	c.r.t.Helper()
	c.r.Model.On(prompt, replies...)
	c.Enter(prompt)
}

// Ask plays a whole turn: the prompt, the given tool calls and a closing text. Use each prompt once in a test.
func (c *Claude) Ask(prompt string, calls ...Reply) {
	c.r.t.Helper()
	closing := "Done: " + prompt
	c.Begin(prompt, append(calls, Say(closing))...)
	c.Shows(closing)
}

// Answer presses a key in the permission dialog, again if need be: a dialog that has just opened ignores keys.
func (c *Claude) Answer(key string) {
	c.r.t.Helper()
	c.Shows(PermissionDialog)
	c.r.Eventually("the dialog to take "+key, func() bool {
		c.Press(key)
		return poll(2*time.Second, func() bool { return !strings.Contains(c.Screen(), PermissionDialog) })
	})
}

// AcceptElicitation accepts the question that an MCP server has put to the user.
func (c *Claude) AcceptElicitation() {
	c.r.t.Helper()
	c.Shows("Accept")
	c.r.Eventually("the cursor on Accept", func() bool {
		c.Press("Left")
		return poll(2*time.Second, func() bool { return strings.Contains(c.Screen(), "❯ Accept") })
	})
	c.r.Eventually("the question to close", func() bool {
		c.Press("Enter")
		return poll(time.Second, func() bool { return !strings.Contains(c.Screen(), "❯ Accept") })
	})
}

// Compact enters /compact and waits for it to finish.
func (c *Claude) Compact() {
	c.r.t.Helper()
	c.Enter("/compact")
	c.Shows("Compacted")
}

// HookEnv returns the variables that Claude Code adds for its hooks.
func (c *Claude) HookEnv() []string {
	c.r.t.Helper()
	return []string{
		fmt.Sprint("CLAUDE_PID=", c.PID),
		"CLAUDE_PROJECT_DIR=" + c.r.Workspace,
		"CLAUDE_CODE_ENTRYPOINT=cli",
		"CLAUDE_CODE_SESSION_ATTENDED=1",
		c.Format("TMUX=#{socket_path},#{pid},0"),
		"TMUX_PANE=" + c.ID,
	}
}

// Exit enters /exit and waits for the process to end.
func (c *Claude) Exit() {
	c.r.t.Helper()
	c.Enter("/exit")
	c.r.Eventually("Claude Code to exit", func() bool { return !c.r.Alive(c.PID) })
}

// Bash is a call of Claude Code's shell tool.
func Bash(command string) Reply { return Call("Bash", Input{"command": command}) }

// Delegate is a call that starts a subagent, whose own replies are scripted with Model.On(prompt, …).
func Delegate(prompt string) Reply {
	return Call("Agent", Input{"description": prompt, "prompt": prompt, "subagent_type": "general-purpose"})
}
