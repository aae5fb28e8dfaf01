package workday

import (
	"fmt"
	"io"
)

// WriteShortTurns is WriteTurns with as many requests as will fit. The lines have only the members
// that every version writes, and next to no text: 500 MB hold about 900,000.
func (s *Session) WriteShortTurns(w io.Writer, size int) error {
	return s.writeTurns(w, size, func() {
		s.Prompts++
		s.shortRecord(`"type":"user","message":{"role":"user","content":%s}`, quote(s.prose(60)))
		for range 1 + s.random.IntN(10) {
			id, call := s.random.Uint64(), s.random.Uint32()
			usage := fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d}`,
				1+s.random.IntN(30), 200+s.random.IntN(800), 20_000+s.random.IntN(150_000), 50+s.random.IntN(900))
			const reply = `"message":{"id":"msg_%016[1]x","role":"assistant","model":%[2]q,"content":[%[3]s],"usage":%[4]s},"requestId":"req_%016[1]x","type":"assistant"`
			if s.random.IntN(5) == 0 {
				s.shortRecord(reply, id, s.Model, fmt.Sprintf(`{"type":"text","text":"Now the %s."}`, s.word()), usage)
			}
			s.Calls["Bash"]++
			s.shortRecord(reply, id, s.Model, fmt.Sprintf(`{"type":"tool_use","id":"toolu_%x","name":"Bash","input":{"command":"ls"}}`, call), usage)
			s.shortRecord(`"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%x","type":"tool_result","content":"%s.go"}]}`, call, s.word())
		}
	})
}

func (s *Session) shortRecord(members string, args ...any) {
	parent := s.nextRecord()
	fmt.Fprintf(&s.out, `{"parentUuid":%s,"isSidechain":%t,%s,"uuid":"%s","timestamp":"%s","cwd":%q,"sessionId":"%s","version":"2.1.358","gitBranch":"main"}`+"\n",
		parent, s.agent != "", fmt.Sprintf(members, args...), s.parent, s.timestamp(), s.Dir, s.ID)
	s.At = s.At.Add(s.Step)
}
