package host

import (
	"iter"
	"math"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/session"
)

// Fields is an index of a JSON object's members. A payload or a transcript line can
// carry whole files, so nothing is copied or unescaped until it is asked for. It is
// valid only while the text is unchanged.
type Fields struct {
	in *Indexer
	at int32 // the object's node
}

// FieldsOf indexes a JSON object. Anything else, or an incomplete one, has no members.
func FieldsOf(text []byte) Fields { return new(Indexer).FieldsOf(text) }

// FieldsOf is like the function, but its result is valid only until the next call.
func (x *Indexer) FieldsOf(text []byte) Fields {
	if x.index(text); len(x.nodes) == 0 {
		return Fields{}
	}
	return Fields{x, 0}.ifOpensWith('{')
}

// ifOpensWith returns a value if it is an object or an array, as asked, and has something inside.
func (f Fields) ifOpensWith(bracket byte) Fields {
	n := &f.in.nodes[f.at]
	switch {
	case f.in.text[n.start] != bracket:
		return Fields{}
	case n.inside > 0:
		return f
	case f.at == 0 || n.end-n.start <= 2:
		return Fields{}
	}
	deeper := new(Indexer) // It lay below indexDepth.
	deeper.index(f.raw())
	return Fields{deeper, 0}.ifOpensWith(bracket)
}

// Empty reports whether the object has no members.
func (f Fields) Empty() bool { return f.in == nil }

func (f Fields) raw() []byte {
	n := &f.in.nodes[f.at]
	return f.in.text[n.start:n.end]
}

// Raw returns a member's JSON text, or nil. Of several with one name it is the last.
func (f Fields) Raw(name string) []byte {
	if at := f.in.member(f.at, name); at != 0 {
		return Fields{f.in, at}.raw()
	}
	return nil
}

// enter returns a member that is an object or an array, as asked.
func (f Fields) enter(name string, bracket byte) Fields {
	if at := f.in.member(f.at, name); at != 0 {
		return Fields{f.in, at}.ifOpensWith(bracket)
	}
	return Fields{}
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
func (f Fields) Object(name string) Fields { return f.enter(name, '{') }

// Objects returns the elements of an array member.
func (f Fields) Objects(name string) (all []Fields) {
	for element := range f.elements(name) {
		all = append(all, element.ifOpensWith('{'))
	}
	return all
}

// Texts yields the elements of an array member, with "" for one that is no string.
func (f Fields) Texts(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for element := range f.elements(name) {
			if !yield(unquote(element.raw())) {
				return
			}
		}
	}
}

// elements yields the values in an array member.
func (f Fields) elements(name string) iter.Seq[Fields] {
	return func(yield func(Fields) bool) {
		array := f.enter(name, '[')
		if array.Empty() {
			return
		}
		nodes := array.in.nodes
		for i := array.at + 1; i <= array.at+nodes[array.at].inside && yield(Fields{array.in, i}); {
			i += 1 + nodes[i].inside
		}
	}
}

// Count returns an integer member clamped to 0..MaxInt32, or 0.
func (f Fields) Count(name string) int {
	var n int64
	for _, digit := range f.Raw(name) {
		if digit < '0' || digit > '9' {
			return 0
		}
		n = min(10*n+int64(digit-'0'), math.MaxInt32)
	}
	return int(n)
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
