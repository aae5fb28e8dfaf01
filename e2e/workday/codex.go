package workday

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// FillCodex is Fill for a directory of Codex's, with lines of the kinds and sizes that version 0.177 writes.
func (a Account) FillCodex(count, size int) (err error) {
	for i := range count {
		r := rollout{Session: a.NewSession(i, a.Start.Add(time.Duration(a.Days)*24*time.Hour/time.Duration(count)*time.Duration(i)))}
		r.Model, r.Step = "gpt-5.5", time.Second
		err = errors.Join(err, r.write(a.Dir, size/count*(1+i%7*3)/10))
	}
	return err
}

// rollout is a session as Codex records it.
type rollout struct {
	*Session
	ordinal int
	// total has the input, the cached part of it, and the output.
	total [3]int
}

func (r *rollout) write(home string, size int) error {
	dir := filepath.Join(home, "sessions", r.At.Format("2006/01/02"))
	name := "rollout-" + r.At.Format("2006-01-02T15-04-05") + "-" + r.ID + ".jsonl"
	title := fmt.Sprintf(`{"id":%q,"thread_name":"Fix the %s","updated_at":%q}`+"\n", r.ID, r.word(), r.timestamp())
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	titles, err := os.OpenFile(filepath.Join(home, "session_index.jsonl"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = titles.WriteString(title)
	r.header()
	for r.out.Len() < size {
		r.turn()
	}
	return errors.Join(err, titles.Close(), os.WriteFile(filepath.Join(dir, name), r.out.Bytes(), 0o600))
}

func (r *rollout) header() {
	r.line("session_meta", `{"session_id":%[1]q,"id":%[1]q,"timestamp":%q,"cwd":%q,"originator":"codex-tui","cli_version":"0.177.4","source":"cli",`+
		`"model_provider":"openai","base_instructions":{"text":%s},"history_mode":"paginated","git":{"branch":"main"}}`, r.ID, r.timestamp(), r.Dir, quote(r.prose(20_000)))
	r.line("world_state", `{"full":true,"state":{"instructions":%s}}`, quote(r.prose(20_000)))
}

func (r *rollout) line(kind, payload string, args ...any) {
	fmt.Fprintf(&r.out, `{"timestamp":%q,"ordinal":%d,"type":%q,"payload":%s}`+"\n", r.timestamp(), r.ordinal, kind, fmt.Sprintf(payload, args...))
	r.ordinal, r.At = r.ordinal+1, r.At.Add(r.Step)
}

func (r *rollout) item(members string, args ...any) {
	r.line("event_msg", `{"type":"item_completed","thread_id":%q,"turn_id":%q,"item":{%s},"started_at_ms":%[4]d,"completed_at_ms":%[4]d}`,
		r.ID, r.prompt, fmt.Sprintf(members, args...), r.At.UnixMilli())
}

func (r *rollout) response(members string, args ...any) {
	r.line("response_item", `{%s,"id":%q,"internal_chat_message_metadata_passthrough":{"turn_id":%q}}`, fmt.Sprintf(members, args...), r.uuid(), r.prompt)
}

func (r *rollout) turn() {
	r.prompt = r.uuid()
	r.line("event_msg", `{"type":"task_started","turn_id":%q,"started_at":%d,"model_context_window":258400,"collaboration_mode_kind":"default"}`, r.prompt, r.At.Unix())
	r.line("turn_context", `{"turn_id":%q,"cwd":%q,"approval_policy":"on-request","model":%q,"summary":"none","sandbox_policy":{"type":"workspace-write"}}`, r.prompt, r.Dir, r.Model)
	prompt := quote(r.prose(600))
	r.response(`"type":"message","role":"user","content":[{"type":"input_text","text":%s}]`, prompt)
	r.item(`"type":"UserMessage","id":%q,"content":[{"type":"text","text":%s,"text_elements":[]}]`, r.uuid(), prompt)
	for range 1 + r.random.IntN(10) {
		call, command, output := r.uuid(), fmt.Sprintf("sed -n 1,200p %s/%s.go", r.word(), r.word()), quote(r.code(2800))
		r.response(`"type":"reasoning","summary":[],"encrypted_content":"%s%s"`, r.signature(), r.signature())
		r.response(`"type":"custom_tool_call","call_id":%q,"name":"exec","input":"text(await tools.exec_command({cmd:'%s'}))"`, call, command)
		r.request(func() {
			r.item(`"type":"CommandExecution","id":"exec-%s","command":["/bin/bash","-lc",%q],"status":"completed","aggregated_output":%s,"exit_code":0`, call, command, output)
			r.response(`"type":"custom_tool_call_output","call_id":%q,"output":[{"type":"input_text","text":%s}]`, call, output)
		})
	}
	words := quote(r.prose(400))
	r.item(`"type":"AgentMessage","id":%q,"content":[{"type":"Text","text":%s}]`, r.uuid(), words)
	r.response(`"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]`, words)
	r.request(func() {})
	r.line("event_msg", `{"type":"task_complete","turn_id":%q,"last_agent_message":%s}`, r.prompt, words)
}

// request writes the two records of a request's tokens, with its calls between them.
func (r *rollout) request(calls func()) {
	cached := 20_000 + r.random.IntN(150_000)
	last := [3]int{cached + 200 + r.random.IntN(2000), cached, 50 + r.random.IntN(900)}
	for i := range last {
		r.total[i] += last[i]
	}
	usage := func(n [3]int) string {
		return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"cache_write_input_tokens":0,"output_tokens":%d,"reasoning_output_tokens":%d,"total_tokens":%d}`,
			n[0], n[1], n[2], n[2]/5, n[0]+n[2])
	}
	r.line("token_usage_record", `{"thread_id":%[1]q,"turn_id":%[2]q,"session_id":%[1]q,"root_turn_id":%[2]q,"response_id":"resp_%[3]x","model":%[4]q,`+
		`"usage":%[5]s,"turn_token_usage":%[6]s,"thread_token_usage":%[6]s}`, r.ID, r.prompt, r.random.Uint64(), r.Model, usage(last), usage(r.total))
	r.At = r.At.Add(-r.Step) // ccusage goes by the second record, which midnight must not part from the first.
	at := r.At
	calls()
	r.At = at
	r.line("event_msg", `{"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s,"model_context_window":258400},"rate_limits":{"limit_id":"codex",`+
		`"primary":{"used_percent":12.5,"window_minutes":300,"resets_at":1900000000},"secondary":{"used_percent":40.0,"window_minutes":10080,"resets_at":1900500000}}}`, usage(r.total), usage(last))
}
