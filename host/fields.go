package host

import (
	"bytes"
	"math"
	"strconv"

	"github.com/tidwall/gjson"

	"agent-hud/session"
)

// Fields is an index of a JSON object's members. A payload or a transcript line can
// carry whole files, so nothing is copied or unescaped until it is asked for. It is
// valid only while the text is unchanged.
type Fields struct {
	text  []byte
	nodes []node // those inside the object
}

// FieldsOf indexes a JSON object. Anything else, or an incomplete one, has no members.
func FieldsOf(text []byte) Fields { return fields(text, index(text)) }

// fields returns the members of nodes[0], if it is an object.
func fields(text []byte, nodes []node) Fields {
	if len(nodes) == 0 || text[nodes[0].start] != '{' {
		return Fields{}
	}
	return Fields{text, nodes[1 : 1+nodes[0].inside]}
}

// Empty reports whether the object has no members.
func (f Fields) Empty() bool { return len(f.nodes) == 0 }

// member returns the nodes from the last member of that name on, or nil.
func (f Fields) member(name string) (found []node) {
	for i := 0; i < len(f.nodes); i += 1 + int(f.nodes[i].inside) {
		if n := &f.nodes[i]; int(n.nameEnd-n.name) == len(name) && string(f.text[n.name:n.nameEnd]) == name {
			found = f.nodes[i:]
		}
	}
	return found
}

// Raw returns a member's JSON text, or nil.
func (f Fields) Raw(name string) []byte {
	if found := f.member(name); found != nil {
		return f.text[found[0].start:found[0].end]
	}
	return nil
}

// enter returns the nodes of a value, and indexes it first if it lay below indexDepth.
func enter(text []byte, nodes []node) ([]byte, []node) {
	if len(nodes) > 0 && nodes[0].inside == 0 && (text[nodes[0].start] == '{' || text[nodes[0].start] == '[') {
		text = text[nodes[0].start:nodes[0].end]
		return text, index(text)
	}
	return text, nodes
}

// Get parses a copy of a member.
func (f Fields) Get(name string) gjson.Result { return gjson.ParseBytes(f.Raw(name)) }

// Text returns a string member, or "".
func (f Fields) Text(name string) string {
	if raw := f.Raw(name); len(raw) > 0 && raw[0] == '"' {
		if bytes.IndexByte(raw, '\\') < 0 {
			return string(raw[1 : len(raw)-1])
		}
		return gjson.ParseBytes(raw).Str
	}
	return ""
}

// Object returns an object member, or empty Fields.
func (f Fields) Object(name string) Fields { return fields(enter(f.text, f.member(name))) }

// Objects returns the elements of an array member.
func (f Fields) Objects(name string) (all []Fields) {
	text, nodes := enter(f.text, f.member(name))
	if len(nodes) == 0 || text[nodes[0].start] != '[' {
		return nil
	}
	for i := 1; i <= int(nodes[0].inside); i += 1 + int(nodes[i].inside) {
		all = append(all, fields(enter(text, nodes[i:])))
	}
	return all
}

// Count returns an integer member clamped to 0..MaxInt32, or 0.
func (f Fields) Count(name string) int {
	n, _ := strconv.ParseInt(string(f.Raw(name)), 10, 64)
	return int(min(max(0, n), math.MaxInt32))
}

// Usage reads four counts of tokens by their names.
func (f Fields) Usage(input, output, cacheRead, cacheWrite string) session.Usage {
	return session.Usage{Input: f.Count(input), Output: f.Count(output), CacheRead: f.Count(cacheRead), CacheWrite: f.Count(cacheWrite)}
}

// Dollars returns a member as money, or nil if it is not a plausible amount.
func (f Fields) Dollars(name string) *session.Money {
	usd := f.Get(name)
	if usd.Type != gjson.Number || !(usd.Num >= 0 && usd.Num <= 1e6) {
		return nil
	}
	return new(session.Money(math.Round(usd.Num * float64(session.Dollar))))
}
