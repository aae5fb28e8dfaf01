package host

import (
	"strings"
	"testing"
)

func TestLeadingAnswersOnlyWhenSure(t *testing.T) {
	for _, c := range []struct{ line, path, want string }{
		{`{"a":null,"b":"type","c":"\"type\":{","type" : "user","d":{}}`, "type", "user"},
		{`{"type":1,"a":"user"}`, "type", ""},
		{`{"a":{"type":"text"},"type":"user"}`, "type", ""},
		{`{"a":["type"],"type":"user"}`, "type", ""},
		{`{"type":"us`, "type", ""},
		{`{"type":"user","a":{"n":1,"type":"text"}}`, "a.type", "text"},
		{`{"a":{"n":1},"type":"user"}`, "a.type", ""},
		{`{"b":{"type":"text"}}`, "a.type", ""},
		{`{"a":"text"}`, "a.type", ""},
	} {
		if got := string(Leading([]byte(c.line), strings.Split(c.path, ".")...)); got != c.want {
			t.Errorf("%s in %s is %q, want %q", c.path, c.line, got, c.want)
		}
	}
}
