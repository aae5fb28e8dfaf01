package jsonfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// Get returns the value at a path of keys, or with no keys the whole object.
func (f *File) Get(keys ...string) gjson.Result {
	value := f.find(keys)
	if value == nil {
		return gjson.Result{}
	}
	return gjson.Parse(hujson.Value{Value: value.Value}.String())
}

// Set stores raw at a path of keys, and creates any objects on the way.
// It panics if raw is not JSON: pass a constant or the result of Encode.
func (f *File) Set(raw string, keys ...string) {
	parsed, err := hujson.Parse([]byte(raw))
	if err != nil {
		panic(err)
	}
	value := &f.root
	for _, key := range keys {
		if asObject(value) == nil {
			value.Value = &hujson.Object{}
		}
		object := asObject(value)
		if indexOf(object, key) < 0 {
			prepend(object, key)
		}
		value = &object.Members[indexOf(object, key)].Value
	}
	value.Value = parsed.Value
}

// prepend adds a null member, indented like the one that follows it.
func prepend(object *hujson.Object, key string) {
	member := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	}
	if len(object.Members) > 0 {
		member.Name.BeforeExtra = object.Members[0].Name.BeforeExtra
	}
	object.Members = slices.Insert(object.Members, 0, member)
}

// Delete removes the value at a path of keys, if there is one.
// Deleting what Set added restores the original bytes.
func (f *File) Delete(keys ...string) {
	last := len(keys) - 1
	object := asObject(f.find(keys[:last]))
	i := indexOf(object, keys[last])
	if i < 0 {
		return
	}
	object.Members = slices.Delete(object.Members, i, i+1)
	if i > 0 && i == len(object.Members) {
		// hujson writes a trailing comma if the last value has space after it.
		value := &object.Members[i-1].Value
		object.AfterExtra, value.AfterExtra = slices.Concat(value.AfterExtra, object.AfterExtra), nil
	}
}

// find returns nil if there is no value at the path.
func (f *File) find(keys []string) *hujson.Value {
	value := &f.root
	for _, key := range keys {
		object := asObject(value)
		i := indexOf(object, key)
		if i < 0 {
			return nil
		}
		value = &object.Members[i].Value
	}
	return value
}

// asObject returns nil if value is nil or of another kind.
func asObject(value *hujson.Value) *hujson.Object {
	if value == nil {
		return nil
	}
	object, _ := value.Value.(*hujson.Object)
	return object
}

// indexOf finds the member named key, or returns -1. Of duplicates it takes the last, as the
// agents' JavaScript does. hujson's own Find and Patch take the first.
func indexOf(object *hujson.Object, key string) int {
	if object == nil {
		return -1
	}
	for i, member := range slices.Backward(object.Members) {
		if member.Name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

// Encode returns value as JSON, with <, > and & left readable.
func Encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Callers pass only strings and decoded JSON, which cannot fail.
	return strings.TrimSpace(text.String())
}
