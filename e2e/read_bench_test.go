//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agent-hud/e2e/rig"
)

const megabyte = 1_000_000

// madeUp is a session whose transcript is written by the benchmark, for a process that only sleeps.
type madeUp struct {
	id, transcript string
	env            []string
	calls          int
}

// Each call of a tool is two lines of a reply and one of a result, in the shape that Claude Code writes: 2 KB a line.
const (
	lineHead = `{"parentUuid":"4f4b2242-7ede-48d5-841e-%012[1]d","isSidechain":false,`
	lineTail = `"uuid":"aaf246ad-ee8a-4684-9f35-%012[1]d","timestamp":"%[2]s","userType":"external","entrypoint":"cli",` +
		`"cwd":"/home/dev/shop","sessionId":"%[3]s","version":"2.1.358","gitBranch":"main"}` + "\n"
	replyHead = lineHead + `"message":{"id":"msg_%[1]d","type":"message","role":"assistant","model":"claude-sonnet-4-5-20250929","content":[`
	replyTail = `],"stop_reason":"tool_use","usage":{"input_tokens":28,"cache_creation_input_tokens":500,"cache_read_input_tokens":%[5]d,` +
		`"output_tokens":543,"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":500}}},` +
		`"requestId":"req_%[1]d","type":"assistant",` + lineTail
	oneCall = replyHead + `{"type":"text","text":"%.500[4]s"}` + replyTail +
		replyHead + `{"type":"tool_use","id":"toolu_%[1]d","name":"Bash","input":{"command":"go test ./part%[1]d/...","description":"Run the tests"}}` + replyTail +
		lineHead + `"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%[1]d","type":"tool_result","content":"%[4]s"}]},` +
		`"toolUseResult":{"stdout":"%[4]s","stderr":"","interrupted":false},` + lineTail
)

func makeUp(b *testing.B, r *rig.Rig, id string, size int) madeUp {
	s := madeUp{id: id, transcript: filepath.Join(r.Home, ".claude/projects/-shop", id+".jsonl")}
	r.Write(s.transcript, "")
	file, err := os.OpenFile(s.transcript, os.O_WRONLY, 0)
	if err != nil {
		b.Fatal(err)
	}
	out, output := bufio.NewWriter(file), strings.Repeat(`ok  \tshop/cart\t0.012s \"cached\" result\n`, 40)
	for began, written := time.Now().Add(-time.Hour), 0; written < size; s.calls++ {
		at := began.Add(time.Duration(s.calls) * 10 * time.Millisecond).UTC().Format("2006-01-02T15:04:05.000Z")
		n, _ := fmt.Fprintf(out, oneCall, s.calls, at, id, output, 20_000+s.calls%300*500)
		written += n
	}
	agent := r.Command("sleep", "3600")
	for _, err := range []error{out.Flush(), file.Close(), agent.Start()} {
		if err != nil {
			b.Fatal(err)
		}
	}
	s.env = []string{fmt.Sprint("CLAUDE_PID=", agent.Process.Pid), "CLAUDE_PROJECT_DIR=" + r.Workspace}
	wallMS(b, r.Command("agent-hud", "hook", "claude"), s.env, s.payload(`"hook_event_name":"SessionStart","source":"resume"`))
	return s
}

func (s madeUp) payload(fields string) []byte {
	return fmt.Appendf(nil, `{"session_id":%q,"transcript_path":%q,"cwd":"/tmp",%s}`, s.id, s.transcript, fields)
}

// statusInput differs for each n, as it does after each reply.
func (s madeUp) statusInput(n int) []byte {
	return s.payload(fmt.Sprintf(`"model":{"id":"claude-sonnet-4-5","display_name":"Sonnet 4.5"},"workspace":{"current_dir":"/tmp","project_dir":"/tmp"},`+
		`"version":"2.1.358","cost":{"total_cost_usd":%d},"context_window":{"context_window_size":200000,"used_percentage":45,`+
		`"total_input_tokens":90000,"total_output_tokens":10,"current_usage":{"input_tokens":%d}}`, n, 90_000+n))
}

func ccusage() string {
	paths, _ := filepath.Glob(rig.Source(".tools/peers/node_modules/@ccusage/ccusage-linux-*/bin/ccusage"))
	return append(paths, "ccusage")[0]
}

// ratios runs two things in turn, and reports the medians of their times and of the first over the second.
func ratios(b *testing.B, names [2]string, first, second func(n int) float64) {
	var firsts, seconds, quotients []float64
	for b.Loop() {
		one, two := first(len(firsts)), second(len(firsts))
		firsts, seconds, quotients = append(firsts, one), append(seconds, two), append(quotients, one/two)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(firsts), names[0]+"-ms")
	b.ReportMetric(median(seconds), names[1]+"-ms")
	b.ReportMetric(median(quotients), names[0]+"/"+names[1])
}

func statusLine(b *testing.B, r *rig.Rig, s madeUp) func(int) float64 {
	kept := filepath.Join(r.Temp, "agent-hud")
	r.Run("cp", rig.Binary(), kept)
	return func(n int) float64 {
		var out strings.Builder
		cmd := r.Command(kept, "statusline")
		cmd.Stdout = &out
		defer func() { wantText(b, out.String(), "45%") }()
		return wallMS(b, cmd, s.env, s.statusInput(n))
	}
}

// BenchmarkStatusLine times the one-line HUD on a session of 50 MB.
func BenchmarkStatusLine(b *testing.B) {
	r := rig.New(b)
	empty := emptyProgram(b, r)
	ratios(b, [2]string{"statusline", "empty"}, statusLine(b, r, makeUp(b, r, "long", 50*megabyte)), func(int) float64 {
		cmd := r.Command(empty)
		cmd.Stdout = new(strings.Builder)
		return wallMS(b, cmd, nil, []byte("{}"))
	})
}

// BenchmarkPeers times it against other status lines.
func BenchmarkPeers(b *testing.B) {
	r := rig.New(b)
	s := makeUp(b, r, "long", 50*megabyte)
	ours := statusLine(b, r, s)
	for name, command := range map[string][]string{
		"ccusage":      {ccusage(), "statusline", "--offline", "--no-cache"},
		"ccstatusline": {rig.Source(".tools/node/bin/node"), rig.Source(".tools/peers/node_modules/.bin/ccstatusline")},
	} {
		b.Run(name, func(b *testing.B) {
			ratios(b, [2]string{"statusline", name}, ours, func(n int) float64 {
				return wallMS(b, r.Command(command[0], command[1:]...), nil, s.statusInput(n))
			})
		})
	}
}

// BenchmarkFirstRead times `status` on a transcript that it has never read.
func BenchmarkFirstRead(b *testing.B) {
	var peakMiB float64
	read := func(b *testing.B, r *rig.Rig, s madeUp) func(int) float64 {
		if got := r.Status().Get("session.tools.calls.Bash").Raw; got != strconv.Itoa(s.calls) {
			b.Fatalf("read %s calls of %d", got, s.calls)
		}
		return func(int) float64 {
			cmd := r.Command("agent-hud", "status", "--json")
			defer func() { peakMiB = max(peakMiB, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024) }()
			return wallMS(b, cmd, nil, nil)
		}
	}
	r := rig.New(b)
	s := makeUp(b, r, "long", 50*megabyte)
	b.Run("50MB", func(b *testing.B) {
		ratios(b, [2]string{"status", "ccusage"}, read(b, r, s), func(n int) float64 {
			return wallMS(b, r.Command(ccusage(), "statusline", "--offline", "--no-cache"), nil, s.statusInput(n))
		})
		b.ReportMetric(peakMiB, "peak-MiB")
	})
	b.Run("500MB", func(b *testing.B) {
		large := rig.New(b)
		ratios(b, [2]string{"500MB", "50MB"}, read(b, large, makeUp(b, large, "longer", 500*megabyte)), read(b, r, s))
		b.ReportMetric(peakMiB, "peak-MiB")
	})
}
