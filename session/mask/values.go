package mask

import (
	"slices"
	"strings"
)

// confidence is how sure a value's surroundings make us that it is a secret. The less sure, the more
// the value itself must look like one.
type confidence int

const (
	unlikely  confidence = iota
	possible             // it must look random
	plausible            // it must be long, and more than words
	likely               // it must be more than a word or a name from code
	certain              // it must be more than a stand-in
)

// shortestRandom is the shortest text that can be told to be random.
const shortestRandom = 10

func isSecret(value string, c confidence) bool {
	switch {
	case c == unlikely, isStandIn(value), isSentence(value):
		return false
	case c == certain:
		return true
	case c == likely:
		return !isWords(value)
	case c == plausible:
		return len(value) >= 8 && !isWords(value)
	}
	return looksRandom(value) || looksLikePassword(value) || len(value) >= 16 && all(strings.ReplaceAll(value, "-", ""), isHex)
}

// isSentence is true of a label or a message about a secret.
func isSentence(value string) bool {
	return strings.Count(value, " ") >= 2 && mentionsSecret(value) && !strings.ContainsAny(value, signsOutsideProse) && !looksRandom(value)
}

const standInWords = " true false yes no on off null nil none undefined empty required optional string str text bytes bool boolean int number any " +
	"redacted hidden masked omit include always never auto default read write inherit bearer basic same-origin "

// isStandIn is true of what stands in a secret's place: a variable, a path, a template, a small number.
func isStandIn(value string) bool {
	first, last := value[0], value[len(value)-1]
	switch letters := count(value, isLetter); {
	case listed(standInWords, lowerASCII(value)), strings.HasPrefix(value, Mark), strings.HasPrefix(value, "required|"), strings.Trim(value, "*xX.-_…") == "":
		return true
	case count(value, isDigit) <= 5 && letters == 0, letters <= 2 && len(value) <= 6 && isDigit(first):
		return true
	case first == '$':
		name := strings.TrimPrefix(value[1:], "env:")
		return strings.HasPrefix(name, "{") || strings.HasPrefix(name, "(") || count(name, isLower) == 0 && all(name, isTokenChar) || name != "" && isWords(name)
	case first == '<' && (last == '>' || all(value[1:], isLetter)),
		(first == '{' && last == '}' || first == '[' && last == ']') && !isMadeUp(value[1:len(value)-1]),
		first == '%' && (last == '%' || len(value) == 2), strings.HasPrefix(value, "{{"), strings.HasPrefix(value, "#{"):
		return true
	}
	return strings.Contains(value, "://") || strings.HasPrefix(value, "arn:") || isPath(value)
}

func isPath(value string) bool {
	value = strings.TrimLeft(value, "@<")
	path, _, _ := strings.Cut(value, ":") // before a line number
	dot := strings.LastIndexByte(path, '.')
	hasExtension := dot > 0 && listed(" go py js ts tsx rs rb java c h md txt json yaml yml toml pem key crt pub env conf cfg ini log sh jks p12 ", path[dot+1:])
	rooted := strings.HasPrefix(strings.TrimLeft(path, "~."), "/")
	return all(path, isTokenChar) && !looksRandom(path) && (rooted || (strings.Contains(path, "/") || hasExtension) && wordShare(path) > 0.6)
}

// isWords is true of a plain word, and of a name or an expression from code. A passphrase is told from
// those by its many words, none of which speaks of secrets.
func isWords(value string) bool {
	if call := strings.IndexAny(value, "([<"); call > 1 && !looksLikePassword(value) {
		if value = value[:call]; all(value, isNameChar) && count(value, isUpper) == 0 && !isMadeUp(value) && len(value) >= 4 {
			return true // a function, such as bin2hex
		}
	}
	value = withoutTechnicalTerms(strings.TrimRight(strings.TrimLeft(value, "&*!@:"), "!?"))
	if !all(value, func(c byte) bool { return isLetter(c) || strings.IndexByte("_-.:>?/ ", c) >= 0 || c >= 0x80 }) || looksRandom(value) {
		return false
	}
	words, longest := 0, 0
	for word := range segments(value) {
		words, longest = words+1, max(longest, len(word))
	}
	mayBePassphrase := words >= 4 || strings.Count(value, "-") >= 2 || longest > 15
	return !mayBePassphrase || words > 1 && mentionsSecret(value)
}

// withoutTechnicalTerms drops the usual names that have digits.
func withoutTechnicalTerms(value string) string {
	if count(value, isDigit) == 0 {
		return value
	}
	const terms = "base64 base32 sha256 sha512 sha1 md5 oauth2 auth0 utf8 utf-8 x509 hs256 rs256 es256 aes256 aes-256 ed25519 pbkdf2 argon2 pkcs12 uuid4 k8s ec2 2fa i18n"
	for term := range strings.SplitSeq(terms, " ") {
		if i := strings.Index(lowerASCII(value), term); i >= 0 {
			value = value[:i] + "_" + value[i+len(term):]
		}
	}
	return value
}

// looksRandom is true of a run of letters and digits that is mostly not made of words.
func looksRandom(value string) bool {
	value = withoutTechnicalTerms(value)
	alnums := count(value, isAlnum)
	return alnums >= shortestRandom && longestRun(value, isAlnum) >= 8 && count(value, isLetter)*5 > alnums &&
		(wordShare(value) < 0.55 || alnums >= 16 && alnums*10 < segmentCount(value)*27)
}

func segmentCount(value string) (n int) {
	for range segments(value) {
		n++
	}
	return n
}

// wordShare is the share of a value's letters and digits that are in segments which could be spoken.
func wordShare(value string) float64 {
	isConsonant := func(c byte) bool { return strings.IndexByte("aeiouy", c|0x20) < 0 }
	spoken := 0
	for word := range segments(value) {
		consonants := longestRun(word, isConsonant)
		if len(word) >= 3 && consonants < len(word) && consonants <= 3+len(word)/8 && count(word, isConsonant)*7 <= len(word)*6 ||
			listed(" by id to of in on is as db ui v src cmd pkg tmp cfg ssh ssl tls http https xml html sql www ", lowerIfNeeded(word)) {
			spoken += len(word)
		}
	}
	return float64(spoken) / float64(max(1, count(value, isAlnum)))
}

// looksLikePassword is true of the mixture that password rules ask for.
func looksLikePassword(value string) bool {
	return len(value) >= 8 && count(value, isLetter) >= 3 && count(value, isDigit) > 0 && !strings.ContainsAny(value, "/= {[") &&
		(strings.ContainsAny(value, "!^") || count(value, isUpper) > 0 && count(value, isLower) > 0 && !hasSuffixLikeAFile(value) && strings.ContainsAny(value[1:], signs))
}

// isMadeUp is true of a password as people make one: a few words with some digits, and perhaps a sign.
func isMadeUp(value string) bool {
	if looksLikePassword(value) {
		return true
	}
	value = withoutTechnicalTerms(value)
	if len(value) < 9 || hasSuffixLikeAFile(value) || strings.ContainsAny(value, "/ ") || mentionsSecret(value) || !isAlnum(value[0]) {
		return false
	} else if hasDigitsForLetters(value) {
		return true
	}
	words, numbers := 0, 0
	for segment := range segments(value) {
		if isDigit(segment[0]) {
			numbers++
		} else if words++; len(segment) < 3 || listed(commonWords, lowerIfNeeded(segment)) {
			return false
		}
	}
	digit := strings.IndexAny(value, "0123456789")
	// A name in lower case sets its number apart, as in report_2024.
	joined := digit > 0 && isLetter(value[digit-1]) || count(value, isUpper) > 0 || strings.ContainsAny(value, signs)
	return words >= 1 && words <= 3 && numbers == 1 && joined && (count(value, isLetter) >= 6 || count(value, isLetter) == 5 && count(value, isDigit) >= 4)
}

// signs are those that people put in passwords, and seldom in names.
const (
	signs             = "!?" + signsOutsideProse
	signsOutsideProse = "#@$%&*+~^"
)

// commonWords are in sentences and names, and seldom in a passphrase.
const commonWords = " the and for are not you was should with from that this when then must your have been into test user data database error failed invalid " +
	"expired missing reset change update check prod staging service config "

// isPassphrase is true of four or more words in lower case, or three between spaces. A sentence or a name
// has little words, or speaks of secrets itself.
func isPassphrase(value string) bool {
	for _, separator := range []string{"-", ".", "_", " "} {
		words := strings.Split(value, separator)
		if len(words) >= 4 || separator == " " && len(words) == 3 {
			return len(words) <= 8 && !mentionsSecret(value) && !slices.ContainsFunc(words, func(word string) bool {
				return len(word) < 4 || !all(word, isLower) || listed(commonWords, word)
			})
		}
	}
	return false
}

// hasSuffixLikeAFile is also true of an address, a version and a place in a file: main.go#L12.
func hasSuffixLikeAFile(value string) bool {
	dot := strings.LastIndexByte(value, '.')
	suffix, _, _ := strings.Cut(value[dot+1:], "#")
	return dot >= 0 && len(suffix) <= 5 && count(suffix, isUpper) == 0 && (all(suffix, isLower) || all(suffix, isDigit) && dot > 0 && isDigit(value[dot-1]))
}

// hasDigitsForLetters is true of a spelling like s3cr3t, with a capital or a digit at the end as well.
func hasDigitsForLetters(value string) bool {
	swaps := 0
	for i := 1; i+1 < len(value); i++ {
		if strings.IndexByte("013457", value[i]) >= 0 && (isLetter(value[i-1]) || value[i-1] == '0') && isLower(value[i+1]) {
			swaps++
		}
	}
	return swaps > 0 && longestRun(value, isHex) < 7 && (isUpper(value[0]) || swaps > 1) && (isDigit(value[len(value)-1]) || swaps > 1)
}
