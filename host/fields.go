package host

import (
	"iter"
	"math"
	"strconv"
	"time"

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
func FieldsOf(text []byte) Fields { return fields(text, index(text, nil)) }

// An Indexer indexes one line after another in the same memory.
type Indexer struct{ nodes []node }

// FieldsOf is like the function, but its result is valid only until the next call.
func (x *Indexer) FieldsOf(text []byte) Fields {
	x.nodes = index(text, x.nodes)
	return fields(text, x.nodes)
}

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
		return text, index(text, nil)
	}
	return text, nodes
}

// Get parses a copy of a member.
func (f Fields) Get(name string) gjson.Result { return gjson.ParseBytes(f.Raw(name)) }

// Text returns a string member, or "".
func (f Fields) Text(name string) string { return unquote(f.Raw(name)) }

// Is reports whether a member is this string, which must be one that needs no escapes. It copies nothing.
func (f Fields) Is(name, text string) bool {
	raw := f.Raw(name)
	return len(raw) == len(text)+2 && raw[0] == '"' && string(raw[1:len(raw)-1]) == text
}

// Object returns an object member, or empty Fields.
func (f Fields) Object(name string) Fields { return fields(enter(f.text, f.member(name))) }

// Objects returns the elements of an array member.
func (f Fields) Objects(name string) (all []Fields) {
	for text, nodes := range f.elements(name) {
		all = append(all, fields(enter(text, nodes)))
	}
	return all
}

// Texts yields the elements of an array member, with "" for one that is no string.
func (f Fields) Texts(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text, nodes := range f.elements(name) {
			if !yield(unquote(text[nodes[0].start:nodes[0].end])) {
				return
			}
		}
	}
}

// elements yields, for each element of an array member, the text and the nodes from that element on.
func (f Fields) elements(name string) iter.Seq2[[]byte, []node] {
	return func(yield func([]byte, []node) bool) {
		text, nodes := enter(f.text, f.member(name))
		if len(nodes) == 0 || text[nodes[0].start] != '[' {
			return
		}
		for i := 1; i <= int(nodes[0].inside) && yield(text, nodes[i:]); {
			i += 1 + int(nodes[i].inside)
		}
	}
}

// Count returns an integer member clamped to 0..MaxInt32, or 0.
func (f Fields) Count(name string) int {
	raw := f.Raw(name)
	if raw == nil {
		return 0 // ParseInt would allocate an error.
	}
	n, _ := strconv.ParseInt(string(raw), 10, 64)
	return int(min(max(0, n), math.MaxInt32))
}

// Time returns a member in the form of RFC 3339, in UTC.
func (f Fields) Time(name string) (at time.Time, ok bool) {
	raw := f.Raw(name)
	ok = len(raw) > 2 && raw[0] == '"' && at.UnmarshalText(raw[1:len(raw)-1]) == nil
	return at.UTC(), ok
}

// Millis returns a member that counts milliseconds. It is zero only if there is no such member.
func (f Fields) Millis(name string) time.Duration {
	if f.Raw(name) == nil {
		return 0
	}
	return time.Duration(max(1, f.Count(name))) * time.Millisecond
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
