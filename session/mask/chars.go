package mask

import (
	"iter"
	"strings"
)

func isUpper(c byte) bool    { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool    { return c >= 'a' && c <= 'z' }
func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isLetter(c byte) bool   { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool    { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool      { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f' }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isSpace(c byte) bool    { return c <= ' ' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }
func isNameChar(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// isTokenChar covers base64 in both of its alphabets.
func isTokenChar(c byte) bool { return isNameChar(c) || c == '+' || c == '/' || c == '~' }

// isWordChar ends a word at a space, a quote, or the punctuation and letters of scripts that are written
// without spaces. In UTF-8 those start with 0xE2 or more.
func isWordChar(c byte) bool { return c > ' ' && !isQuote(c) && c < 0xE2 }

func not(is func(byte) bool) func(byte) bool { return func(c byte) bool { return !is(c) } }

func count(text string, is func(byte) bool) (n int) {
	for i := range len(text) {
		if is(text[i]) {
			n++
		}
	}
	return n
}

func all(text string, is func(byte) bool) bool { return count(text, is) == len(text) }

func longestRun(text string, is func(byte) bool) (longest int) {
	run := 0
	for i := range len(text) {
		if run++; !is(text[i]) {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// skip returns the first place from i on that is not of this class.
func (f *finder) skip(i int, is func(byte) bool) int {
	for i < len(f.text) && is(f.text[i]) {
		i++
	}
	return i
}

// byteAt is 0 outside the text.
func (f *finder) byteAt(i int) byte {
	if i < 0 || i >= len(f.text) {
		return 0
	}
	return f.text[i]
}

// after returns the place after whichever of the lower-case texts stands at i, or else i.
func (f *finder) after(i int, texts ...string) int {
	for _, text := range texts {
		if strings.HasPrefix(f.lower[i:], text) {
			return i + len(text)
		}
	}
	return i
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// listed reports whether a word is in a list that has a space around each of its words.
func listed(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		// A word with a space at its own start or end may match at the very edge of the list.
		start := from + i
		if from = start + len(word); start > 0 && list[start-1] == ' ' && from < len(list) && list[from] == ' ' {
			return true
		}
	}
	return false
}

// segments splits a name where its case or its class of characters changes: getHTTPToken2 has get,
// HTTP, Token and 2.
func segments(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(name); {
			end := segmentEnd(name, start)
			if isAlnum(name[start]) && !yield(name[start:end]) {
				return
			}
			start = end
		}
	}
}

func segmentEnd(name string, start int) int {
	end := start + 1
	extend := func(is func(byte) bool) {
		for end < len(name) && is(name[end]) {
			end++
		}
	}
	switch c := name[start]; {
	case isDigit(c):
		extend(isDigit)
	case isUpper(c) && end < len(name) && isUpper(name[end]):
		if extend(isUpper); end < len(name) && isLower(name[end]) {
			end--
		}
	case isLetter(c):
		extend(isLower)
	}
	return end
}
