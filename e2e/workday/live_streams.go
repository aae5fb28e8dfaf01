package workday

import (
	"fmt"
	"strings"
)

// These are the scripts of the hosts that write all their events to one child.

type piScript struct{ *Live }

func (s piScript) event(kind, members string, args ...any) {
	s.send(`{"type":%q,"session":%q,%s}`, kind, s.ID, fmt.Sprintf(members, args...))
}

func (s piScript) entry(message string) {
	parent := s.nextRecord()
	s.write(`{"type":"message","id":%q,"parentId":%s,"timestamp":%q,"message":{%s}}`, s.parent, parent, s.timestamp(), message)
}

func (s piScript) open(resumed bool) {
	s.event("session_start", `"reason":"startup","file":%q,"cwd":%q,"mode":"tui","model":%q,"window":200000,"wired":false,"id":1`, s.Path, s.Dir, s.Model)
	if !resumed {
		s.write(`{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":%q}`, s.ID, s.timestamp(), s.Dir)
	}
}

func (s piScript) close(exit bool) {
	s.event("session_shutdown", `"reason":%q`, either(exit, "quit", "new"))
}

func (s piScript) turn() {
	prompt := quote(s.prose(600))
	s.event("before_agent_start", `"card":false`)
	s.event("agent_start", `"tools":[]`)
	s.event("message_end", `"message":{"role":"user","content":%s}`, prompt)
	s.entry(fmt.Sprintf(`"role":"user","content":[{"type":"text","text":%s}]`, prompt))
	s.commands(func(id, command, output string) {
		call := fmt.Sprintf(`"id":%q,"name":"bash","arguments":{"command":%s}`, id, command)
		s.message("toolUse", `"type":"toolCall",`+call)
		s.event("tool_execution_start", `"call":{%s}`, call)
		result := fmt.Sprintf(`"toolCallId":%q,"toolName":"bash","isError":false`, id)
		s.event("tool_execution_end", `"message":{%s,"content":%s}`, result, output)
		s.entry(fmt.Sprintf(`"role":"toolResult",%s,"content":[{"type":"text","text":%s}]`, result, output))
	})
	s.message("stop", `"type":"text","text":`+quote(s.prose(400)))
	s.event("agent_settled", `"aborted":false`)
}

func (s piScript) message(stop, block string) {
	input, output, cached := s.spend()
	reply := fmt.Sprintf(`"model":%q,"usage":{"input":%d,"output":%d,"cacheRead":%d,"cacheWrite":0,"totalTokens":%d,"cost":{"total":0.02}},"stopReason":%q`,
		s.Model, input, output, cached, input+output+cached, stop)
	s.event("message_end", `"message":{"role":"assistant",%s}`, reply)
	s.entry(fmt.Sprintf(`"role":"assistant","content":[{%s}],%s`, block, reply))
}

// openCodeSchema has only the columns that agent-hud reads, with OpenCode's indexes on them.
const openCodeSchema = `
	CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id, directory, title, time_created integer, time_updated integer);
	CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id, time_created integer, time_updated integer, data);
	CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id, data);
	CREATE INDEX IF NOT EXISTS message_session ON message (session_id, time_created, id);
	CREATE INDEX IF NOT EXISTS part_message ON part (message_id, id);`

type openCodeScript struct{ *Live }

func (s openCodeScript) event(kind, members string, args ...any) string {
	return fmt.Sprintf(`{"type":%q,"session":%q,%s,"at":%d}`+"\n", kind, s.ID, fmt.Sprintf(members, args...), s.At.UnixMilli())
}

func (s openCodeScript) open(resumed bool) {
	if !resumed {
		s.write(`%s INSERT INTO session VALUES('%s',NULL,%s,'Fix the tests',%[4]d,%[4]d);`, openCodeSchema, s.ID, sqlText(s.Dir), s.At.UnixMilli())
		s.send("%s", strings.TrimSpace(s.event("session", `"parent":""`)))
	}
}

func (s openCodeScript) close(exit bool) {
	if exit {
		s.send(`{"type":"dispose","at":%d}`, s.At.UnixMilli())
	}
}

func (s openCodeScript) turn() {
	id, text := s.nextID(), `"type":"text","text":`+quote(s.prose(600))
	message := fmt.Sprintf(`"role":"user","time":{"created":%d},"agent":"build","model":{"modelID":%q}`, s.At.UnixMilli(), s.Model)
	s.store(id, message, text, s.event("prompt", `"message":{"id":"msg_%s",%s},"parts":[{%s}]`, id, message, text)+s.event("session.status", `"status":"busy"`))
	s.commands(func(_, command, output string) {
		s.message("tool-calls", fmt.Sprintf(`"type":"tool","tool":"bash","state":{"status":"completed","input":{"command":%s},"output":%s,"metadata":{"exit":0},"time":{"start":%[3]d,"end":%[3]d}}`,
			command, output, s.At.UnixMilli()))
	})
	s.message("stop", `"type":"text","text":`+quote(s.prose(400)))
	s.steps = append(s.steps, Step{Hook: s.event("session.status", `"status":"idle"`)})
}

func (s openCodeScript) message(finish, part string) {
	id := s.nextID()
	input, output, cached := s.spend()
	message := fmt.Sprintf(`"role":"assistant","time":{"created":%[1]d,"completed":%[1]d},"agent":"build","modelID":%q,"cost":0.02,`+
		`"tokens":{"input":%d,"output":%d,"reasoning":0,"cache":{"write":0,"read":%d}},"finish":%q`, s.At.UnixMilli(), s.Model, input, output, cached, finish)
	s.store(id, message, part, s.event("request", `"card":false,"model":%q,"window":200000`, s.Model)+
		s.event("message.part.updated", `"part":{"id":"prt_%s",%s}`, id, part)+s.event("message.updated", `"message":{"id":"msg_%s",%s}`, id, message))
}

// store writes a message with one part. Its events are in the same step, so that they get the same times.
func (s openCodeScript) store(id, message, part, events string) {
	s.steps = append(s.steps, Step{Hook: events, Record: fmt.Sprintf(
		`INSERT INTO message VALUES('msg_%[1]s','%[2]s',%[3]d,%[3]d,%[4]s); INSERT INTO part VALUES('prt_%[1]s','msg_%[1]s',%[5]s);`,
		id, s.ID, s.At.UnixMilli(), sqlText("{"+message+"}"), sqlText("{"+part+"}"))})
}

// nextID sorts after those before it, as OpenCode's ids do.
func (s openCodeScript) nextID() string {
	s.requests++
	return fmt.Sprintf("%08d%s", s.requests, s.ID)
}

func sqlText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
