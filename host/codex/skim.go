package codex

import "bytes"

// Most of a rollout's bytes say nothing that we need. Codex writes a line's kind first, so its start tells.
// A line that is laid out in another way is decoded whole.

// skim returns as much of a line as may matter, or nil.
func (r *reader) skim(raw []byte) []byte {
	const typeWithin, itemWithin = 80, 256
	kind := after(raw, `ype":"`, typeWithin) // A search is quickest from a rare byte.
	if payload, ok := cutPrefix(kind, `response_item","payload":{"type":"`); ok {
		return keepIf(!r.forHistory && (hasPrefix(payload, `custom_tool_call_output"`) || hasPrefix(payload, `function_call_output"`)), raw)
	}
	event, isEvent := cutPrefix(kind, `event_msg","payload":{"type":"`)
	switch {
	case hasPrefix(kind, `token_usage_record"`):
		return r.trimRequest(raw)
	case hasPrefix(kind, `world_state"`):
		return nil
	case !r.forHistory:
		return raw
	case !isEvent:
		return keepIf(!hasPrefix(kind, `compacted"`), raw)
	case hasPrefix(event, `item_completed"`):
		item := after(event, `{"type":"`, itemWithin)
		return keepIf(item == nil || hasPrefix(item, `SubAgentActivity"`) || !r.Prompted && hasPrefix(item, `UserMessage"`), raw)
	case hasPrefix(event, `token_count"`):
		return keepIf(!r.Itemized, raw)
	}
	return keepIf(hasPrefix(event, `task_started"`) || hasPrefix(event, `user_message"`), raw)
}

// trimRequest cuts a request's record down to what lies between the ids of its thread and turn, and its running totals.
func (r *reader) trimRequest(raw []byte) []byte {
	const depth = 3 // the line, its payload and the usage
	end := bytes.IndexByte(raw, '}')
	if end < 0 || raw[0] != '{' || !hasPrefix(raw[end:], `},"turn_token_usage":`) || bytes.Count(raw[:end], []byte("{")) != depth {
		return raw
	}
	payload := 1 + bytes.IndexByte(raw[1:], '{')
	ids := max(0, bytes.Index(raw[payload+1:end], []byte(`response_id"`))-len(`"`))
	r.scratch = append(append(append(r.scratch[:0], raw[:payload+1]...), raw[payload+1+ids:end]...), "}}}"...)
	return r.scratch
}

// after returns what follows a mark that lies within the first bytes of text, or nil.
func after(text []byte, mark string, within int) []byte {
	if i := bytes.Index(text[:min(len(text), within)], []byte(mark)); i >= 0 {
		return text[i+len(mark):]
	}
	return nil
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }

func cutPrefix(text []byte, prefix string) ([]byte, bool) {
	return bytes.CutPrefix(text, []byte(prefix))
}

func keepIf(wanted bool, raw []byte) []byte {
	if wanted {
		return raw
	}
	return nil
}
