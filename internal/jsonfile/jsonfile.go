// Package jsonfile edits a JSON file that a person owns, and leaves every byte that it need not
// change.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"
)

const (
	space = " \t\r\n"
	mark  = "\uFEFF"
	limit = 16 << 20
)

// File is an object's text, and where it came from.
type File struct {
	// Existed is false for a file that Read made up.
	Existed bool

	path, target string // the same, unless path is a link
	mode         fs.FileMode
	text         string
}

// Read refuses a file that is broken, naming the cause. A missing or empty one is an empty object.
func Read(path string) (*File, error) {
	f := &File{path: path, target: path, mode: 0o600, text: "{}\n"}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("%s is a broken link: %w", path, err)
	}
	info, err := os.Stat(target)
	if err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return nil, errors.Join(fmt.Errorf("%s must be a regular file of at most %d MiB", path, limit>>20), err)
	}
	raw, err := os.ReadFile(target)
	if err != nil {
		return nil, err
	}
	f.Existed, f.target, f.mode = true, target, info.Mode().Perm()
	body := bytes.TrimPrefix(raw, []byte(mark))
	if len(bytes.TrimSpace(body)) == 0 {
		return f, nil
	}
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		var at int64
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at = syntax.Offset
		}
		return nil, fmt.Errorf("%s is not valid JSON, or not UTF-8, at line %d: %w", path, 1+bytes.Count(body[:max(0, at-1)], []byte("\n")), err)
	}
	if f.text = string(raw); !f.Get().IsObject() {
		return nil, fmt.Errorf("%s is not a JSON object", path)
	}
	return f, nil
}

// Get finds a value by its keys. Its Index is its place in the text.
func (f *File) Get(keys ...string) gjson.Result {
	start := len(f.text) - len(strings.TrimLeft(f.text, mark+space))
	value := gjson.Parse(strings.TrimRight(f.text[start:], space))
	value.Index = start
	for _, key := range keys {
		_, value = member(value, key)
	}
	return value
}

// member takes the last of that name, as JavaScript does.
func member(object gjson.Result, name string) (key, value gjson.Result) {
	if object.IsObject() {
		for k, v := range object.ForEach {
			if k.Str == name {
				key, value = k, v
			}
		}
	}
	return key, value
}

// Set replaces a value, or adds it as the first of its object, making that if need be.
func (f *File) Set(raw string, keys ...string) {
	last := len(keys) - 1
	if old := f.Get(keys...); old.Exists() {
		f.replace(old.Index, old.Index+len(old.Raw), raw)
		return
	}
	entry := Encode(keys[last]) + ": " + raw
	object := f.Get(keys[:last]...)
	if !object.IsObject() {
		f.Set("{"+entry+"}", keys[:last]...)
		return
	}
	rest := strings.TrimLeft(object.Raw[1:], space)
	if rest != "}" {
		entry = object.Raw[1:len(object.Raw)-len(rest)] + entry + "," // with the indent of the next
	}
	f.replace(object.Index+1, object.Index+1, entry)
}

// Delete undoes a Set that added a value, also after others have been put before it.
func (f *File) Delete(keys ...string) {
	last := len(keys) - 1
	key, value := member(f.Get(keys[:last]...), keys[last])
	if !value.Exists() {
		return
	}
	from, to := len(strings.TrimRight(f.text[:key.Index], space)), value.Index+len(value.Raw)
	if after := strings.TrimLeft(f.text[to:], space); after[0] == ',' {
		to = len(f.text) - len(after) + 1
	} else if f.text[from-1] == ',' {
		from--
	}
	f.replace(from, to, "")
}

func (f *File) replace(from, to int, text string) { f.text = f.text[:from] + text + f.text[to:] }

// Write stores the text with the mode that it was read with, and behind the same link.
func (f *File) Write() error {
	if err := os.MkdirAll(filepath.Dir(f.target), 0o700); err != nil {
		return err
	}
	if old, err := os.ReadFile(f.target); err == nil && string(old) == f.text {
		return nil
	}
	return renameio.WriteFile(f.target, []byte(f.text), f.mode, renameio.WithStaticPermissions(f.mode), renameio.WithTempDir(filepath.Dir(f.target)))
}

// Encode gives a value as a person would write it.
func Encode(value any) string {
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	_ = out.Encode(value) //nolint:errchkjson // Callers pass strings, and what came as JSON.
	return strings.TrimSpace(text.String())
}
