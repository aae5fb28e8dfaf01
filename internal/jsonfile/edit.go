package jsonfile

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Edits splice the text. A syntax tree would take hundreds of times the file's size.

const jsonSpace = " \t\r\n"

// Get returns the value at a path of keys, or with no keys the whole object.
func (f *File) Get(keys ...string) gjson.Result {
	_, value := f.find(keys)
	return value
}

// find returns the key and the value at a path, each with its Index in the text. Of duplicate keys it
// takes the last, as the agents' JavaScript does. gjson's own Get takes the first.
func (f *File) find(keys []string) (key, value gjson.Result) {
	value = gjson.Parse(f.text)
	for _, name := range keys {
		object := value
		if key, value = (gjson.Result{}), (gjson.Result{}); !object.IsObject() {
			break
		}
		for k, v := range object.ForEach {
			if k.Str == name {
				key, value = k, v
			}
		}
	}
	return key, value
}

func (f *File) splice(start, end int, text string) { f.text = f.text[:start] + text + f.text[end:] }

// Set stores raw at a path of keys, and creates any objects on the way.
// It panics if raw is not JSON: pass a constant or the result of Encode.
func (f *File) Set(raw string, keys ...string) {
	if !json.Valid([]byte(raw)) {
		panic("jsonfile: not JSON: " + raw)
	}
	last := len(keys) - 1
	if old := f.Get(keys...); old.Exists() {
		f.splice(old.Index, old.Index+len(old.Raw), raw)
		return
	}
	if !f.Get(keys[:last]...).IsObject() {
		f.Set("{}", keys[:last]...)
	}
	// The new member goes first, indented like the one that follows it.
	start, member := f.Get(keys[:last]...).Index+1, Encode(keys[last])+": "+raw
	if next := f.skipSpace(start); f.text[next] != '}' {
		member = f.text[start:next] + member + ","
	}
	f.splice(start, start, member)
}

// Delete removes the value at a path of keys, if there is one.
// Deleting what Set added restores the original bytes.
func (f *File) Delete(keys ...string) {
	key, value := f.find(keys)
	if !value.Exists() {
		return
	}
	start, end := strings.LastIndexAny(f.text[:key.Index], "{,")+1, value.Index+len(value.Raw)
	if next := f.skipSpace(end); f.text[next] == ',' {
		end = next + 1
	} else if f.text[start-1] == ',' {
		start--
	}
	f.splice(start, end, "")
}

// skipSpace returns the index of the first token at or after i.
func (f *File) skipSpace(i int) int {
	return len(f.text) - len(strings.TrimLeft(f.text[i:], jsonSpace))
}

// IsEmpty reports whether there is an object with no members at a path of keys.
func (f *File) IsEmpty(keys ...string) bool {
	object := f.Get(keys...)
	return object.IsObject() && f.text[f.skipSpace(object.Index+1)] == '}'
}

// Encode returns value as JSON, with <, > and & left readable.
func Encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Callers pass only strings and decoded JSON, which cannot fail.
	return strings.TrimSpace(text.String())
}

// EncodeIndented is Encode for a whole file that a person may read.
func EncodeIndented(value any) string { return gjson.Get(Encode(value), "@pretty").Raw }
