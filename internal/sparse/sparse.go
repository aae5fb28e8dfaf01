// Package sparse passes a struct to encoding/json one field at a time, and only the fields that are set. Given the
// whole struct, that package first analyses every type in it, which would be a third of the status line's work.
//
// Fields are named by their json tags, in exact case. The tags' options are not read.
package sparse

import (
	"cmp"
	"encoding/json"
	"iter"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// Marshal is json.Marshal, as if every field were tagged omitempty and omitzero.
func Marshal(value any) ([]byte, error) { return encode(make([]byte, 0, 512), reflect.ValueOf(value)) }

func encode(out []byte, value reflect.Value) (_ []byte, err error) {
	if _, custom := value.Interface().(json.Marshaler); custom || reflect.Indirect(value).Kind() != reflect.Struct {
		encoded, err := json.Marshal(value.Interface())
		return append(out, encoded...), err
	}
	out, comma := append(out, '{'), ""
	for name, field := range fields(reflect.Indirect(value)) {
		if field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0 {
			continue
		}
		if out, err = encode(append(out, comma+`"`+name+`":`...), field); err != nil {
			return nil, err
		}
		comma = ","
	}
	return append(out, '}'), nil
}

// Unmarshal is json.Unmarshal.
func Unmarshal(raw []byte, pointer any) error {
	if !json.Valid(raw) {
		return json.Unmarshal(raw, pointer) // for its error
	}
	return decode(gjson.ParseBytes(raw), reflect.ValueOf(pointer).Elem())
}

func decode(from gjson.Result, into reflect.Value) (err error) {
	switch custom, isCustom := into.Addr().Interface().(json.Unmarshaler); {
	case isCustom:
		return custom.UnmarshalJSON([]byte(from.Raw))
	case into.Kind() == reflect.String && from.Type == gjson.String:
		into.SetString(from.Str)
	case into.Kind() == reflect.Pointer && from.Type != gjson.Null:
		into.Set(reflect.New(into.Type().Elem()))
		return decode(from, into.Elem())
	case into.Kind() == reflect.Struct && from.IsObject():
		for name, field := range fields(into) {
			if member := from.Get(name); member.Exists() {
				err = cmp.Or(err, decode(member, field))
			}
		}
	case into.Kind() == reflect.Map && into.Type().Key().Kind() == reflect.String && from.IsObject():
		into.Set(reflect.MakeMap(into.Type()))
		for name, member := range from.ForEach {
			value := reflect.New(into.Type().Elem()).Elem()
			err = cmp.Or(err, decode(member, value))
			into.SetMapIndex(reflect.ValueOf(name.Str).Convert(into.Type().Key()), value)
		}
	default:
		return json.Unmarshal([]byte(from.Raw), into.Addr().Interface())
	}
	return err
}

// fields lists a struct's fields by their names in JSON, with those of any embedded struct.
func fields(value reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) { visit(value, yield) }
}

func visit(value reflect.Value, yield func(string, reflect.Value) bool) (more bool) {
	for i := range value.NumField() {
		field := value.Type().Field(i)
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous && name == "" && field.Type.Kind() == reflect.Struct:
			if !visit(value.Field(i), yield) {
				return false
			}
		case field.IsExported() && name != "-" && !yield(cmp.Or(name, field.Name), value.Field(i)):
			return false
		}
	}
	return true
}
