package host

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"
)

var escapedName = regexp.MustCompile(`\\.[^"]*"\s*:`)

// textOf is a JSON string as the standard library reads it, or "".
func textOf(raw []byte) (text string) {
	_ = json.Unmarshal(raw, &text)
	return text
}

// agree checks Fields against the standard library, at every depth.
func agree(t *testing.T, f Fields, object []byte) {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil {
		return
	}
	for name, raw := range members {
		if !utf8.Valid(object) || escapedName.Match(object) {
			continue // Hosts write their names with no escapes.
		}
		if got := f.Raw(name); !bytes.Equal(got, raw) {
			t.Fatalf("%q in %s is %s", name, object, got)
		}
		if got, want := f.Text(name), textOf(raw); got != want {
			t.Fatalf("%q in %s reads %q, want %q", name, object, got, want)
		}
		if want := textOf(raw); !bytes.Contains(raw, []byte(`\`)) && f.Is(name, want) != (raw[0] == '"') {
			t.Fatalf("%q in %s is taken for %q, or wrongly not", name, object, want)
		}
		agree(t, f.Object(name), raw)
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) == nil {
			for i, item := range items {
				agree(t, f.Objects(name)[i], item)
				if got := slices.Collect(f.Texts(name))[i]; got != textOf(item) {
					t.Fatalf("%s reads %q", item, got)
				}
			}
		}
	}
}

func FuzzFields(f *testing.F) {
	for _, seed := range []string{
		` {"a" : "x\\", "b":[{"c":"\":"},1,{"c":[]}],"a":null}`, `{"a":{"a":{"a":{"a":{"a":{"a":{"a":[{"b":-1e3}]}}}}}},"z":true}`,
		`{"a":"\u00e9\ud83d\ude00\ud83d\u0041\udc00\n\/\b\f\r\t\"","b":["+\t",1,"\\"]}`, `{"a":"\u12\x\ud83d"}`,
		`{"":0}`, `{"a":{"b":"cut`, `}`, `["a":1]`, `"a":1`, `{"a":[`,
	} {
		f.Add([]byte(seed))
	}
	var reused Indexer
	f.Fuzz(func(t *testing.T, text []byte) {
		fields := FieldsOf(text)
		_, _, _ = fields.Text("a"), fields.Objects("a"), fields.Object("a").Count("b")
		agree(t, fields, text)
		agree(t, reused.FieldsOf(text), text)
	})
}
