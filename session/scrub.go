package session

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Limits on text, in bytes.
const (
	labelLimit   = 128
	previewLimit = 240
	pathLimit    = 1024
	scanLimit    = 2048 // how much of a long text a preview is made from
)

const mask = "•••"

// Scrub strips control sequences from text and masks its secrets. Lines and
// tabs stay.
func Scrub(text string) string {
	text = StripControls(text)
	lower := strings.ToLower(text)
	for _, rule := range secretRules() {
		if rule.mayMatch(lower) {
			text = rule.pattern().ReplaceAllString(text, "${keep}"+mask+"${tail}")
		}
	}
	return maskOpaqueRuns(text)
}

// Preview is the start of Scrub's result, on one line.
func Preview(text string) string {
	if text == "" {
		return ""
	}
	if len(text) > scanLimit {
		// Half a secret would match no rule, so end between words.
		text = text[:max(0, strings.LastIndexAny(text[:scanLimit], " \t\n"))] + "…"
	}
	return cut(oneLine(Scrub(text)), previewLimit)
}

// Label makes a name or an id fit to show. It masks nothing.
func Label(text string) string {
	if len(text) <= labelLimit && printable(text) {
		return text
	}
	return cut(oneLine(StripControls(text)), labelLimit)
}

// printable is true of nearly all text, and quick to tell.
func printable(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// StripControls strips all that a terminal would obey rather than show, except line
// feeds and tabs.
func StripControls(text string) string {
	if printable(text) {
		return text
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return -1
		}
		return r
	}, stripEscapes(text))
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r == 0x7f || r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func oneLine(text string) string {
	if !strings.ContainsAny(text, "\n\t") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// cut also copies, so that a short text does not keep a long line in memory.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// A secretRule masks what its pattern matches, less the groups keep and tail.
// Compiling the patterns would take a tenth of a hook's time, so a rule is
// tried only on text that holds one of its hints.
type secretRule struct {
	hints   string // separated by spaces
	pattern func() *regexp.Regexp
}

func (r secretRule) mayMatch(lower string) bool {
	for hint := range strings.FieldsSeq(r.hints) {
		if strings.Contains(lower, hint) {
			return true
		}
	}
	return false
}

var secretRules = sync.OnceValue(func() []secretRule {
	const (
		word  = `(?:secrets?|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|auth)key|cookie|(?:\b|_)(?:key|pass|pwd?|sig|auth))(?:[_-][\w-]*)?`
		hints = "secret token pass credential key pw sig auth cookie"
		value = `(?:\\?"[^"\s][^"]*"?|'[^'\s][^']*'?|[^\s"'&;]+)`
	)
	rule := func(hints, pattern string) secretRule {
		return secretRule{hints, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
	}
	return []secretRule{
		rule("-----begin", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)`),
		rule("bearer authorization", `(?i)(?P<keep>authorization["']?\s*[:=]\s*["']?(?:(?:basic|bearer|token)\s+)?|\bbearer\s+)[^\s"']{4,}`),
		rule("://", `(?P<keep>://[^\s/:@]*:)[^\s/]+(?P<tail>@)`),
		rule("://", `(?P<keep>https?://)[^\s/:@]{16,}(?P<tail>@)`),
		rule("hooks", `(?P<keep>hooks\.slack\.com/services/|/api/webhooks/)[\w/-]+`),
		rule(hints, `(?i)(?P<keep>`+word+`(?:\s*=|:\s|\\?["']\s*[:=])\s*)`+value),
		rule(hints, `(?i)(?P<keep>(?:["']|\s-\w+\s)[\w-]*`+word+`:)`+value),
		rule(hints, `(?i)(?P<keep>(?:\s--?[\w-]*`+word+`|\baws_\w*`+word+`|\b(?:password|passphrase|secret|token|api key) is)\s+)(?:[^\s"'&;|-][^\s"'&;]*|"[^"]*"?|'[^']*'?)`),
		rule("-stdin sudo", `(?P<keep>\b(?:echo|printf)\s+)[^|;&]+?(?P<tail>\s*\|[^|;&]*(?:-stdin|sudo\s+-S))`),
		rule("secret redis-cli", `(?P<keep>secret set\b[^|;&]*?\s(?:--body|-b)[\s=]+|redis-cli\b[^|;&]*?\s-a\s+)`+value),
		rule("curl", `(?P<keep>\s(?:-u|--user)[\s=]*["']?[^\s:]+:)[^\s"']+`),
		rule("mysql mariadb", `(?P<keep>\s-p)`+value),
		rule("sshpass login", `(?P<keep>(?:sshpass|login)\b[^|;&]*?\s-p\s*)`+value),
		rule("sk- k_live_ k_test_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox akia asia aiza npm_ hf_ pypi- hvs. eyj",
			`\b(?:sk-[\w-]{12,}|[sr]k_(?:live|test)_\w{8,}|gh[pousr]_\w{12,}|github_pat_\w{12,}|glpat-[\w-]{12,}|xox[a-z]-[\w-]{8,}|`+
				`A[KS]IA[A-Z0-9]{12,}|AIza[\w-]{20,}|(?:npm|hf)_[A-Za-z0-9]{24,}|(?:pypi-|hvs\.)[\w-]{20,}|eyJ[\w-]{8,}\.[\w.-]{8,})`),
	}
})

// maskOpaqueRuns masks long runs of letters and digits that no person would
// write: keys of a make that no rule knows. Commit hashes go with them.
func maskOpaqueRuns(text string) string {
	const opaqueLength = 32
	if len(text) < opaqueLength {
		return text
	}
	separates := func(r rune) bool {
		return r >= utf8.RuneSelf || r != '+' && r != '/' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	for run := range strings.FieldsFuncSeq(text, separates) {
		if len(run) < opaqueLength {
			continue
		}
		// Slashes part a path, unless it has the capitals of base64.
		if capitals := len(run) - len(strings.Map(dropCapital, run)); capitals > len(run)/3 {
			text = strings.Replace(text, run, mask, 1)
		}
		for part := range strings.SplitSeq(run, "/") {
			if len(part) >= opaqueLength && strings.ContainsAny(part, "0123456789") {
				text = strings.Replace(text, part, mask, 1)
			}
		}
	}
	return text
}

func dropCapital(r rune) rune {
	if unicode.IsUpper(r) {
		return -1
	}
	return r
}
