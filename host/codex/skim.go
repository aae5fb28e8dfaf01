package codex

import "bytes"

// Most of a rollout's bytes say nothing that we need. Codex writes a line's kind first, so its start tells.
// A line that is laid out in another way is decoded whole.

// skim reports whether a line still has to be decoded.
func (r *reader) skim(raw []byte) bool {
	const typeWithin, itemWithin = 80, 256
	kind := after(raw, `ype":"`, typeWithin) // A search is quickest from a rare byte.
	if payload, ok := cutPrefix(kind, `response_item","payload":{"type":"`); ok {
		return !r.forHistory && (hasPrefix(payload, `custom_tool_call_output"`) || hasPrefix(payload, `function_call_output"`))
	}
	event, isEvent := cutPrefix(kind, `event_msg","payload":{"type":"`)
	switch {
	case hasPrefix(kind, `token_usage_record"`):
		return !r.quickRequest(raw)
	case hasPrefix(kind, `world_state"`):
		return false
	case !r.forHistory:
		return true
	case !isEvent:
		return !hasPrefix(kind, `compacted"`)
	case hasPrefix(event, `item_completed"`):
		item := after(event, `{"type":"`, itemWithin)
		return item == nil || hasPrefix(item, `SubAgentActivity"`) || !r.Prompted && hasPrefix(item, `UserMessage"`)
	case hasPrefix(event, `token_count"`):
		return !r.Itemized
	case hasPrefix(event, `task_started"`): // The turn names a request that has no id, and marks one that a fork copied.
		return !r.Itemized || !r.Forked.IsZero()
	}
	return hasPrefix(event, `user_message"`)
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
