package host

import (
	"bytes"
	"encoding/json"
	"testing"
)

// agree checks Fields against the standard library, at every depth.
func agree(t *testing.T, f Fields, object []byte) {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil {
		return
	}
	for name, raw := range members {
		if !bytes.Contains(object, []byte(`"`+name+`"`)) || bytes.Contains(object, []byte(`\u`)) {
			continue // Hosts write their names with no escapes.
		}
		if got := f.Raw(name); !bytes.Equal(got, raw) {
			t.Fatalf("%q in %s is %s", name, object, got)
		}
		agree(t, f.Object(name), raw)
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) == nil {
			for i, item := range items {
				agree(t, f.Objects(name)[i], item)
			}
		}
	}
}

func FuzzFields(f *testing.F) {
	for _, seed := range []string{
		` {"a" : "x\\", "b":[{"c":"\":"},1,{"c":[]}],"a":null}`, `{"a":{"a":{"a":{"a":{"a":{"a":{"a":[{"b":-1e3}]}}}}}},"z":true}`,
		`{"":0}`, `{"a":{"b":"cut`, `}`, `["a":1]`, `"a":1`, `{"a":[`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		fields := FieldsOf(text)
		_, _, _ = fields.Text("a"), fields.Objects("a"), fields.Object("a").Count("b")
		agree(t, fields, text)
	})
}
