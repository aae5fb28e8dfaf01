// Package workday writes Claude Code transcripts and Codex rollouts like those of a working day, for benchmarks.
// 50 MB hold about 1,200 prompts, 3,300 commands and 3,200 edits, reads and searches.
package workday

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"
)

// Session writes one transcript, a part at a time. The same seed, id and start give the same bytes.
type Session struct {
	ID, Dir, Model string
	// At is the time of the next line. Each line moves it on by Step.
	At   time.Time
	Step time.Duration

	// Prompts and Calls count what has been written, the latter by tool.
	Prompts int
	Calls   map[string]int

	random                 *rand.Rand
	out                    bytes.Buffer
	parent, prompt         string // the ids of the last line and the last prompt
	agent                  string // set for a subagent
	calls, requests, block int
	usage                  string // of the current request
}

// New returns a session that has no lines yet.
func New(id string, seed uint64, start time.Time) *Session {
	return &Session{
		ID: id, Dir: "/home/dev/shop", Model: "claude-sonnet-4-5-20250929", At: start, Step: 10 * time.Millisecond,
		Calls: map[string]int{}, random: rand.New(rand.NewPCG(seed, 0)),
	}
}

// WriteTurns writes whole turns until they make at least size bytes.
func (s *Session) WriteTurns(w io.Writer, size int) error { return s.writeTurns(w, size, s.turn) }

func (s *Session) writeTurns(w io.Writer, size int, turn func()) error {
	defer func() { s.out = bytes.Buffer{} }() // A benchmark keeps thousands of sessions.
	for size > 0 {
		turn()
		size -= s.out.Len()
		if _, err := s.out.WriteTo(w); err != nil {
			return err
		}
	}
	return nil
}

// WriteCommand writes one call of Bash and its result.
func (s *Session) WriteCommand(w io.Writer, command string) error {
	s.request()
	s.bash(command)
	_, err := s.out.WriteTo(w)
	return err
}

// NextCallID is the id that the next call will have.
func (s *Session) NextCallID() string { return fmt.Sprintf("toolu_01%s%08d", s.ID, s.calls) }

func (s *Session) turn() {
	s.ask(s.prose(1400) + "\n\n" + s.code(600))
	for range 1 + s.random.IntN(10) {
		s.request()
		if s.random.IntN(5) == 0 {
			s.reply("tool_use", `{"type":"thinking","thinking":%s,"signature":"%s"}`, quote(s.prose(400)), s.signature())
		}
		s.useTool()
	}
	s.request()
	s.reply("end_turn", `{"type":"text","text":%s}`, quote(s.prose(400)))
}

func (s *Session) useTool() {
	path := fmt.Sprintf("%s/%s/%s.go", s.Dir, s.word(), s.word())
	switch n := s.random.IntN(65); {
	case n < 17:
		s.bash(fmt.Sprintf("cd %s && go test ./%s/... -run Test%s 2>&1 | tail -40", s.Dir, s.word(), s.word()))
	case n < 33:
		s.bash(fmt.Sprintf("cat > %s <<'EOF'\n%sEOF\ngo vet ./...", path, s.code(1000)))
	case n < 45:
		s.read(path)
	case n < 57:
		s.edit(path)
	default:
		s.search()
	}
}

func (s *Session) bash(command string) {
	output := quote(s.lines(450, func() string {
		return fmt.Sprintf("    %s_test.go:%d: got %q, want %q", s.word(), s.random.IntN(400), s.word(), s.word())
	}))
	s.call("Bash", fmt.Sprintf(`{"command":%s,"description":"Check the %s"}`, quote(command), s.word()), output+`,"is_error":false`,
		fmt.Sprintf(`{"stdout":%s,"stderr":"","interrupted":false,"isImage":false,"noOutputExpected":false}`, output))
}

func (s *Session) read(path string) {
	var numbered strings.Builder
	content, count := s.code(2800), 0
	for line := range strings.Lines(content) {
		count++
		fmt.Fprintf(&numbered, "%d\t%s", count, line)
	}
	s.call("Read", fmt.Sprintf(`{"file_path":%q}`, path), quote(numbered.String()),
		fmt.Sprintf(`{"type":"text","file":{"filePath":%q,"content":%s,"numLines":%d,"startLine":1,"totalLines":%[3]d}}`, path, quote(content), count))
}

func (s *Session) edit(path string) {
	before, after := s.code(150), s.code(300)
	var patch []string
	for i, part := range []string{s.code(100), before, after, s.code(100)} {
		for line := range strings.SplitSeq(strings.TrimSuffix(part, "\n"), "\n") {
			patch = append(patch, quote(" -+ "[i:i+1]+line))
		}
	}
	s.call("Edit", fmt.Sprintf(`{"replace_all":false,"file_path":%q,"old_string":%s,"new_string":%s}`, path, quote(before), quote(after)),
		quote("The file "+path+" has been updated successfully."),
		fmt.Sprintf(`{"filePath":%q,"oldString":%s,"newString":%s,"originalFile":%s,"structuredPatch":[{"oldStart":3,"oldLines":9,"newStart":3,"newLines":12,`+
			`"lines":[%s]}],"userModified":false,"replaceAll":false}`, path, quote(before), quote(after), quote(s.code(2800)), strings.Join(patch, ",")))
}

func (s *Session) search() {
	found := s.lines(2000, func() string {
		return fmt.Sprintf("%s/%s.go:%d:%s", s.word(), s.word(), s.random.IntN(400), s.statement())
	})
	s.call("Grep", fmt.Sprintf(`{"pattern":"func .*%s\\(","path":%q,"output_mode":"content"}`, s.word(), s.Dir), quote(found),
		fmt.Sprintf(`{"mode":"content","numFiles":0,"filenames":[],"content":%s,"numLines":%d}`, quote(found), strings.Count(found, "\n")))
}
