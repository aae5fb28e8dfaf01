package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/cgc/keepertest"
	"agent-hud/cgc/tools"
	"agent-hud/internal/proc"
)

func TestMain(m *testing.M) { keepertest.Main(m) }

// agent writes the protocol by hand, so that the tests see what is on the wire.
type agent struct {
	t      *testing.T
	in     *os.File
	out    *bufio.Reader
	cancel context.CancelFunc
	wait   func() error
}

func start(t *testing.T, serve func(context.Context, io.ReadCloser, io.WriteCloser) error) agent {
	t.Helper()
	serverIn, in, _ := os.Pipe()
	out, serverOut, _ := os.Pipe()
	if err := out.SetReadDeadline(time.Now().Add(30 * time.Second)); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var result error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result = serve(ctx, serverIn, serverOut)
	}()
	wait := func() error {
		select {
		case <-done:
			return result
		case <-time.After(20 * time.Second):
			t.Fatal("the server did not stop")
			return nil
		}
	}
	t.Cleanup(func() { _, _, _ = in.Close(), wait(), out.Close() })
	return agent{t, in, bufio.NewReader(out), cancel, wait}
}

func startIn(t *testing.T, p keepertest.Project) agent {
	t.Helper()
	return start(t, func(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
		return Serve(ctx, in, out, tools.For(proc.ID{}, p.Root), false)
	})
}

func (a agent) send(members string) { _, _ = fmt.Fprintf(a.in, `{"jsonrpc":"2.0",%s}`+"\n", members) }

func (a agent) next() gjson.Result {
	a.t.Helper()
	line, err := a.out.ReadString('\n')
	if err != nil {
		a.t.Fatal(err)
	}
	return gjson.Parse(line)
}

// request returns the next message that is not a notification.
func (a agent) request(method, params string) gjson.Result {
	a.t.Helper()
	a.send(fmt.Sprintf(`"id":%d,"method":%q,"params":%s`, time.Now().UnixMicro(), method, params))
	for {
		if message := a.next(); message.Get("id").Exists() {
			return message
		}
	}
}

func (a agent) initialize(version, capabilities string) gjson.Result {
	a.t.Helper()
	reply := a.request("initialize", fmt.Sprintf(`{"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":"test","version":"1"}}`, version, capabilities))
	a.send(`"method":"notifications/initialized"`)
	return reply
}

func (a agent) toolNames() []string {
	a.t.Helper()
	var names []string
	for _, name := range a.request("tools/list", "{}").Get("result.tools.#.name").Array() {
		names = append(names, name.Str)
	}
	return names
}

func wantField(t *testing.T, message gjson.Result, path, want string) {
	t.Helper()
	if !strings.Contains(message.Get(path).String(), want) {
		t.Errorf("%s lacks %q in %s", path, want, message.Raw)
	}
}

const (
	latest    = "2025-11-25"
	canElicit = `{"elicitation":{}}`
	indexCall = `{"name":"add_code_to_graph"}`
)

func TestVersionIsNegotiated(t *testing.T) {
	for asked, want := range map[string]string{"2024-11-05": "2024-11-05", "2025-06-18": "2025-06-18", "2099-01-01": latest} {
		reply := start(t, ServeEmpty).initialize(asked, "{}")
		wantField(t, reply, "result.protocolVersion", want)
		wantField(t, reply, "result.capabilities.tools.listChanged", "true")
	}
}

func TestInitializeFollowsDiscover(t *testing.T) {
	const modern = `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"}}}`
	for _, params := range []string{modern, "{}"} {
		a := start(t, ServeEmpty)
		if reply := a.request("server/discover", params); !reply.Get("error").Exists() {
			t.Errorf("discover gave %s", reply.Raw)
		}
		wantField(t, a.initialize("2025-06-18", "{}"), "result.protocolVersion", "2025-06-18")
	}
}

func TestEmptyServerOffersNothing(t *testing.T) {
	a := start(t, ServeEmpty)
	a.initialize(latest, "{}")
	wantField(t, a.request("tools/list", "{}"), "result.tools", "[]")
	wantField(t, a.request("tools/call", indexCall), "error.message", "unknown tool")
}

func TestCalls(t *testing.T) {
	p := keepertest.NewProject(t)
	p.Index()
	p.Write("shop/a.py", "edited\n")
	a := startIn(t, p)
	a.initialize(latest, "{}")
	wantField(t, a.request("tools/list", "{}"), `result.tools.#(annotations.readOnlyHint==true)#.name`, `["find_code"]`)

	reply := a.request("tools/call", `{"name":"find_code","arguments":null}`)
	wantField(t, reply, "result.content.0.text", "a.py")
	wantField(t, reply, "result.content.1.text", "Note: this answer cites files that changed")

	reply = a.request("tools/call", `{"name":"switch_context"}`)
	wantField(t, reply, "result.isError", "true")
	wantField(t, reply, "result.content.0.text", "not offered")

	wantField(t, a.request("tools/call", `{"name":"find_code","arguments":[1]}`), "error.code", "-32602")
	wantField(t, a.request("tools/call", "null"), "error.message", "params")
	wantField(t, a.request("tools/call", indexCall), "result.content.0.text", "drift")
}

func TestConsentIsElicited(t *testing.T) {
	p := keepertest.NewProject(t)
	mute := startIn(t, p)
	mute.initialize(latest, "{}")
	wantField(t, mute.request("tools/call", indexCall), "result.content.0.text", "cannot be asked")

	a := startIn(t, p)
	a.initialize(latest, canElicit)
	for _, c := range []struct{ answer, want string }{
		{`"result":{"action":"decline"}`, "did not agree"},
		{`"result":{"action":"cancel"}`, "did not agree"},
		{`"error":{"code":-32603,"message":"no screen"}`, "did not agree"},
		{`"result":{"action":"accept","content":{}}`, "clean"},
	} {
		question := a.request("tools/call", indexCall)
		wantField(t, question, "method", "elicitation/create")
		wantField(t, question, "params.message", p.Root)
		a.send(`"id":` + question.Get("id").Raw + "," + c.answer)
		wantField(t, a.next(), "result.content.0.text", c.want)
	}
}

func TestServerStopsWhileAQuestionIsOpen(t *testing.T) {
	for name, stop := range map[string]func(agent){
		"end of input": func(a agent) { _ = a.in.Close() },
		"signal":       func(a agent) { a.cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			a := startIn(t, keepertest.NewProject(t))
			a.initialize(latest, canElicit)
			wantField(t, a.request("tools/call", indexCall), "method", "elicitation/create")
			stop(a)
			if err := a.wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestLateToolsAreAnnounced(t *testing.T) {
	p := keepertest.NewProject(t)
	p.Write("fail", "Could not set lock on file")
	a := startIn(t, p)
	a.initialize(latest, "{}")
	if names := a.toolNames(); slices.Contains(names, "find_code") || !slices.Contains(names, "cgc_doctor") {
		t.Fatalf("without cgc's server the tools are %v", names)
	}
	p.Must(os.Remove(p.Path("fail")))
	p.Index()
	wantField(t, a.next(), "method", "notifications/tools/list_changed")
	if names := a.toolNames(); !slices.Contains(names, "find_code") {
		t.Errorf("the tools are %v", names)
	}
}
