package host

import (
	"bytes"
	"encoding/json"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"agent-hud/fifo"
	"agent-hud/internal/regular"
)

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
