// Package jsonfile reads a user's settings as the agent does, and edits them so that every byte that
// need not change stays.
package jsonfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf16"

	"agent-hud/internal/regular"
)

const (
	byteOrderMark = "\uFEFF"
	// utf16Mark is byteOrderMark in little-endian UTF-16, the only kind that an agent is known to read.
	utf16Mark = "\xff\xfe"
	// maxSize is the largest settings file that an agent is known to read.
	maxSize = 2 << 20
)

// File is a JSON object read from disk, with its layout and encoding.
type File struct {
	// Existed is false if there was no file to read.
	Existed bool

	path            string
	hasBOM, isUTF16 bool
	text            string // valid JSON, without the mark
}

// Read loads the object at path. A missing or empty file is an empty object.
func Read(path string) (*File, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		f := &File{path: path}
		return f, f.parse(nil)
	}
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%s is a broken link, or out of reach: %w", path, err)
	}
	content, err := regular.Read(path, maxSize)
	if regular.Refused(err) {
		return nil, fmt.Errorf("%s must be a regular file of at most %d MiB", path, maxSize>>20)
	} else if err != nil {
		return nil, err
	}
	f := &File{Existed: true, path: path}
	if err := f.parse(content); err != nil {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return f, nil
}

func (f *File) parse(content []byte) error {
	text := string(content)
	if f.isUTF16 = strings.HasPrefix(text, utf16Mark); f.isUTF16 {
		units := make([]uint16, len(content)/2)
		_, _ = binary.Decode(content, binary.LittleEndian, units) // They fit.
		if text = string(utf16.Decode(units)); !bytes.Equal(toUTF16(text), content) {
			return errors.New("not valid UTF-16")
		}
	}
	if strings.Contains(text, "\x00") {
		return errors.New("not UTF-8, nor little-endian UTF-16 with a byte-order mark")
	}
	if f.text, f.hasBOM = strings.CutPrefix(text, byteOrderMark); strings.TrimSpace(f.text) == "" {
		f.text = "{}\n"
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(f.text), new(json.RawMessage))); bad {
		line := 1 + strings.Count(f.text[:max(0, syntax.Offset-1)], "\n")
		return fmt.Errorf("not valid JSON at line %d: %w", line, syntax)
	}
	if !f.Get().IsObject() {
		return errors.New("not a JSON object")
	}
	return nil
}

func toUTF16(text string) []byte {
	content, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text))) // Any []uint16 encodes.
	return content
}

// content is the text in the file's own encoding.
func (f *File) content() []byte {
	switch {
	case f.isUTF16:
		return toUTF16(byteOrderMark + f.text)
	case f.hasBOM:
		return []byte(byteOrderMark + f.text)
	default:
		return []byte(f.text)
	}
}

// Write replaces the file atomically, and keeps its mode and any link to it. An unchanged file is not touched.
func (f *File) Write() error {
	content, path := f.content(), f.path
	if regular.Holds(path, content) {
		return nil
	}
	if len(content) > maxSize {
		return fmt.Errorf("%s would grow past %d MiB, and no longer be read", path, maxSize>>20)
	}
	return regular.Replace(path, content)
}
