package jsonfile

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDeleteUndoesSet(t *testing.T) {
	for _, text := range []string{"{}", "{ }\n", byteOrderMark + "\r\n{\r\n\t\"a\": [1, {\"s\": 2}]\r\n}\r\n", `{"s.x":{"k":1},"店":"}"}`} {
		dir := t.TempDir()
		path, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
		if err := errors.Join(os.WriteFile(target, []byte(text), 0o640), os.Symlink(target, path)); err != nil {
			t.Fatal(err)
		}
		edit := func(change func(*File)) string {
			f, err := Read(path)
			if err != nil {
				t.Fatal(err)
			}
			change(f)
			if err := f.Write(); err != nil {
				t.Fatal(err)
			}
			raw, _ := os.ReadFile(target)
			return string(raw)
		}
		set := edit(func(f *File) { f.Set(`"v"`, "s", "k"); f.Set("1", "t"); f.Set(`"w"`, "s", "k") })
		var parsed struct{ S struct{ K string } }
		if err := json.Unmarshal([]byte(strings.TrimPrefix(set, byteOrderMark)), &parsed); err != nil || parsed.S.K != "w" {
			t.Errorf("%q became %q: %v", text, set, err)
		}
		if got := edit(func(f *File) { f.Delete("s"); f.Delete("t"); f.Delete("none") }); got != text {
			t.Errorf("%q came back as %q", text, got)
		}
		if info, _ := os.Stat(target); info.Mode().Perm() != 0o640 {
			t.Errorf("mode = %v", info.Mode())
		}
	}
}

func TestAnEditChangesOnlyItsOwnBytes(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		edit                func(*File)
	}{
		{"replace", `{"a" :  1 , "b":1.50}`, `{"a" :  "<&>" , "b":1.50}`, func(f *File) { f.Set(Encode("<&>"), "a") }},
		{"add with the next line's indent", "{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"b\": {\"c\": 2},\r\n\t\"a\": 1\r\n}", func(f *File) { f.Set("2", "b", "c") }},
		{"add below null", `{"a": null}`, `{"a": {"b": 2}}`, func(f *File) { f.Set("2", "a", "b") }},
		{"add inside what was added", `{}`, `{"a": {"c": 2,"b":1}}`, func(f *File) { f.Set(`{"b":1}`, "a"); f.Set("2", "a", "c") }},
		{"the last duplicate counts", `{"a":1,"\u0061":2}`, `{"a":1,"\u0061":3}`, func(f *File) { f.Set("3", "a") }},
		{"delete leaves no comma", "{\"a\":1 ,\"b\":2\n}", "{\"a\":1 \n}", func(f *File) { f.Delete("b") }},
		{"delete below a number", `{"a":1}`, `{"a":1}`, func(f *File) { f.Delete("a", "b", "c") }},
	} {
		var f File
		if err := f.parse([]byte(c.before)); err != nil {
			t.Fatal(err)
		}
		if c.edit(&f); string(f.text()) != c.after {
			t.Errorf("%s: got %q, want %q", c.name, f.text(), c.after)
		}
	}
}

func TestABrokenFileIsRefusedWithItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":    "line 3: invalid character '}'",
		"{\n// note\n}":      "line 2: invalid character '/'",
		"{\n\"a\": 1":        "line 2: unexpected end",
		"\xff\xfe{\x00}\x00": "not UTF-8",
		"[]":                 "not a JSON object",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v, want the path and %q", text, err, want)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(` {"a":{"b":1,"b":2} ,"s" :null}`)
	f.Add("{\n\"s\":[] ,\n\"a\":1\n}")
	f.Fuzz(func(t *testing.T, text string) {
		var file File
		if !json.Valid([]byte(text)) || file.parse([]byte(text)) != nil {
			return
		}
		if !file.Get("new").Exists() {
			file.Set("1", "new", "k")
			if file.Delete("new"); string(file.text()) != text {
				t.Fatalf("set and delete gave %q", file.text())
			}
		}
		if file.Set(`"v"`, "s", "k"); !json.Valid(file.text()) || file.Get("s", "k").Str != "v" {
			t.Fatalf("set gave %q", file.text())
		}
		if file.Delete("a"); !json.Valid(file.text()) {
			t.Fatalf("delete gave %q", file.text())
		}
	})
}
