package host

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzValidJSON(f *testing.F) {
	for _, text := range []string{
		``, ` `, `{}`, `{} x`, `{"a":[1,-0.5e+3,true,null,"\u00e9\n"]}`, `{"a":1,}`, `[1,]`, `[01]`, `[-]`, `[1.]`, `"\x"`, `"\u12"`, "\"\t\"", "\"\xff\"", `{"a":"cut`,
		strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000), strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001),
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if got, want := validJSON(raw), json.Valid(raw); got != want {
			t.Errorf("validJSON(%.80q) = %t, want %t", raw, got, want)
		}
	})
}
