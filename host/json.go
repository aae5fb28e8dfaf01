package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"

	"github.com/tidwall/gjson"

	"agent-hud/fifo"
	"agent-hud/session"
)

// ReadBudget is how much of one file a Source takes on in one Read.
const ReadBudget = 4 << 20

// ReadJSON gives nothing for a file that is missing, broken or not a plain file.
func ReadJSON(path string) gjson.Result {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > fifo.LineLimit {
		return gjson.Result{}
	}
	raw, _ := os.ReadFile(path)
	if raw = bytes.TrimPrefix(raw, []byte("\uFEFF")); !json.Valid(raw) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(raw)
}

// WithOrigin says where an event happened, and when unless it knows better, and makes it safe.
func WithOrigin(e, stamp session.Event) session.Event {
	e.At, e.Session, e.Agent, e.FromTranscript = cmp.Or(e.At, stamp.At), stamp.Session, stamp.Agent, stamp.FromTranscript
	return e.Sanitize()
}
