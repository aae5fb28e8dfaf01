package mask

import (
	"math"
	"regexp"
	"strings"
	"sync"
)

// vendorRule is one of gitleaks' rules for a vendor's tokens.
type vendorRule struct {
	keywords string // parted by spaces; the pattern is tried only near one
	pattern  string
	group    int     // that holds the secret; with 0, the first that matched anything
	entropy  float64 // the least that a real token has, in bits for each character
}

var compiled sync.Map // a pattern's *regexp.Regexp, by its text

func (r *vendorRule) regexp() *regexp.Regexp {
	re, ok := compiled.Load(r.pattern)
	if !ok {
		re, _ = compiled.LoadOrStore(r.pattern, regexp.MustCompile(r.pattern))
	}
	return re.(*regexp.Regexp)
}

// vendorTokens tries the rules on each word that could be a token, with some text before it for the rules
// that go by a vendor's name.
func (f *finder) vendorTokens() {
	const shortest, lead = 15, 48
	for i := f.skip(0, not(isTokenChar)); i < len(f.text); i = f.skip(i, not(isTokenChar)) {
		word := span{i, f.skip(i, func(c byte) bool { return isTokenChar(c) || c == '=' || c == ':' || c == '|' || c == '%' })}
		if i = word.end; word.end-word.start < shortest || !hasRandomPart(f.at(word)) {
			continue
		}
		f.prefixedToken(word)
		around := span{max(0, word.start-lead), word.end}
		for r := range vendorRules {
			f.applyRule(&vendorRules[r], around)
		}
	}
}

// hasRandomPart spares the rules nearly every path and long name.
func hasRandomPart(word string) bool {
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("/=:", r) }) {
		if len(part) >= 12 && (count(part, isDigit) > 2 || wordShare(part) < 0.7) {
			return true
		}
	}
	return len(word) >= 30 && looksRandom(word)
}

func (f *finder) applyRule(rule *vendorRule, around span) {
	for keyword := range strings.SplitSeq(rule.keywords, " ") {
		if !strings.Contains(f.lower[around.start:around.end], keyword) {
			continue
		}
		for _, match := range rule.regexp().FindAllStringSubmatchIndex(f.at(around), -1) {
			secret := rule.secretIn(match)
			secret = span{around.start + secret.start, around.start + secret.end}
			if entropy(f.at(secret)) >= rule.entropy && !isWords(f.at(secret)) {
				f.secrets, f.cues = append(f.secrets, secret), append(f.cues, secret.start)
			}
		}
		return
	}
}

func (r *vendorRule) secretIn(match []int) span {
	const shortest = 8 // A shorter group is a part of the token.
	for group := max(1, r.group); 2*group < len(match); group++ {
		if match[2*group+1]-match[2*group] >= shortest {
			return span{match[2*group], match[2*group+1]}
		}
	}
	return span{match[0], match[1]}
}

func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, n := range counts {
		if share := float64(n) / float64(len(text)); n > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// prefixedToken knows the commonest prefixes at any length. The rules want the exact one, which a token
// loses when it is cut, or when its vendor changes the format.
func (f *finder) prefixedToken(word span) {
	const prefixes = "sk- sk_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- xox xapp- AKIA ASIA AIza ya29. GOCSPX- eyJ " +
		"npm_ hf_ pypi- hvs. gsk_ xai- pplx- r8_ sbp_ sb_secret_ tskey- dckr_pat_ dop_v1_ shpat_ lin_api_ ntn_ figd_ nvapi- lsv2_ SG. ATATT AGE-SECRET-KEY-"
	for start := word.start; start < word.end; start = f.skip(start, isNameChar) + 1 {
		token := span{start, f.skip(start, isNameChar)}
		for prefix := range strings.SplitSeq(prefixes, " ") {
			if rest, ok := strings.CutPrefix(f.at(token), prefix); ok && len(rest) >= 12 && (count(rest, isDigit) > 2 || looksRandom(rest)) {
				token.end = start + len(strings.TrimRight(f.text[start:f.skip(start, func(c byte) bool { return isNameChar(c) || c == '=' })], "."))
				f.secrets, f.cues = append(f.secrets, token), append(f.cues, start)
			}
		}
	}
}

// privateKeys masks from the head of a key to its foot, or with none to the end of the text.
func (f *finder) privateKeys() {
	f.each("-----begin ", func(at int) int {
		const longestHead = 64
		if !strings.Contains(f.lower[at:min(len(f.text), at+longestHead)], "private key") {
			return at
		}
		end := len(f.text)
		if foot := strings.Index(f.lower[at:], "-----end "); foot >= 0 {
			end = f.skip(at+foot, func(c byte) bool { return c == '-' || c == ' ' || isUpper(c) || isDigit(c) })
			end = at + len(strings.TrimRight(f.text[at:end], " "))
		}
		// Someone who only names the head has no key after it.
		if longestRun(f.text[at:end], func(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }) >= 16 || strings.Contains(f.text[at:end], "\n") {
			f.secrets = append(f.secrets, span{at, end})
		}
		return end
	})
	f.each("private-lines: ", func(at int) int { // PuTTY's format
		f.secrets = append(f.secrets, span{at, len(f.text)})
		return len(f.text)
	})
}
