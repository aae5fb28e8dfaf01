package format

import (
	"strings"
	"unicode"
)

// ModelName turns a model's id into its name: no provider, region, date or
// revision, and dots in the version.
func ModelName(id string) string {
	name := id[strings.LastIndexByte(id, '/')+1:]
	name, _, _ = strings.Cut(name, "[")
	name, _, _ = strings.Cut(name, "@")
	for {
		scope, rest, ok := strings.Cut(name, ".")
		if !ok || strings.ContainsAny(scope, digits) || strings.IndexAny(rest, digits) == 0 {
			break
		}
		name = rest
	}
	var words []string
	for word := range strings.SplitSeq(name, "-") {
		last := len(words) - 1
		if last >= 0 && endsName(word) {
			break
		}
		if last >= 0 && isVersion(word) && isVersion(words[last]) {
			words[last] += "." + word
		} else if word != "" {
			words = append(words, capitalize(word))
		}
	}
	if len(words) == 0 {
		return id
	}
	return strings.Join(words, " ")
}

// ShortModelName is ModelName without "Preview", and without a brand that a family's name follows:
// "Opus 5.6" says what it is, but "5.4 Mini" does not.
func ShortModelName(id string) string {
	name, _, _ := strings.Cut(ModelName(id), " Preview")
	if short := WithoutBrand(name); strings.IndexAny(short, digits) != 0 {
		return short
	}
	return name
}

// WithoutBrand drops the first of three or more words from a model's name.
func WithoutBrand(name string) string {
	if _, short, _ := strings.Cut(name, " "); strings.Contains(short, " ") {
		return short
	}
	return name
}

const digits = "0123456789"

// endsName is true of a date, "latest" and a revision such as v1:0.
func endsName(word string) bool {
	return word == "latest" ||
		strings.HasPrefix(word, "20") && len(word) >= 4 && strings.Trim(word, digits) == "" ||
		strings.HasPrefix(word, "v") && strings.Trim(word[1:], digits) == ":"
}

func isVersion(word string) bool {
	return word != "" && len(word) <= 2 && strings.Trim(word, digits) == ""
}

// capitalize treats a word with no vowel as initials (GPT), and leaves a code like o3 alone.
func capitalize(word string) string {
	switch {
	case strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }), len(word) < 2, !unicode.IsLetter(rune(word[1])):
		return word
	case !strings.ContainsAny(word, "aeiouy"):
		return strings.ToUpper(word)
	default:
		return strings.ToUpper(word[:1]) + word[1:]
	}
}
