package workday

import (
	"fmt"

	"github.com/tidwall/gjson"
)

// These are the scripts of the hosts that start a hook for each event.

// claudeScript puts hooks between the lines of a generated turn.
type claudeScript struct{ *Live }

func (s claudeScript) open(resumed bool) {
	s.hook("SessionStart", `"source":%q,"model":%q`, either(resumed, "resume", "startup"), s.Model)
}

func (s claudeScript) close(exit bool) {
	s.hook("SessionEnd", `"reason":%q`, either(exit, "prompt_input_exit", "clear"))
}

func (s claudeScript) turn() {
	s.Session.turn()
	var call string
	for _, line := range s.generated() {
		record := gjson.Parse(line)
		content, usage := record.Get("message.content"), record.Get("message.usage")
		if usage.Exists() && record.Get("apiBlockIndex").Int() == 0 {
			s.count(usage.Get("input_tokens").Int(), usage.Get("output_tokens").Int(), usage.Get("cache_read_input_tokens").Int(), usage.Get("cache_creation_input_tokens").Int())
		}
		if content.Type == gjson.String {
			s.hook("UserPromptSubmit", `"prompt_id":%q,"prompt":%s`, s.prompt, content.Raw)
		} else if content.Get("0.type").Str == "tool_result" {
			s.hook("PostToolUse", `%s,"tool_response":%s`, call, record.Get("toolUseResult").Raw)
		}
		s.write("%s", line)
		if block := content.Get("0"); block.Get("type").Str == "tool_use" {
			s.Totals.Calls++
			call = fmt.Sprintf(`"tool_name":%s,"tool_use_id":%s,"tool_input":%s`, block.Get("name").Raw, block.Get("id").Raw, block.Get("input").Raw)
			s.hook("PreToolUse", "%s", call)
		}
	}
	s.hook("Stop", `"stop_hook_active":false`)
	s.record(`"type":"system","subtype":"turn_duration"`, `"durationMs":1000`)
	s.write("%s", s.generated()[0])
}

// codexScript does the same with a rollout.
type codexScript struct {
	*Live
	rollout *rollout
}

func (s codexScript) open(resumed bool) {
	if !resumed {
		s.rollout.header()
		for _, line := range s.generated() {
			s.write("%s", line)
		}
	}
	s.hook("SessionStart", `"source":%q,"model":%q`, either(resumed, "resume", "startup"), s.Model)
}

func (s codexScript) close(exit bool) {
	if exit {
		s.hook("SessionEnd", `"reason":"other"`)
	}
}

func (s codexScript) turn() {
	s.rollout.turn()
	for _, line := range s.generated() {
		payload := gjson.Get(line, "payload")
		switch item, usage := payload.Get("item"), payload.Get("usage"); {
		case usage.Exists():
			cached := usage.Get("cached_input_tokens").Int()
			s.count(usage.Get("input_tokens").Int()-cached, usage.Get("output_tokens").Int(), cached, 0)
		case item.Get("type").Str == "UserMessage":
			s.hook("UserPromptSubmit", `"turn_id":%q,"prompt":%s`, s.prompt, item.Get("content.0.text").Raw)
		case item.Get("type").Str == "CommandExecution":
			s.Totals.Calls++
			call := fmt.Sprintf(`"turn_id":%q,"tool_name":"Bash","tool_use_id":%s,"tool_input":{"command":%s}`, s.prompt, item.Get("id").Raw, item.Get("command.2").Raw)
			s.hook("PreToolUse", "%s", call)
			s.hook("PostToolUse", `%s,"tool_response":%s`, call, item.Get("aggregated_output").Raw)
		case payload.Get("type").Str == "task_complete":
			s.hook("Stop", `"turn_id":%q,"last_assistant_message":%s`, s.prompt, payload.Get("last_agent_message").Raw)
		}
		s.write("%s", line)
	}
}

// geminiScript writes a message again each time that one of its calls changes, as Gemini CLI does.
type geminiScript struct{ *Live }

func (s geminiScript) open(resumed bool) {
	if !resumed {
		s.write(`{"sessionId":%q,"projectHash":"shop","startTime":%[2]q,"lastUpdated":%[2]q,"kind":"main"}`, s.ID, s.timestamp())
	}
	s.hook("SessionStart", `"source":%q`, either(resumed, "resume", "startup"))
}

func (s geminiScript) close(exit bool) {
	s.hook("SessionEnd", `"reason":%q`, either(exit, "exit", "clear"))
}

func (s geminiScript) turn() {
	prompt, words := quote(s.prose(600)), quote(s.prose(400))
	s.hook("BeforeAgent", `"prompt":%s`, prompt)
	s.write(`{"id":%q,"timestamp":%q,"type":"user","content":[{"text":%s}]}`, s.uuid(), s.timestamp(), prompt)
	s.commands(func(id, command, output string) {
		call := fmt.Sprintf(`%s,"toolCalls":[{"id":%q,"name":"run_shell_command","args":{"command":%s},"timestamp":%q`, s.message(prompt, `""`), id, command, s.timestamp())
		s.write(`%s,"status":"scheduled"}]}`, call)
		s.write(`%s,"status":"success","result":[{"functionResponse":{"id":%q,"name":"run_shell_command","response":{"output":%s}}}]}]}`, call, id, output)
	})
	s.write("%s}", s.message(prompt, words))
	s.hook("AfterAgent", `"prompt":%s,"prompt_response":%s`, prompt, words)
}

// message makes a request, and returns the record of its reply without the closing brace.
func (s geminiScript) message(prompt, content string) string {
	s.hook("BeforeModel", `"llm_request":{"model":%q,"messages":[{"role":"user","content":%s}]}`, s.Model, prompt)
	input, output, cached := s.spend()
	return fmt.Sprintf(`{"id":%q,"timestamp":%q,"type":"gemini","content":%s,"thoughts":[],"tokens":{"input":%d,"output":%d,"cached":%d,"thoughts":0,"tool":0,"total":%d},"model":%q`,
		s.uuid(), s.timestamp(), content, input+cached, output, cached, input+cached+output, s.Model)
}
