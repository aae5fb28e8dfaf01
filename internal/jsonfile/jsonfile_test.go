package jsonfile

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestDeleteUndoesSet(t *testing.T) {
	for _, text := range []string{"{}", "{ }\n", byteOrderMark + "\r\n{\r\n\t\"a\": [1, {\"s\": 2}]\r\n}\r\n", `{"s.x":{"k":1},"店":"}"}`, string(toUTF16(byteOrderMark + `{"店":"😀"}`))} {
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
		if f, err := Read(path); err != nil || f.Get("s").Raw != `{"k": "w"}` {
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
		if c.edit(&f); string(f.content()) != c.after {
			t.Errorf("%s: got %q, want %q", c.name, f.content(), c.after)
		}
	}
}

func TestABrokenFileIsRefusedWithItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":                   "line 3: invalid character '}'",
		"{\n// note\n}":                     "line 2: invalid character '/'",
		"{\n\"a\": 1":                       "line 2: unexpected end",
		"\xfe\xff\x00{\x00}":                "not UTF-8, nor little-endian UTF-16",
		"{\x00}\x00":                        "with a byte-order mark",
		"\xff\xfe{\x00}":                    "not valid UTF-16",
		"\xff\xfe{\x00\n\x00,\x00":          "line 2: invalid character ','",
		"{}" + strings.Repeat(" ", maxSize): "at most 2 MiB",
		"[]":                                "not a JSON object",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.40q: got %v, want the path and %q", text, err, want)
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
			if file.Delete("new"); string(file.content()) != text {
				t.Fatalf("set and delete gave %q", file.content())
			}
		}
		if file.Set(`"v"`, "s", "k"); !json.Valid(file.content()) || file.Get("s", "k").Str != "v" {
			t.Fatalf("set gave %q", file.content())
		}
		if file.Delete("a"); !json.Valid(file.content()) {
			t.Fatalf("delete gave %q", file.content())
		}
	})
}

func TestMemoryIsBoundedHoweverTheFileNests(t *testing.T) {
	const size = maxSize - 100
	deep := strings.Repeat("[", 9000) + strings.Repeat("]", 9000) + ","
	for name, text := range map[string]string{
		"a long list":  `{"a":[` + strings.Repeat("1,", size/2) + `1]}`,
		"many members": `{` + strings.Repeat(`"a":1,`, size/6) + `"a":1}`,
		"deep lists":   `{"a":[` + strings.Repeat(deep, size/len(deep)) + `1]}`,
	} {
		path := filepath.Join(t.TempDir(), "settings.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		f.Set("1", "b", "c")
		if err := f.Write(); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 40<<20 {
			t.Errorf("%s took %d MiB", name, spent>>20)
		}
	}
}
