package opencode

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/host/hosttest"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

func isolate(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{
		"HOME": t.TempDir(), "AGENT_HUD_HOME": t.TempDir(), configHomeEnv: "", dataHomeEnv: "", "XDG_STATE_HOME": "",
		"npm_config_fetch_retries": "", "NPM_CONFIG_FETCH_RETRIES": "",
	} {
		t.Setenv(name, value)
	}
	clearEnv(t, "")
}

func TestHowTurnsStand(t *testing.T) {
	const (
		idle    = `"type":"session.status","status":"idle"`
		retries = `"type":"session.status","status":"retry","message":"quota gone"`
		asks    = `"type":"permission.asked","request":"per_1","permission":"bash","patterns":"rm x"`
		answers = `"type":"answered","request":"per_1"`
	)
	fails := func(name, data string) string {
		return `"type":"session.error","error":{"name":"` + name + `","data":{` + data + `}}`
	}
	finishes := func(how string) string { return `"type":"message.updated","message":{"finish":"` + how + `"}` }
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"an API error":            {[]string{fails("APIError", `"message":"Slow down","statusCode":429`), idle}, "idle failed 429 Slow down"},
		"a retry":                 {[]string{retries}, "active retrying: quota gone"},
		"the next attempt":        {[]string{retries, `"type":"session.status","status":"busy"`}, "active"},
		"the turn after a retry":  {[]string{retries, idle, `"type":"session.status","status":"busy"`}, "active"},
		"a retry that succeeds":   {[]string{retries, finishes("stop"), idle}, "idle done"},
		"a stop between retries":  {[]string{finishes("stop"), retries, finishes(""), idle}, "idle interrupted interrupted"},
		"a stop before a request": {[]string{idle}, "idle interrupted interrupted"},
		"the person's command":    {[]string{idle, `"type":"session.status","status":"busy"`, finishes(""), idle}, "idle done"},
		"an interrupt":            {[]string{fails("MessageAbortedError", ""), idle, idle}, "idle interrupted interrupted"},
		"an error that it mended": {[]string{fails("ContextOverflowError", ""), finishes("stop"), idle}, "idle done"},
		"a permission prompt":     {[]string{asks}, "waiting allow bash: rm x"},
		"a subagent's":            {[]string{`"type":"session","session":"child","parent":"s"`, asks + `,"session":"child"`}, "waiting allow bash: rm x"},
		"one of two answered":     {[]string{asks, `"type":"question.asked","request":"que_1","question":"Which?"`, answers}, "waiting Which?"},
		"an answer":               {[]string{asks, answers}, "active"},
		"a refusal":               {[]string{asks, answers, finishes("tool-calls"), idle}, "idle interrupted interrupted"},
		"another while it works":  {[]string{`"type":"prompt","session":"other"`, asks}, "waiting allow bash: rm x"},
		"another session":         {[]string{finishes("stop"), idle, `"type":"prompt","session":"other"`}, "ended done"},
	} {
		t.Run(name, func(t *testing.T) {
			isolate(t)
			var input strings.Builder
			for i, line := range append([]string{`"type":"prompt","parts":[{"type":"text","text":"go"}]`}, c.lines...) {
				fmt.Fprintf(&input, `{"session":"s","at":%d,%s}`+"\n", 1000*(i+1), line)
			}
			var state session.State
			must(t, Host{}.DecodeHook(strings.NewReader(input.String()), io.Discard, time.Now, func(m host.Message) {
				for _, e := range m.Events {
					if e.Session == "s" {
						state.Apply(e)
					}
				}
			}))
			sum := state.Summary()
			hosttest.Equal(t, "the turn", strings.Join(strings.Fields(fmt.Sprintln(sum.Phase, sum.Outcome, sum.Reason)), " "), c.want)
		})
	}
}

func TestAPromptSentDuringAReplyJoinsTheTurn(t *testing.T) {
	isolate(t)
	const lines = `{"session":"s","at":1000,"type":"prompt","message":{"id":"a"},"parts":[{"type":"text","text":"think"}]}
{"session":"s","at":5000,"type":"prompt","message":{"id":"c"},"parts":[{"type":"text","text":"and then"}]}
{"session":"s","at":8000,"type":"message.updated","message":{"finish":"stop"}}
{"session":"s","at":9000,"type":"session.status","status":"idle"}
`
	var state session.State
	must(t, Host{}.DecodeHook(strings.NewReader(lines), io.Discard, time.Now, func(m host.Message) {
		for _, e := range m.Events {
			state.Apply(e)
		}
	}))
	path := filepath.Join(t.TempDir(), "opencode.db")
	must(t, createStore(t, path).Exec(`INSERT INTO session VALUES('s',NULL,'/','',1,1);
		INSERT INTO message VALUES('a','s',1000,1,'{"role":"user"}'), ('b','s',1100,1,'{"role":"assistant","time":{"completed":7000}}'),
			('c','s',5000,1,'{"role":"user"}'), ('d','s',7100,1,'{"role":"assistant","time":{"completed":8000}}');
		INSERT INTO part(id, message_id, data) VALUES('1','a','{"type":"text","text":"think"}'), ('2','c','{"type":"text","text":"and then"}')`))
	_, err := Host{}.NewSource(registry.Record{ID: "s", Transcript: path}, price.Load()).Read(state.Apply)
	must(t, err)
	sum := state.Summary()
	hosttest.Equal(t, "prompts, turns and the first outcome", []any{sum.Prompts, len(sum.Turns), sum.Turns[0].Outcome}, []any{2, 1, session.Done})
}

func TestStoreIsFollowedWhileOpenCodeWrites(t *testing.T) {
	isolate(t)
	t.Setenv(dataHomeEnv, filepath.Join(t.TempDir(), "a b?c#%41"))
	account := Host{}.Accounts(environment())[0]
	db := createStore(t, account[storeEnv])
	reply := func(id, thread string, at int) string {
		return fmt.Sprintf(`INSERT INTO message VALUES('%s','%s',%d,%[3]d,'{"role":"assistant","tokens":{"input":1},"time":{"created":%[3]d,"completed":%[3]d}}');`, id, thread, at)
	}
	only := func() host.PastSession {
		sessions, err := Host{}.PastSessions(account)
		if err != nil || len(sessions) != 1 {
			t.Fatalf("the sessions are %v, %v", sessions, err)
		}
		return sessions[0]
	}
	must(t, db.Exec(`INSERT INTO session VALUES('s',NULL,'/','',1,1), ('child','s','/','',2,2), ('grandchild','child','/','',3,3);`+reply("a", "s", 5)))
	before := only()
	source := Host{}.NewHistorySource(before.Record, price.Load())
	read := func() (requests int, err error) {
		_, err = source.Read(func(e session.Event) {
			if e.Kind == session.Replied {
				requests++
				must(t, db.Exec(`UPDATE session SET directory = '/'`)) // A reader does not hold up a writer.
			}
		})
		return requests, err
	}
	wantRequests := func(want int) {
		t.Helper()
		got, err := read()
		must(t, err)
		hosttest.Equal(t, "the new requests", got, want)
	}
	wantRequests(1)

	must(t, db.Exec("BEGIN IMMEDIATE;"+reply("b", "grandchild", 6)))
	wantRequests(0)
	must(t, db.Exec("COMMIT"))
	wantRequests(1)
	if only().Stamp == before.Stamp {
		t.Error("a subagent's request did not change the stamp")
	}

	must(t, db.Exec(`INSERT INTO message VALUES('killed','s',7,7,'{"role":"assistant","time":{"created":7}}');`+reply("c", "s", 8)))
	wantRequests(1)
	must(t, db.Exec(`DELETE FROM message WHERE id = 'c'`))
	if _, err := read(); !errors.Is(err, fifo.ErrRewritten) {
		t.Errorf("after an undo, Read gives %v", err)
	}
}

func addLibrary(t *testing.T, dir string) {
	hosttest.Append(t, filepath.Join(dir, "node_modules/.package-lock.json"), "{}")
	hosttest.Append(t, filepath.Join(dir, "package-lock.json"), `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"1"}}}}`)
}

func TestNpmrcLastsOnlyWhileNeeded(t *testing.T) {
	isolate(t)
	take := func(steps []host.Step, err error) {
		must(t, err)
		must(t, steps[0].Do(t.Context()))
	}
	take(Host{}.Install(config.Config{}, false))
	hosttest.Equal(t, "ours, without the library", hasOurNpmrc(), true)
	hosttest.Append(t, npmrcPath(), "registry=theirs\n")
	take(Host{}.Uninstall())
	take(Host{}.Install(config.Config{}, false))
	edited, _ := os.ReadFile(npmrcPath())
	hosttest.Equal(t, "one that the user edited", string(edited), npmrc+"registry=theirs\n")

	must(t, os.Remove(npmrcPath()))
	must(t, Host{}.Upgrade())
	addLibrary(t, configDir(environment()))
	must(t, Host{}.Upgrade())
	hosttest.Equal(t, "any, with the library", host.EntryExists(npmrcPath()), false)

	hosttest.Append(t, ".opencode/.gitignore", "node_modules")
	hosttest.Equal(t, "problems where npm has failed", len(Host{}.Check().Problems), 1)
	addLibrary(t, ".opencode")
	hosttest.Equal(t, "problems where it has not", len(Host{}.Check().Problems), 0)
}

func TestOnlyADeadProcessLosesItsLock(t *testing.T) {
	const noProcess = 1 << 30
	here, _ := os.Hostname()
	for _, c := range []struct {
		pid     int
		machine string
		stays   bool
	}{{noProcess, here, false}, {os.Getpid(), here, true}, {noProcess, here + "2", true}} {
		isolate(t)
		lock := npmLock(configDir(environment()))
		hosttest.Append(t, filepath.Join(lock, "meta.json"), fmt.Sprintf(`{"pid":%d,"hostname":%q}`, c.pid, c.machine))
		releaseDeadLocks()
		hosttest.Equal(t, fmt.Sprint("the lock of ", c), host.EntryExists(lock), c.stays)
	}
}

func TestLaunchKeepsTheUsersVariables(t *testing.T) {
	isolate(t)
	launch := func() map[string]string {
		launch, err := Host{}.Launch(nil, config.Config{})
		must(t, err)
		return launch.Env
	}
	t.Setenv(inlineConfigEnv, `{"plugin": [["theirs", {}],], /* why */ "model": "a//b"}`)
	inline := launch()[inlineConfigEnv]
	hosttest.Equal(t, "the settings", gjson.Get(inline, "[model,plugin.0,plugin.#]").Raw, `["a//b",["theirs",{}],2]`)
	t.Setenv(inlineConfigEnv, inline)
	hosttest.Equal(t, "the settings of a nested start", launch()[inlineConfigEnv], inline)

	hosttest.Equal(t, "retries without the library", launch()["npm_config_fetch_retries"], "0")
	addLibrary(t, configDir(environment()))
	hosttest.Equal(t, "variables with the library", len(launch()), 1)
	must(t, os.Mkdir(".opencode", 0o700))
	hosttest.Equal(t, "retries if the project lacks it", launch()["npm_config_fetch_retries"], "0")
	t.Setenv("NPM_CONFIG_FETCH_RETRIES", "5")
	hosttest.Equal(t, "retries beside the user's", launch()["npm_config_fetch_retries"], "")
}

func TestServersAndTheirTools(t *testing.T) {
	isolate(t)
	rec := registry.Record{Root: t.TempDir(), Env: environment()}
	rec.Dir = filepath.Join(rec.Root, "sub")
	hosttest.Append(t, filepath.Join(configDir(rec.Env), "opencode.jsonc"), "\uFEFF"+`{// "mcp": {}`+"\r\n"+
		`"mcp": {"my_graph": {"command": ["cgc", "mcp", "start"]}, "off": {"url": "http://localhost"},}}`)
	hosttest.Append(t, filepath.Join(rec.Root, "opencode.json"), `{"mcp": {"off": {"enabled": false}}}`)
	if servers := (Host{}).MCPServers(rec); len(servers) != 1 || !servers[0].IsUsersGraph() {
		t.Errorf("the servers are %+v", servers)
	}
	r := newReader(rec, nil)
	hosttest.Equal(t, "a server's tool", r.toolName("my_graph_find_code"), "mcp__my_graph__find_code")
	hosttest.Equal(t, "OpenCode's own", r.toolName("apply_patch"), "apply_patch")
}
