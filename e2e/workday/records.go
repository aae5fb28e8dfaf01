package workday

import (
	"fmt"
	"strconv"
)

// The records have the members that Claude Code 2.1 writes, in its order.

// ask writes a prompt.
func (s *Session) ask(text string) {
	s.Prompts++
	s.prompt = s.uuid()
	fmt.Fprintf(&s.out, `{"type":"file-history-snapshot","messageId":%[1]q,"snapshot":{"messageId":%[1]q,"trackedFileBackups":{},"timestamp":%q},`+
		`"isSnapshotUpdate":false}`+"\n", s.prompt, s.timestamp())
	s.record(fmt.Sprintf(`"promptId":%q,"type":"user","message":{"role":"user","content":%s}`, s.prompt, quote(text)),
		fmt.Sprintf(`"permissionMode":"acceptEdits","origin":{"kind":"human"},"promptSource":"typed","turnOrigin":"human","turnPromptId":%q,`+
			`"turnPosition":{"promptIndex":%d,"turnIndex":%[2]d}`, s.prompt, s.Prompts))
}

// request begins a reply of the model. The context grows, and starts again before it is full.
func (s *Session) request() {
	s.requests, s.block = s.requests+1, 0
	s.usage = fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,`+
		`"output_tokens_details":{"thinking_tokens":0},"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard",`+
		`"cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":%[2]d},"inference_geo":"","iterations":[],"speed":"standard","fallback_credit":null}`,
		1+s.random.IntN(30), 200+s.random.IntN(800), 20_000+s.requests%150*1000, 50+s.random.IntN(900))
}

// reply writes one block of the current request, on a line of its own.
func (s *Session) reply(stop, block string, args ...any) {
	id := fmt.Sprintf("01%s%08d", s.ID, s.requests)
	s.record(fmt.Sprintf(`"message":{"id":"msg_%[1]s","type":"message","role":"assistant","model":%[2]q,"stop_sequence":null,"content":[%[3]s],"stop_reason":%[4]q,`+
		`"usage":%[5]s,"stop_details":null},"apiBlockIndex":%[6]d,"requestId":"req_%[1]s","requestRef":%[7]q,"requestedModel":%[2]q,"promptCacheRequested":"5m","type":"assistant"`,
		id, s.Model, fmt.Sprintf(block, args...), stop, s.usage, s.block, s.uuid()),
		fmt.Sprintf(`"effort":"medium","perTurnEffort":"medium","madeBy":"model","session_id":%q`, s.ID))
	s.block++
}

// call writes a use of a tool, and then its result: content for the model, and details for Claude Code itself.
func (s *Session) call(tool, input, content, details string) {
	id := s.NextCallID()
	s.calls++
	s.Calls[tool]++
	s.reply("tool_use", `{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input)
	if tool == "Bash" || tool == "Edit" {
		fmt.Fprintf(&s.out, `{"type":"call-started","sessionId":%q,"timestamp":%q,"toolUseId":%q,"name":%q,"input":%s,"promptUuid":%q,"lastRowUuid":%q}`+"\n",
			s.ID, s.timestamp(), id, tool, input, s.prompt, s.parent)
	}
	s.record(fmt.Sprintf(`"promptId":%q,"type":"user","message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s}]}`, s.prompt, id, content),
		fmt.Sprintf(`"toolUseResult":%s,"sourceToolAssistantUUID":%q,"toolResultScreened":false,`+
			`"permissionDecision":{"decision":"accept","source":"config","reasonType":"rule","ruleSource":"userSettings"},"session_id":%q`, details, s.parent, s.ID))
}

// record writes a line of the conversation, given the members that come before and after its id and time.
func (s *Session) record(before, after string) {
	parent := s.nextRecord()
	fmt.Fprintf(&s.out, `{"parentUuid":%s,"isSidechain":%t,%s,"uuid":%q,"timestamp":%q,%s,"userType":"external","entrypoint":"cli",`+
		`"cwd":%q,"sessionId":%q,"version":"2.1.358","gitBranch":"main"}`+"\n", parent, s.agent != "", before, s.parent, s.timestamp(), after, s.Dir, s.ID)
	s.At = s.At.Add(s.Step)
}

// nextRecord gives a new line its id, and returns its parent's as JSON.
func (s *Session) nextRecord() (parent string) {
	if parent = "null"; s.parent != "" {
		parent = strconv.Quote(s.parent)
	}
	s.parent = s.uuid()
	return parent
}

func (s *Session) timestamp() string { return s.At.UTC().Format(timeLayout) }

func (s *Session) uuid() string {
	hex := fmt.Sprintf("%016x%016x", s.random.Uint64(), s.random.Uint64())
	return hex[:8] + "-" + hex[8:12] + "-" + hex[12:16] + "-" + hex[16:20] + "-" + hex[20:]
}
