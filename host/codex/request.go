package codex

import (
	"bytes"
	"time"
)

// quickRequest reads a token_usage_record in the layout that Codex writes, and reports whether it had that.
// These are most of the lines that history needs, and indexing each would take longer than all else.
func (r *reader) quickRequest(raw []byte) bool {
	const idsEnd = 400
	c := cursor(raw)
	stamp, ordinal := c.text(`{"timestamp":"`), c.number(`,"ordinal":`)
	c = after(c, `response_id"`, idsEnd)
	id, model := c.text(`:"`), c.text(`,"model":"`)
	input, read, written := c.number(`,"usage":{"input_tokens":`), c.number(`,"cached_input_tokens":`), c.number(`,"cache_write_input_tokens":`)
	output := c.number(`,"output_tokens":`)
	var at time.Time
	if c == nil || len(id) == 0 || string(model) != r.Model || !bytes.HasSuffix(c, []byte("}}}")) || at.UnmarshalText(stamp) != nil {
		return false
	}
	if r.reaches(ordinal) {
		r.at, r.Itemized = at.UTC(), true
		r.spend(string(id), r.Model, tokens{input, output, read, written})
	}
	return true
}

// cursor is the rest of a line. It is nil once the line has differed from what was expected.
type cursor []byte

// text takes a prefix that opens a string, and that string, which must have no escapes.
func (c *cursor) text(prefix string) []byte {
	rest, found := cutPrefix(*c, prefix)
	text, rest, closed := bytes.Cut(rest, []byte(`"`))
	if *c = rest; !found || !closed || bytes.IndexByte(text, '\\') >= 0 {
		*c = nil
	}
	return text
}

// number takes a prefix and a count, which another member must follow.
func (c *cursor) number(prefix string) (n int) {
	const mostDigits = 9
	rest, found := cutPrefix(*c, prefix)
	i := 0
	for ; i < min(len(rest), mostDigits) && '0' <= rest[i] && rest[i] <= '9'; i++ {
		n = 10*n + int(rest[i]-'0')
	}
	if *c = rest[i:]; !found || i == 0 || !hasPrefix(*c, ",") {
		*c = nil
	}
	return n
}
