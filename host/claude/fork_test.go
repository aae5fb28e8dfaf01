package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAForkFindsItsOriginOnlyBeyondDoubt(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	write := func(name string, age time.Duration, replies ...int) {
		var lines []byte
		for _, tokens := range replies {
			lines = fmt.Appendf(lines, `{"type":"assistant","message":{"usage":{"cache_read_input_tokens":%d,"output_tokens":%[1]d}}}`+"\n", tokens/2)
		}
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, fmt.Appendln(lines, `{"type":"cost-state"}`), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, now.Add(-age), now.Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	write("parent.jsonl", 0, 100, 200, 0)
	write("stale.jsonl", time.Hour, 200)
	write("twin-a.jsonl", 0, 300)
	write("twin-b.jsonl", 0, 300)
	write("unanswered.jsonl", 0)

	for tokens, want := range map[int64]string{200: filepath.Join(dir, "parent.jsonl"), 100: "", 300: "", 0: ""} {
		if got := transcriptEndingAt(dir, tokens, now.Add(-time.Minute)); got != want {
			t.Errorf("at %d tokens the origin is %q, want %q", tokens, got, want)
		}
	}
}
