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
	// lastReplyWithin is how much of a transcript's end is searched for its last reply.
	lastReplyWithin = 1 << 20
)

// origin finds the transcript that a fork was made from, or nothing if that is
// in doubt. After --fork-session the fork's own appears only once its first
// prompt has gone, and no payload names the parent. The start hook does give
// the age and the exact size of the last reply.
func (p *payload) origin() (path string) {
	if p.Text("source") != "fork" {
		return ""
	}
	age := time.Duration(p.Fields.Get("seconds_since_last_response").Int()) * time.Second
	return transcriptEndingAt(filepath.Dir(p.Text("transcript_path")), p.Fields.Get("context_tokens").Int(), p.stamp.At.Add(-age-originSlack))
}

// transcriptEndingAt is the only transcript in dir, of those written since a
// time, whose last reply left the context at so many tokens.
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
	end, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-lastReplyWithin), lastReplyWithin))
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
