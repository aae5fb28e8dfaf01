package host

import (
	"bytes"
	"math"
	"strconv"

	"github.com/tidwall/gjson"

	"agent-hud/session"
)

// Fields is where a JSON object's members lie in its text. A payload or a
// transcript line can carry whole files, so nothing is copied or unescaped until
// it is asked for. Fields are good for as long as that text is.
type Fields struct {
	text  []byte
	nodes []node // those inside the object
}

// FieldsOf gives nothing for anything but a whole object.
func FieldsOf(text []byte) Fields { return fields(text, index(text)) }

// fields takes the first of nodes for an object.
func fields(text []byte, nodes []node) Fields {
	if len(nodes) == 0 || text[nodes[0].start] != '{' {
		return Fields{}
	}
	return Fields{text, nodes[1 : 1+nodes[0].inside]}
}

// Empty reports that there is no member.
func (f Fields) Empty() bool { return len(f.nodes) == 0 }

// member is the last of that name with what is inside it, or nil.
func (f Fields) member(name string) (found []node) {
	for i := 0; i < len(f.nodes); i += 1 + int(f.nodes[i].inside) {
		if n := &f.nodes[i]; int(n.nameEnd-n.name) == len(name) && string(f.text[n.name:n.nameEnd]) == name {
			found = f.nodes[i:]
		}
	}
	return found
}

// Raw is a member's text, or nil.
func (f Fields) Raw(name string) []byte {
	if found := f.member(name); found != nil {
		return f.text[found[0].start:found[0].end]
	}
	return nil
}

// enter goes into a value, and indexes it if it lay too deep for that.
func enter(text []byte, nodes []node) ([]byte, []node) {
	if len(nodes) > 0 && nodes[0].inside == 0 && (text[nodes[0].start] == '{' || text[nodes[0].start] == '[') {
		text = text[nodes[0].start:nodes[0].end]
		return text, index(text)
	}
	return text, nodes
}

// Get is a copy of a member.
func (f Fields) Get(name string) gjson.Result { return gjson.ParseBytes(f.Raw(name)) }

// Text is a member that is a string, else "".
func (f Fields) Text(name string) string {
	if raw := f.Raw(name); len(raw) > 0 && raw[0] == '"' {
		if bytes.IndexByte(raw, '\\') < 0 {
			return string(raw[1 : len(raw)-1])
		}
		return gjson.ParseBytes(raw).Str
	}
	return ""
}

// Object is a member that is an object.
func (f Fields) Object(name string) Fields { return fields(enter(f.text, f.member(name))) }

// Objects is a member that is an array of them.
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

// Count is a member that counts something, else 0.
func (f Fields) Count(name string) int {
	n, _ := strconv.ParseInt(string(f.Raw(name)), 10, 64)
	return int(min(max(0, n), math.MaxInt32))
}

// Usage reads four counts of tokens by their names.
func (f Fields) Usage(input, output, cacheRead, cacheWrite string) session.Usage {
	return session.Usage{Input: f.Count(input), Output: f.Count(output), CacheRead: f.Count(cacheRead), CacheWrite: f.Count(cacheWrite)}
}

// Dollars is an amount, or nil if that is no number of dollars.
func (f Fields) Dollars(name string) *session.Money {
	usd := f.Get(name)
	if usd.Type != gjson.Number || !(usd.Num >= 0 && usd.Num <= 1e6) {
		return nil
	}
	return new(session.Money(math.Round(usd.Num * float64(session.Dollar))))
}
