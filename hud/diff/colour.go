package diff

import (
	"embed"
	"path"
	"strings"
	"unicode"

	"github.com/alecthomas/chroma/v2"
	"github.com/aymanbagabas/go-udiff/lcs"

	"agent-hud/theme"
)

// longestColoured is the longest line that gets colours, in bytes. It bounds the time that a line takes.
const longestColoured = 400

// lexerFiles are chroma's (see LICENSE.chroma), apart from go.xml. Its own package of lexers would parse hundreds of
// them at every start of the program.
//
//go:embed lexers
var lexerFiles embed.FS

// Piece is a run of a line's text in one role.
type Piece struct {
	Text string
	Role theme.Role
}

// Highlighter colours lines. It loads each language when it first meets it. The zero value is ready.
type Highlighter struct{ lexers map[string]chroma.Lexer }

// Pieces colours a line of the file with this path. Only added lines get syntax colours, so that they stand out.
func (h *Highlighter) Pieces(l Line, path string) (pieces []Piece) {
	base, changed := theme.Text, theme.AddedWord
	switch l.Kind {
	case Added:
	case Removed:
		base, changed = theme.Removed, theme.RemovedWord
	default:
		return []Piece{{l.Text, theme.Muted}}
	}
	if len(l.Text) > longestColoured {
		return []Piece{{l.Text, base}}
	}
	roles := make([]theme.Role, len(l.Text))
	fill(roles, base)
	if l.Kind == Added {
		h.markSyntax(roles, l.Text, languageOf(path))
	}
	if len(l.counterpart) <= longestColoured {
		markChangedWords(roles, l.Text, l.counterpart, changed)
	}
	start := 0
	for i, role := range roles {
		if i == len(roles)-1 || roles[i+1] != role {
			pieces, start = append(pieces, Piece{l.Text[start : i+1], role}), i+1
		}
	}
	return pieces
}

func fill(roles []theme.Role, role theme.Role) {
	for i := range roles {
		roles[i] = role
	}
}

// markSyntax reads the line by itself: a hunk may begin anywhere, so what comes before it is not known.
func (h *Highlighter) markSyntax(roles []theme.Role, text, language string) {
	lexer := h.lexer(language)
	if lexer == nil {
		return
	}
	tokens, err := chroma.Tokenise(lexer, nil, text+"\n")
	if err != nil {
		return
	}
	for _, token := range tokens {
		value := strings.TrimRight(token.Value, "\n")
		if !strings.HasPrefix(text, value) {
			return // The lexer dropped some text, so the places of later tokens are not known.
		}
		fill(roles[:len(value)], roleOf(token.Type))
		roles, text = roles[len(value):], text[len(value):]
	}
}

func roleOf(token chroma.TokenType) theme.Role {
	switch {
	case token.InCategory(chroma.Keyword), token == chroma.NameTag, token == chroma.OperatorWord, token.InSubCategory(chroma.CommentPreproc):
		return theme.Keyword
	case token.InSubCategory(chroma.LiteralString), token.InSubCategory(chroma.LiteralNumber):
		return theme.Literal
	case token.InCategory(chroma.Comment):
		return theme.Muted
	}
	return theme.Text
}

// lexer is nil for a language that we do not have.
func (h *Highlighter) lexer(language string) chroma.Lexer {
	if h.lexers == nil {
		h.lexers = map[string]chroma.Lexer{}
	}
	if language != "" && h.lexers[language] == nil {
		if lexer, err := chroma.NewXMLLexer(lexerFiles, "lexers/"+language+".xml"); err == nil {
			h.lexers[language] = lexer
		}
	}
	return h.lexers[language]
}

func languageOf(name string) string {
	switch extension := strings.TrimPrefix(path.Ext(name), "."); extension {
	case "go", "java", "json", "sql", "swift", "toml":
		return extension
	case "py", "pyi":
		return "python"
	case "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs":
		return "typescript"
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp":
		return "cpp"
	case "cs":
		return "csharp"
	case "kt", "kts":
		return "kotlin"
	case "rb":
		return "ruby"
	case "rs":
		return "rust"
	case "sh", "bash", "zsh":
		return "bash"
	case "yaml", "yml":
		return "yaml"
	}
	return ""
}

// markChangedWords marks the words of text that other lacks, unless the two have too little in common to be versions
// of one line.
func markChangedWords(roles []theme.Role, text, other string, role theme.Role) {
	ours := words(text)
	offset := func(word int) int { return len(strings.Join(ours[:word], "")) }
	changes, kept := lcs.DiffLines(ours, words(other)), len(strings.TrimSpace(text))
	for _, c := range changes {
		kept -= offset(c.End) - offset(c.Start)
	}
	if other == "" || kept*5 < 2*max(len(strings.TrimSpace(text)), len(strings.TrimSpace(other))) {
		return
	}
	for _, c := range changes {
		fill(roles[offset(c.Start):offset(c.End)], role)
	}
}

// words splits text into runs of letters and digits, and single other characters.
func words(text string) (all []string) {
	start, inWord := 0, false
	for i, r := range text {
		isWord := r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
		if i > 0 && (!isWord || !inWord) {
			all, start = append(all, text[start:i]), i
		}
		inWord = isWord
	}
	return append(all, text[start:])
}
