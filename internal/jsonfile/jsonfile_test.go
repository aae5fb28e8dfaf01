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
	for _, text := range []string{"{}", "{ }\n", mark + "\r\n{\r\n\t\"a\": [1, {\"s\": 2}]\r\n}\r\n", `{"s.x":{"k":1},"店":"}"}`} {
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
		if err := json.Unmarshal([]byte(strings.TrimPrefix(set, mark)), &parsed); err != nil || parsed.S.K != "w" {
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

func TestABrokenFileIsRefusedWithItsLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	for text, want := range map[string]string{"{\n\"a\": 1,\n}": "line 3", "[]": "not a JSON object"} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add(` {"a":{"b":1,"b":2} ,"s" :null}`)
	f.Fuzz(func(t *testing.T, text string) {
		file := &File{text: text}
		if !json.Valid([]byte(text)) || !file.Get().IsObject() {
			return
		}
		file.Set(`"v"`, "s", "k")
		if !json.Valid([]byte(file.text)) || file.Get("s", "k").Str != "v" {
			t.Fatalf("set gave %q", file.text)
		}
		if file.Delete("a"); !json.Valid([]byte(file.text)) {
			t.Fatalf("delete gave %q", file.text)
		}
	})
}
