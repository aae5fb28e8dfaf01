//go:build e2e

package rig

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// PiVersions are those that are tested, the newest first.
var PiVersions = []string{"1.11.0", "0.85.1"}

var piDriver = Driver{
	Name: "pi",
	Add:  func(r *Rig) { r.AddPi(PiVersions[0]) },
	Headless: func(prompt, resume string) []string {
		if resume != "" {
			return []string{"--session", resume, "-p", prompt}
		}
		return []string{"-p", prompt}
	},
	Start:      func(p *Pane, line string) { p.Pi(line) },
	Enter:      func(p *Pane, text string) { Pi{p}.Enter(text) },
	NewSession: "/new",
	Exit:       "/quit",
	Shell:      PiShell,
	Write:      func(path, content string) Reply { return Call("write", Input{"path": path, "content": content}) },
	Graph:      func(tool string, input Input) Reply { return Call("mcp__cgc__"+tool, input) },
}

// AddPi installs one version of pi, and points it at the scripted model.
func (r *Rig) AddPi(version string) {
	r.t.Helper()
	r.Link("node", Source(".tools/node/bin/node"))
	r.Link("pi", Source(".tools/pi-"+version+"/node_modules/.bin/pi"))
	r.Setenv("PI_OFFLINE", "1")
	r.Write(r.PiFile("models.json"), encode(object{"providers": object{"mock": object{
		"baseUrl": r.Model.URL, "api": "anthropic-messages", "apiKey": "dummy",
		"models": []object{{
			"id": "mock-1", "contextWindow": 200_000, "maxTokens": 8192,
			"cost": object{"input": 3, "output": 15, "cacheRead": 0.3, "cacheWrite": 3.75},
		}},
	}}}))
	r.Write(r.PiFile("settings.json"), encode(object{
		"defaultProvider": "mock", "defaultModel": "mock-1", "compaction": object{"keepRecentTokens": 1},
	}))
}

// PiFile is a path in pi's own directory.
func (r *Rig) PiFile(name string) string { return filepath.Join(r.Home, ".pi/agent", name) }

// PiShell is a call of pi's shell tool.
func PiShell(command string) Reply { return Call("bash", Input{"command": command}) }

// Pi is the real pi in a terminal.
type Pi struct{ *Pane }

// Pi enters a command line that starts pi, and waits until that takes input.
func (p *Pane) Pi(line string) Pi {
	p.r.t.Helper()
	p.Run("clear; " + line)
	p.Shows("mock-1")
	return Pi{p}
}

// PID is pi's process.
func (p Pi) PID() int {
	p.r.t.Helper()
	var pid int
	_, err := fmt.Sscan(p.r.Read(fmt.Sprintf("/proc/%[1]d/task/%[1]d/children", p.Pane.PID())), &pid)
	p.r.must(err)
	return pid
}

// Enter submits a prompt or a slash command.
func (p Pi) Enter(text string) {
	p.r.t.Helper()
	inBox := func() bool { return strings.Contains(strings.ReplaceAll(p.Screen(), "─\n ", "─\n"), "─\n"+text) }
	p.Type(text)
	p.r.Eventually(text+" in the input box", inBox)
	// pi takes no prompt until it has started, and an Enter may only accept a completion.
	p.r.Eventually(text+" to be taken", func() bool {
		p.Press("Enter")
		return poll(time.Second, func() bool { return !inBox() })
	})
}

// Ask plays a whole turn, as Claude.Ask does.
func (p Pi) Ask(prompt string, calls ...Reply) {
	p.r.t.Helper()
	p.r.Model.On(prompt, append(calls, Say("Done: "+prompt))...)
	p.Enter(prompt)
	p.Shows("Done: " + prompt)
}

// RPC is the real pi, driven over its JSON protocol. Every confirmation is answered with yes.
type RPC struct {
	Cmd *exec.Cmd

	r      *Rig
	input  io.WriteCloser
	serial int

	mu       sync.Mutex
	received *sync.Cond
	lines    []gjson.Result
	ended    bool
}

// PiRPC runs a command that starts pi, and waits until that answers.
func (r *Rig) PiRPC(name string, args ...string) *RPC {
	r.t.Helper()
	p := &RPC{Cmd: r.Command(name, append(args, "--mode", "rpc")...), r: r}
	p.received = sync.NewCond(&p.mu)
	output, err := p.Cmd.StdoutPipe()
	r.must(err)
	p.Cmd.Stderr = p.Cmd.Stdout
	p.input, err = p.Cmd.StdinPipe()
	r.must(err)
	r.must(p.Cmd.Start())
	go p.listen(output)
	p.Do("get_state", nil)
	return p
}

func (p *RPC) listen(output io.Reader) {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, 64<<20)
	for more := true; more; p.received.Broadcast() {
		more = lines.Scan()
		line := gjson.Parse(lines.Text())
		if !strings.HasPrefix(lines.Text(), "{") {
			line = gjson.Parse(encode(object{"type": "printed", "text": lines.Text()}))
		} else if line.Get("method").Str == "confirm" {
			_, _ = fmt.Fprintln(p.input, encode(object{"type": "extension_ui_response", "id": line.Get("id").Str, "confirmed": true}))
		}
		p.mu.Lock()
		p.lines, p.ended = append(p.lines, line), !more
		p.mu.Unlock()
	}
}

// Await returns the first line, of those from the given one on, whose field has this value.
func (p *RPC) Await(from int, field, value string) gjson.Result {
	p.r.t.Helper()
	deadline := time.Now().Add(capTimeout(p.r.Timeout))
	defer time.AfterFunc(time.Until(deadline), p.received.Broadcast).Stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; ; from++ {
		for from >= len(p.lines) {
			if p.ended || !time.Now().Before(deadline) {
				p.r.t.Fatalf("pi never sent %s %q; it ended with %.3000s", field, value, fmt.Sprint(p.lines[max(0, from-4):]))
			}
			p.received.Wait()
		}
		if strings.Contains(p.lines[from].Get(field).Str, value) {
			return p.lines[from]
		}
	}
}

// Lines returns all that pi has sent.
func (p *RPC) Lines() []gjson.Result {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.lines)
}

// Do sends a command that has to succeed, and returns its data.
func (p *RPC) Do(command string, fields Input) gjson.Result {
	p.r.t.Helper()
	p.serial++
	from, request := len(p.Lines()), object{"type": command, "id": fmt.Sprintf("<%d>", p.serial)}
	maps.Copy(request, fields)
	_, err := fmt.Fprintln(p.input, encode(request))
	p.r.must(err)
	response := p.Await(from, "id", request["id"].(string))
	if !response.Get("success").Bool() {
		p.r.t.Fatalf("%s failed: %s", command, response)
	}
	return response.Get("data")
}

// Ask plays a whole turn.
func (p *RPC) Ask(prompt string, calls ...Reply) {
	p.r.t.Helper()
	p.r.Model.On(prompt, append(calls, Say("Done: "+prompt))...)
	from := len(p.Lines())
	p.Do("prompt", Input{"message": prompt})
	p.Await(from, "type", "agent_settled")
}

// Quit closes pi's input, and waits for it to exit with success.
func (p *RPC) Quit() {
	p.r.t.Helper()
	p.r.must(p.input.Close())
	p.r.must(p.Cmd.Wait())
}
