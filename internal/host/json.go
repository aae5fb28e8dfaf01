package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"

	"github.com/tidwall/gjson"

	"agent-hud/fifo"
	"agent-hud/session"
)

// ReadBudget is how much of one file a Source takes on in one Read.
const ReadBudget = 4 << 20

// Fields holds an object's members after one pass over it: a payload or a
// transcript line can carry whole files.
type Fields map[string]gjson.Result

// FieldsOf gives nil for anything but an object.
func FieldsOf(object gjson.Result) Fields {
	if !object.IsObject() {
		return nil
	}
	return object.Map()
}

// Text is a member that is a string, else "".
func (f Fields) Text(name string) string { return f[name].Str }

// Usage reads four counts of tokens by their names.
func (f Fields) Usage(input, output, cacheRead, cacheWrite string) session.Usage {
	count := func(name string) int { return int(min(max(0, f[name].Int()), math.MaxInt32)) }
	return session.Usage{Input: count(input), Output: count(output), CacheRead: count(cacheRead), CacheWrite: count(cacheWrite)}
}

// Dollars is an amount, or nil if that is no number of dollars.
func Dollars(usd gjson.Result) *session.Money {
	if usd.Type != gjson.Number || usd.Num < 0 || usd.Num > 1e6 {
		return nil
	}
	return new(session.Money(math.Round(usd.Num * float64(session.Dollar))))
}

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

// Stamped says where an event happened, and when unless it knows better, and makes it safe.
func Stamped(e, stamp session.Event) session.Event {
	e.At, e.Session, e.Agent, e.Logged = cmp.Or(e.At, stamp.At), stamp.Session, stamp.Agent, stamp.Logged
	return e.Safe()
}
