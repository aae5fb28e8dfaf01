//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// endless would take hours on any backend, in little memory.
const endless = "UNWIND range(1, 3000) AS a UNWIND range(1, 3000) AS b UNWIND range(1, 3000) AS c " +
	"WITH a, b, c WHERE (a * b + c) % 7 = 9 RETURN count(*)"

// rawClient speaks to `agent-hud mcp` line by line, and so sees replies that the SDK would drop.
type rawClient struct {
	t   *testing.T
	in  *json.Encoder
	out *bufio.Scanner
}

func connectRaw(t *testing.T, r *rig.Rig) rawClient {
	cmd := r.Command("agent-hud", "mcp")
	in, _ := cmd.StdinPipe() // These fail only after Start.
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c := rawClient{t, json.NewEncoder(in), bufio.NewScanner(out)}
	c.send(rig.Input{"id": "hello", "method": "initialize", "params": rig.Input{"protocolVersion": "2025-06-18", "capabilities": rig.Input{}}})
	c.reply("hello")
	c.send(rig.Input{"method": "notifications/initialized"})
	return c
}

func (c rawClient) send(message rig.Input) {
	c.t.Helper()
	message["jsonrpc"] = "2.0"
	if err := c.in.Encode(message); err != nil {
		c.t.Fatal(err)
	}
}

func (c rawClient) cypher(id, query string) {
	c.t.Helper()
	call := rig.Input{"name": "execute_cypher_query", "arguments": rig.Input{"cypher_query": query}}
	c.send(rig.Input{"id": id, "method": "tools/call", "params": call})
}

// reply reads the next reply, which must be to this request.
func (c rawClient) reply(id string) string {
	c.t.Helper()
	for c.out.Scan() {
		if got := gjson.Get(c.out.Text(), "id"); got.Str == id {
			return c.out.Text()
		} else if got.Exists() {
			break
		}
	}
	c.t.Fatalf("want a reply to %s, got %q", id, c.out.Text())
	return ""
}

// graphCPU is the time that the running processes have used.
func graphCPU(r *rig.Rig) (used time.Duration) {
	for _, p := range r.Processes() {
		used += r.CPUTime(p.PID)
	}
	return used
}

// awaitIdle waits until the machine uses next to no CPU, which it does while a query runs.
func awaitIdle(r *rig.Rig) {
	r.Eventually("the query to stop", func() bool {
		before := graphCPU(r)
		time.Sleep(500 * time.Millisecond) // The span of the measurement.
		return graphCPU(r)-before <= 20*time.Millisecond
	})
}

func TestASlowQueryHoldsUpNobodyAndCanBeCancelled(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *rig.Rig) {
		const functions = "MATCH (f:Function) RETURN f.name"
		r.Setenv("CGC_TIMEOUT_MS", "600000") // So that only the cancellation can end it.
		c := connectRaw(t, r)
		r.Run("agent-hud", "cgc", "index")
		c.cypher("slow", endless)
		c.cypher("quick", functions)
		wantText(t, c.reply("quick"), "checkout")

		r.Run("sh", "-c", addRefund)
		wantText(t, r.Run("agent-hud", "cgc", "sync"), "clean")
		c.cypher("fresh", functions)
		wantText(t, c.reply("fresh"), "refund")

		c.send(rig.Input{"method": "notifications/cancelled", "params": rig.Input{"requestId": "slow"}})
		awaitIdle(r)
		c.cypher("after", functions)
		wantText(t, c.reply("after"), "refund")
	})
}

func TestASlowQueryEndsAtItsDeadlineAndTheServerStays(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "locking")
	r.Setenv("CGC_TIMEOUT_MS", "20000") // It bounds the server's start too.
	c := connectRaw(t, r)
	r.Run("agent-hud", "cgc", "index")
	before := len(r.Processes())
	c.cypher("slow", endless)
	wantText(t, c.reply("slow"), "did not answer in time")
	awaitIdle(r)
	if after := len(r.Processes()); after != before {
		t.Errorf("%d processes became %d", before, after)
	}
}
