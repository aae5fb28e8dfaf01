package workday

import (
	"encoding/base64"
	"strings"
)

var (
	words = strings.Fields("cart order price stock user token key item total refund invoice address coupon session cache queue report search payment account")
	// Each @ in a sentence or a statement stands for a word.
	sentences = []string{
		"The @ is wrong when the @ has no @.", "Please check how `@.go` handles an empty @ — it used to work.", `It says "@ not found" after the second @.`,
		"Keep the @ as it is, and don’t touch the @.", "\n- move the @ next to the @", "I think the @ should be read before the @ is saved.",
	}
	statements = []string{
		"func (s *Server) @(ctx context.Context, @ string) error {", "\t@, err := s.@.Load(ctx, @)", "\tif err != nil {", "\t}", "}", "",
		"\t\treturn fmt.Errorf(\"load the @ %q: %w\", @, err)", "\t// The @ may be missing while its @ is open.", "\tfor _, @ := range s.@ {",
		"\t@ string `json:\"@,omitempty\"`", "\tlog.Printf(\"@=%d\\n\", len(@))", "\t\t@[@.ID] = append(@[@.ID], @)", "\treturn nil",
	}
	escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)
)

// quote makes a JSON string of any text that this package generates.
func quote(text string) string { return `"` + escapes.Replace(text) + `"` }

func (s *Session) pick(list []string) string { return list[s.random.IntN(len(list))] }
func (s *Session) word() string              { return s.pick(words) }
func (s *Session) statement() string         { return s.fill(s.pick(statements)) }
func (s *Session) code(size int) string      { return s.lines(size, s.statement) }

func (s *Session) fill(pattern string) string {
	for strings.Contains(pattern, "@") {
		pattern = strings.Replace(pattern, "@", s.word(), 1)
	}
	return pattern
}

func (s *Session) prose(size int) string {
	return s.repeat(size, " ", func() string { return s.fill(s.pick(sentences)) })
}

func (s *Session) lines(size int, line func() string) string { return s.repeat(size, "\n", line) }

// repeat makes a text whose length is size on average.
func (s *Session) repeat(size int, separator string, part func() string) string {
	var text strings.Builder
	for size = size/4 + s.random.IntN(size*3/2); text.Len() < size; {
		text.WriteString(part())
		text.WriteString(separator)
	}
	return text.String()
}

func (s *Session) signature() string {
	raw := make([]byte, 300+s.random.IntN(400))
	for i := range raw {
		raw[i] = byte(s.random.Uint32())
	}
	return base64.StdEncoding.EncodeToString(raw)
}
