package host

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escaped gives the byte that a backslash and one more stand for.
var escaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unquote decodes a JSON string with one allocation, and gives "" for any other value.
// A broken escape becomes U+FFFD.
func unquote(raw []byte) string {
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	rest := raw[1 : len(raw)-1]
	var text strings.Builder
	text.Grow(len(rest))
	for {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 || i == len(rest)-1 {
			text.Write(rest)
			return text.String()
		}
		text.Write(rest[:i])
		if c := escaped[rest[i+1]]; c != 0 {
			text.WriteByte(c)
			rest = rest[i+2:]
		} else {
			r, size := unicodeEscape(rest[i:])
			text.WriteRune(r)
			rest = rest[i+size:]
		}
	}
}

// unicodeEscape decodes the \uXXXX, or the surrogate pair of them, that text starts with.
func unicodeEscape(text []byte) (r rune, size int) {
	first, ok := codeUnit(text)
	if !ok {
		return utf8.RuneError, 2
	}
	second, _ := codeUnit(text[6:])
	if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
		return pair, 12
	}
	return first, 6
}

func codeUnit(text []byte) (unit rune, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(n), err == nil
}
