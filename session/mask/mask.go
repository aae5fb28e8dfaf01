// Package mask hides the secrets in a text. It finds them by a vendor's token format, or by what stands
// around them: a telling name, a header, a URL, or the option of a known program.
//
// Every hook links this package, so it does no work at start-up, and compiles a pattern only for a
// text that has the pattern's keyword. Its time is linear in the text's length.
package mask

import (
	"cmp"
	"slices"
	"strings"
)

//go:generate go run ./gen

// Mark stands in for a secret.
const Mark = "•••"

// Secrets returns text with each secret replaced by Mark.
func Secrets(text string) string {
	f := finder{text: text, lower: lowerASCII(text)}
	f.privateKeys()
	f.vendorTokens()
	f.urls()
	f.words()
	f.randomWords()
	return f.masked()
}

// finder collects the places of secrets. The rules see the original text, and may overlap.
type finder struct {
	text, lower string
	secrets     []span
	// cues are where the text speaks of secrets. A random-looking word near one is taken for a secret.
	cues []int
	// passwordCues are where it speaks of one that a person may have made up.
	passwordCues []int
}

type span struct{ start, end int }

func (f *finder) at(s span) string { return f.text[s.start:s.end] }

// consider masks a value if it could be a secret, given how sure its surroundings make us.
func (f *finder) consider(value span, c confidence) {
	if value.start < value.end && isSecret(f.at(value), c) {
		f.secrets = append(f.secrets, value)
	}
}

// isMasked is true inside the secret that was found last, where no rule need look again.
func (f *finder) isMasked(s span) bool {
	last := len(f.secrets) - 1
	return last >= 0 && f.secrets[last].start <= s.start && s.end+len("=") < f.secrets[last].end
}

func (f *finder) masked() string {
	if len(f.secrets) == 0 {
		return f.text
	}
	slices.SortFunc(f.secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range f.secrets {
		if i == 0 || s.start > done {
			out.WriteString(f.text[done:s.start] + Mark)
		}
		done = max(done, s.end)
	}
	return out.String() + f.text[done:]
}

// words applies the rules that start from a name or a program.
func (f *finder) words() {
	for i := f.skip(0, not(isLetter)); i < len(f.text); i = f.skip(i, not(isLetter)) {
		word := span{i, f.skip(i, isNameChar)}
		for !isAlnum(f.text[word.end-1]) {
			word.end--
		}
		f.command(word)
		f.assignment(word)
		i = word.end
	}
}

// each calls found with the place of every occurrence of a lower-case text. It goes on from where found says.
func (f *finder) each(text string, found func(at int) (next int)) {
	for from := 0; from < len(f.lower); {
		i := strings.Index(f.lower[from:], text)
		if i < 0 {
			return
		}
		from = max(from+i+len(text), found(from+i))
	}
}

// IsKeyBody is true of a full line of base64 as PEM and OpenSSH wrap it. A part of a file, such as a hunk in the middle
// of a private key, has no other sign of what it is.
func IsKeyBody(line string) bool {
	const pemWidth, sshWidth = 64, 70
	line = strings.TrimSpace(line)
	return (len(line) == pemWidth || len(line) == sshWidth) && line != strings.ToLower(line) && line != strings.ToUpper(line) &&
		strings.Trim(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=") == ""
}
