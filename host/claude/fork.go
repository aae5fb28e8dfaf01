package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
	"agent-hud/session"
)

const (
	// originSlack allows for the time between a fork's loading its history and its start hook.
	originSlack = 10 * time.Second
	// tailSize is how much of a transcript's end is searched for its last reply.
	tailSize = 1 << 20
)

// forkClue describes the transcript that a fork was made from. After --fork-session the fork has no
// transcript until its first prompt, and no payload names the parent. But the start hook gives the last
// reply's age and size.
type forkClue struct {
	Tokens int64     `json:"tokens"`
	Since  time.Time `json:"since"`
	// Origin is the result of the search, once Searched is set. It is empty if in doubt.
	Searched bool   `json:"searched"`
	Origin   string `json:"origin"`
}

func forkCluePath(id string) string { return filepath.Join(registry.Dir(id), "fork.json") }

// forkOrigin returns the transcript that a fork was made from, if the agent's arguments name it.
// Otherwise it leaves a clue for originOf, as a search takes longer the more sessions there are.
func (p *payload) forkOrigin(args []string) string {
	tokens := p.Fields.Get("context_tokens").Int()
	if p.Text("source") != "fork" || tokens <= 0 {
		return ""
	}
	if ids := append(flagValues(args, "--resume"), flagValues(args, "-r")...); len(ids) > 0 {
		if path := filepath.Join(filepath.Dir(p.Transcript), ids[0]+".jsonl"); lastReplyTokens(path) == tokens {
			return path
		}
	}
	age := time.Duration(p.Fields.Get("seconds_since_last_response").Int()) * time.Second
	store.Log("hook", store.Save(forkCluePath(p.Session), forkClue{Tokens: tokens, Since: p.Origin.At.Add(-age - originSlack)}))
	return ""
}

// originOf returns the transcript that a session was forked from, or "" if there is none or that is in doubt.
func originOf(rec registry.Record, budget int64) (string, error) {
	clue, missing := store.Load[forkClue](forkCluePath(rec.ID))
	switch {
	case missing != nil || clue.Searched:
		return cmp.Or(rec.Origin, clue.Origin), nil
	case budget != host.NoBudget:
		return "", errOverBudget
	}
	clue.Searched, clue.Origin = true, transcriptEndingAt(filepath.Dir(rec.Transcript), clue.Tokens, clue.Since)
	return clue.Origin, store.Save(forkCluePath(rec.ID), clue)
}

// readMovedPrompt gives a session that was sent to the background the first prompt of the one that it
// goes on from, which may be its name. Its own transcript gets the history only at the next prompt.
func (s *source) readMovedPrompt(status gjson.Result, emit func(session.Event)) {
	if s.progress.MovedPromptRead || len(s.progress.Files) == 0 || regular.Exists(s.rec.Transcript) {
		return
	}
	from := jobOf(status, s.rec).Get("movedFromSessionId").Str
	if from == "" {
		return
	}
	s.progress.MovedPromptRead = true
	origin := s.rec
	origin.Transcript = filepath.Join(filepath.Dir(s.rec.Transcript), filepath.Base(from)+".jsonl")
	_, err := Host{}.NewHistorySource(origin, s.prices).Read(func(e session.Event) {
		if e.Copied = true; e.Kind == session.Prompted {
			emit(e)
		}
	})
	store.Log("feed", err)
}

// transcriptEndingAt returns the transcript in dir, modified after since, whose last
// reply left exactly tokens in the context. It returns "" unless there is just one.
func transcriptEndingAt(dir string, tokens int64, since time.Time) (path string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || !strings.HasSuffix(entry.Name(), ".jsonl") || info.ModTime().Before(since) {
			continue
		}
		if candidate := filepath.Join(dir, entry.Name()); tokens > 0 && lastReplyTokens(candidate) == tokens {
			if path != "" {
				return ""
			}
			path = candidate
		}
	}
	return path
}

func lastReplyTokens(path string) (tokens int64) {
	for _, line := range slices.Backward(host.LastLines(path, tailSize)) {
		if gjson.GetBytes(line, "type").Str != "assistant" {
			continue
		}
		usage := gjson.GetBytes(line, "message.usage")
		for _, name := range []string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"} {
			tokens += usage.Get(name).Int()
		}
		if tokens > 0 { // An API error is a reply with no usage.
			break
		}
	}
	return tokens
}
