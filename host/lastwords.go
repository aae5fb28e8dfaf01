package host

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agent-hud/session"
)

const (
	// wordsLimit is how many bytes of a line are looked at, which is more than is ever shown.
	wordsLimit = 2048
	// shortGist is the length under which an opening, such as "Done.", says too little by itself.
	shortGist = 40
	// asideLength is the longest remark that may follow a question, such as "It takes a minute."
	asideLength = 100
)

// LastWords returns the event for the Markdown text with which a model ends its turn.
// It has the question that the text puts to the person, or else its opening, as plain text.
func LastWords(markdown string) session.Event {
	lines := proseLines(markdown)
	if question := closingQuestion(lines); question != "" {
		return session.Event{Kind: session.Said, Text: question, Outcome: session.Asked}
	}
	return session.Event{Kind: session.Said, Text: gist(lines)}
}

func gist(lines []proseLine) string {
	var text, heading string
	for _, line := range lines {
		switch {
		case line.kind == headingLine && heading == "":
			heading = plainText(line.text)
		case line.kind == headingLine || line.kind == codeLine:
		case len(text) >= wordsLimit, line.afterGap && len(text) >= shortGist && !strings.HasSuffix(text, ":"):
			return text
		case text == "":
			text = plainText(line.text)
		case line.kind == itemLine && unicode.IsLetter(lastRune(text)):
			text += "; " + plainText(line.text)
		default:
			text += "\n" + plainText(line.text) // Some secrets are known by their lines.
		}
	}
	if text == "" {
		return heading
	}
	return text
}

// closingQuestion looks back from the end, past what may follow a real question: the options to choose from,
// and a closing line that asks for the answer. A question further up is one that the text went on to answer.
func closingQuestion(lines []proseLine) string {
	var listed string // the first of the questions in a closing list
	var invited, options bool
	for i, line := range slices.Backward(lines) {
		if line.kind == codeLine || line.kind == quoteLine {
			continue
		}
		question, after := lastQuestion(line.text)
		switch {
		case line.kind == itemLine:
			if options = true; question != "" && after == "" {
				listed = question
			}
		case line.kind == headingLine && (options || i < len(lines)-1): // "What changed?" titles what follows.
			return listed
		case question != "" && (after == "" || isAside(question, after)):
			return question
		case !invited && !options && invitesAnswer(plainText(line.text)):
			invited = true
		default:
			return listed
		}
	}
	return listed
}

// lastQuestion returns the last sentence of a line that is a question, and what follows it, as plain text.
func lastQuestion(line string) (question, after string) {
	if len(line) > wordsLimit {
		// Half a secret may match no rule, so the word that the limit cuts is dropped.
		line = strings.TrimLeftFunc(line[len(line)-wordsLimit:], func(r rune) bool { return r > ' ' && r < utf8.RuneSelf || r == utf8.RuneError })
	}
	if !slices.ContainsFunc([]rune(questionMarks), func(mark rune) bool { return strings.ContainsRune(line, mark) }) { // quicker than ContainsAny
		return "", ""
	}
	start, from, to, inCode := 0, 0, 0, false
	for i, r := range line {
		if r == '`' {
			inCode = !inCode
		}
		if inCode || !strings.ContainsRune(".!。！"+questionMarks, r) {
			continue
		}
		rest := strings.TrimLeft(line[i+utf8.RuneLen(r):], "*_)）")
		if !endsSentence(line[start:i], r, rest) {
			continue
		}
		end := len(line) - len(rest)
		if strings.ContainsRune(questionMarks, r) {
			from, to = start, end
		}
		start = end
	}
	return plainText(line[from:to]), strings.TrimFunc(plainText(line[to:]), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsSymbol(r) })
}

const questionMarks = "?？؟"

// endsSentence is false for a mark inside a name, an address or a quotation, and for an abbreviation's dot.
func endsSentence(before string, mark rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	word := before[strings.LastIndexByte(before, ' ')+1:]
	switch {
	case strings.ContainsRune("」』”\"", next):
		return false
	case mark >= utf8.RuneSelf:
		return true
	case mark == '.' && slices.Contains([]string{"e.g", "i.e", "vs", "etc"}, strings.TrimLeft(word, "(")):
		return false
	case mark == '?' && (word == "" && rest != "" || strings.Contains(word, "://") && !strings.HasSuffix(word, ")") || strings.HasSuffix(word, "$")):
		return false
	}
	return rest == "" || unicode.IsSpace(next) || unicode.Is(unicode.Han, next)
}

// isAside reports whether the words after a question leave it open, rather than answer it.
func isAside(question, after string) bool {
	return strings.HasPrefix(after, "(") && strings.HasSuffix(after, ")") || invitesAnswer(after) ||
		len(after) <= 2*asideLength && hasPhrase(question, " you ", " you?", " should i ", " shall i ", " should we ", " want me ", "吗", "ますか")
}

func invitesAnswer(text string) bool {
	return len(text) <= asideLength &&
		hasPhrase(text, " let me know", " tell me", " say the word", " your call", " if so", " if not", " otherwise", " once you", " i recommend", " i'd ", "告诉我", "ください")
}

func hasPhrase(text string, phrases ...string) bool {
	text = " " + strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
