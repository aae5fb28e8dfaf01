package mask

import "strings"

// valueLimit bounds the search for a value's end, which keeps the time linear.
const valueLimit = 4096

// assignment masks the value that follows a telling name, in any syntax.
func (f *finder) assignment(name span) {
	lower := f.lower[name.start:name.end]
	if lower == "identified" {
		f.sqlPassword(name)
	}
	if !mayBeTelling(lower) || f.isMasked(name) {
		return
	}
	c := nameConfidence(f.at(name))
	if c == unlikely {
		return
	}
	f.cues = append(f.cues, name.start)
	at, link := f.link(name)
	switch {
	case link == noLink, link == bySpace && (strings.HasSuffix(lower, "keys") || f.byteAt(f.skip(at, isNameChar)) == '=' && wordShare(f.text[at:f.skip(at, isNameChar)]) > 0.7):
	case strings.HasSuffix(lower, "authorization") && link == bySign:
		f.authorization(at)
	case strings.HasSuffix(lower, "cookie") && link == bySign:
		f.cookies(at)
	default:
		f.assigned(name, at, link, c)
	}
}

// link is what joins a name to its value.
type link int

const (
	noLink link = iota
	bySign      // =, :, => and the like
	byWord      // "is", in a sentence
	bySpace
	byCall // name("value"), or ("name", "value")
)

// link returns where the value of a name would start.
func (f *finder) link(name span) (int, link) {
	quoted := f.after(name.end, `\"`, `"`, `'`, "`")
	closed := f.after(quoted, "]", ")", "**")
	i := f.skip(closed, isBlank)
	if tag := f.elementText(name, i); tag > i {
		return tag, bySign
	}
	if next := f.afterValueField(i); next > i {
		return next, bySign
	}
	if sign := f.after(i, ":=", "=>", "?=", "||=", "??", "||", "===", "==", "<-", "->", ":-", "=", "："); sign > i {
		return f.skip(sign, isBlank), bySign
	}
	switch c := f.byteAt(i); {
	case c == ':' && f.byteAt(i+1) != ':':
		return f.afterColon(i), bySign
	case c == '>' && i == name.end && f.byteAt(name.start-1) != '/':
		return f.after(f.skip(i+1, isSpace), "<![cdata["), bySign
	case c == '(' || c == ',' && quoted > name.end:
		return f.skip(i+1, isSpace), byCall
	}
	if next := f.after(i, "is now ", "is: ", "is ", "was ", "to ", "as ", "of ", "be ", "ist ", "est ", "es ", "是", "为", "は"); next > i {
		return f.skip(next, isBlank), byWord
	} else if i > closed {
		return i, bySpace
	}
	return i, noLink
}

// elementText returns the start of an XML element's text, if the name is its tag and attributes follow.
func (f *finder) elementText(name span, i int) int {
	const longest = 200
	before := f.byteAt(name.start - 1)
	if end := strings.IndexAny(f.text[i:min(len(f.text), i+longest)], "<>"); (before == '<' || before == ':') && end > 0 && f.text[i+end] == '>' && isQuote(f.text[i+end-1]) {
		return i + end + 1
	}
	return i
}

// afterValueField passes the field that holds the value where the name is a field too, as in a
// Kubernetes env entry, an XML attribute or --name X --value Y.
func (f *finder) afterValueField(i int) int {
	field := f.skip(i, func(c byte) bool { return isSpace(c) || c == ',' || c == '-' || c == '"' })
	end := f.after(field, "value", "secret-string", "body")
	sign := f.skip(f.after(end, `"`), isBlank)
	if next := f.after(sign, "=", ":"); end > field && (next > sign || sign > end && f.byteAt(field-1) == '-') {
		return f.skip(next, isBlank)
	}
	return i
}

// afterColon also passes a type, as in `token: string = "…"`, and YAML's mark of a block.
func (f *finder) afterColon(colon int) int {
	i := f.skip(colon+1, isBlank)
	typeEnd := f.skip(f.after(i, "&'static ", "&"), isLetter)
	if sign := f.skip(typeEnd, isBlank); sign > typeEnd && f.byteAt(sign) == '=' {
		return f.skip(sign+1, isBlank)
	}
	if block := f.after(i, "|-", ">-", "|", ">"); f.byteAt(block) == '\n' {
		return f.skip(block, isSpace)
	}
	return i
}

// assigned judges the value at i by its name, its link and its quotes.
func (f *finder) assigned(name span, i int, by link, c confidence) {
	before := f.byteAt(name.start - 1)
	inQuery := before == '?' || before == '&' && f.byteAt(name.start-2) != '&'
	isVariable := count(f.at(name), isLower) == 0 && before != '$'
	value, quoted := f.value(i, inQuery)
	text := f.at(value)
	switch {
	case c == possible && quoted && by == bySign && isPassphrase(text):
		c = certain
	case c == likely && f.isGrouped(value.start):
		value.end, c = value.start+len("abcd efgh ijkl mnop"), certain
	case by == bySpace && (f.byteAt(i) == '-' || before == '$'), f.byteAt(i) == '<' && before != ' ' && f.byteAt(i-1) == '>', by == byCall && !quoted:
		return
	case inQuery && by == bySign, c == likely && quoted && by != byCall && f.isLiteral(name, text, by):
		c = certain
	case c == likely && by == bySign && i == name.end+1 && f.text[name.end] == '=' && isVariable:
		c = certain
	case by == byCall, by == bySpace && before != '-':
		c = min(c, plausible)
	}
	f.consider(value, c)
}

// isLiteral reports whether a quoted text after a telling name is its value, and not a label or another name.
func (f *finder) isLiteral(name span, text string, by link) bool {
	if strings.Contains(text, " ") && mentionsSecret(text) || isVariableName(text) {
		return false
	}
	isOption := f.byteAt(name.start-1) == '-'
	return by == bySign || isOption || !isWords(text) || strings.Contains(f.lower[name.start:name.end], "pass")
}

// isGrouped is true of four groups of four random letters, the form of an app password.
func (f *finder) isGrouped(i int) bool {
	start := i
	for range 4 {
		end := f.skip(i, isAlnum)
		if end-i != 4 {
			return false
		}
		i = f.after(end, " ")
	}
	return strings.Count(f.text[start:start+19], " ") == 3 && looksRandom(strings.ReplaceAll(f.text[start:i], " ", ""))
}

// isVariableName is true of DB_PASSWORD, and of any name that speaks of a secret and is only words.
func isVariableName(text string) bool {
	return all(text, isNameChar) && mentionsSecret(text) && isWords(text) && strings.ContainsAny(text, "_.")
}

// value finds the extent of the value at i, without its quotes.
func (f *finder) value(i int, inQuery bool) (value span, quoted bool) {
	limit := min(len(f.text), i+valueLimit)
	open := i
	if prefix := f.after(i, "n", "b", "r", "f", "u", "@", "$", "[]byte("); isQuote(f.byteAt(prefix)) {
		open = prefix
	}
	if start := f.after(open, `"""`, `'''`, `\"`, `"`, `'`, "`"); start > open {
		if isSpace(f.byteAt(start)) && start == open+1 {
			return span{}, false // That quote closes a string, as in grep 'token = ' src.
		}
		return span{start, f.closingQuote(start, f.text[open:start], limit)}, true
	}
	if end := strings.IndexByte(f.text[i:min(limit, i+cueReach)], '}'); f.byteAt(i) == '{' && f.byteAt(i-1) == '=' && end > 0 && isMadeUp(f.text[i+1:i+end]) {
		return span{i + 1, i + end}, true // as ODBC quotes it
	}
	i = f.after(i, "“", "‘") // Editors curl the quotes that people type. The closing one ends the word.
	end := i
	for end < limit && (isWordChar(f.text[end]) || f.text[end] == ' ' && f.byteAt(end-1) == '\\') && !f.endsValue(end, inQuery) {
		end++
	}
	for end > i && strings.IndexByte(",;.)]}", f.text[end-1]) >= 0 && !closesOwnBracket(f.text[i:end]) {
		end--
	}
	return span{i, end}, false
}

func (f *finder) closingQuote(start int, quote string, limit int) int {
	for i := start; i < limit; i++ {
		if strings.HasPrefix(f.text[i:], quote) {
			return i
		} else if f.text[i] == '\\' && quote != `\"` {
			i++
		}
	}
	return max(start, limit)
}

// endsValue tells a separator from the same character inside a password, by the name or space after it.
func (f *finder) endsValue(i int, inQuery bool) bool {
	switch f.text[i] {
	case '&', ';', ',':
		next := f.skip(i+1, isNameChar)
		return inQuery && f.text[i] == '&' || next > i+2 && f.byteAt(next) == '=' || f.byteAt(i+1) == '&'
	case '<':
		return f.byteAt(i+1) == '/'
	case '\\':
		return isQuote(f.byteAt(i + 1))
	}
	return false
}

func closesOwnBracket(value string) bool {
	kind := strings.IndexByte(")]}", value[len(value)-1])
	return kind >= 0 && strings.Count(value, "([{"[kind:kind+1]) >= strings.Count(value, ")]}"[kind:kind+1])
}

// sqlPassword masks what follows IDENTIFIED BY, or IDENTIFIED WITH plugin BY.
func (f *finder) sqlPassword(word span) {
	const within = 48
	if by := strings.Index(f.lower[word.end:min(len(f.text), word.end+within)], " by "); by >= 0 {
		value, quoted := f.value(word.end+by+len(" by "), false)
		if quoted {
			f.consider(value, certain)
		} else {
			f.consider(value, likely)
		}
	}
}
