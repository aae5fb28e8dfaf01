package host

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"agent-hud/fifo"
	"agent-hud/internal/regular"
	"agent-hud/session"
)

// ReadBudget is the most that a Source reads of one file in one Read.
const ReadBudget = 1 << 20

// ReadJSON parses a UTF-8 file. The result is empty if it is missing, invalid, too large or not a regular file.
// It may be large: walk it with Get and ForEach, since Map, Array and Value take many times its size.
func ReadJSON(path string) gjson.Result {
	raw, _ := regular.Read(path, fifo.LineLimit)
	return parseValid(raw)
}

// ReadJSONC is ReadJSON for a file that may have comments.
func ReadJSONC(path string) gjson.Result {
	raw, _ := regular.Read(path, fifo.LineLimit)
	return parseValid(jsonc.ToJSONInPlace(raw))
}

func parseValid(raw []byte) gjson.Result {
	if raw = bytes.TrimPrefix(raw, []byte("\uFEFF")); !validJSON(raw) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(raw)
}

// validJSON is json.Valid, but several times as fast. gjson recurses with no limit, so it gets only texts that
// cannot nest deeper than encoding/json allows.
func validJSON(raw []byte) bool {
	const deepest = 10_000
	if bytes.Count(raw, []byte("{"))+bytes.Count(raw, []byte("[")) > deepest {
		return json.Valid(raw)
	}
	return gjson.ValidBytes(raw)
}

// WithOrigin copies the session, agent and source from stamp, and the time unless e
// has its own. It returns the event sanitized.
func WithOrigin(e, stamp session.Event) session.Event {
	e.At, e.Session, e.Agent, e.FromTranscript = cmp.Or(e.At, stamp.At), stamp.Session, stamp.Agent, stamp.FromTranscript
	return e.Sanitize()
}
