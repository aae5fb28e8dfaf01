package claude

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// originSlack allows for the time between a fork's loading its history and its start hook.
	originSlack = 10 * time.Second
	// tailSize is how much of a transcript's end is searched for its last reply.
	tailSize = 1 << 20
)

// forkOrigin finds the transcript that a fork was made from, or "" if that is in
// doubt. After --fork-session the fork has no transcript until its first prompt, and
// no payload names the parent. But the start hook gives the last reply's age and size.
func (p *payload) forkOrigin() (path string) {
	if p.Text("source") != "fork" {
		return ""
	}
	age := time.Duration(p.Fields.Get("seconds_since_last_response").Int()) * time.Second
	return transcriptEndingAt(filepath.Dir(p.Text("transcript_path")), p.Fields.Get("context_tokens").Int(), p.stamp.At.Add(-age-originSlack))
}

// transcriptEndingAt returns the transcript in dir, modified after since, whose last
// reply left exactly tokens in the context. It returns "" unless there is just one.
func transcriptEndingAt(dir string, tokens int64, since time.Time) (path string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || !strings.HasSuffix(entry.Name(), ".jsonl") || info.ModTime().Before(since) {
			continue
		}
		if candidate := filepath.Join(dir, entry.Name()); tokens > 0 && lastReplyTokens(candidate, info.Size()) == tokens {
			if path != "" {
				return ""
			}
			path = candidate
		}
	}
	return path
}

func lastReplyTokens(path string, size int64) (tokens int64) {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	end, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-tailSize), tailSize))
	for _, line := range slices.Backward(bytes.Split(end, []byte("\n"))) {
		if gjson.GetBytes(line, "type").Str != "assistant" {
			continue
		}
		usage := gjson.GetBytes(line, "message.usage")
		for _, name := range []string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"} {
			tokens += usage.Get(name).Int()
		}
		if tokens > 0 { // An API error is a reply with no usage.
			break
		}
	}
	return tokens
}
