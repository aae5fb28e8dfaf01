package host

import (
	"testing"

	"agent-hud/session"
)

func TestLastWordsThatAsk(t *testing.T) {
	for text, want := range map[string]string{
		"The router is split. Keep the **v1** routes as aliases?":                         "Keep the v1 routes as aliases?",
		"Done.\n\n**Should I push to `main`?**":                                           "Should I push to main?",
		"Which one?\n\n1. Redis\n   It is fast.\n2. Postgres\n\nLet me know and I'll go.": "Which one?",
		"Which one?\n\n**Option A:** Redis\n\n**Option B:** Postgres":                     "Which one?",
		"Two things first:\n- Which port?\n- Which user?":                                 "Which port?",
		"Shall I run this?\n```sh\nrm -r build\n```":                                      "Shall I run this?",
		"Want me to add a test? It would take a minute.":                                  "Want me to add a test?",
		"Use a cache, e.g. Redis, for v1.2? (y/n)":                                        "Use a cache, e.g. Redis, for v1.2?",
		"Ready to merge? 🙂":                                                               "Ready to merge?",
		"On continue ?":                                                                   "On continue ?",
		"测试通过了。要提交吗？":                                                                     "要提交吗？",
		"修正しました。どちらにしますか？\n- A案\n- B案":                                                    "どちらにしますか？",
	} {
		if got := LastWords(text); got.Outcome != session.Asked || got.Text != want {
			t.Errorf("%q: %q %q, want the question %q", text, got.Outcome, got.Text, want)
		}
	}
}

func TestLastWordsThatDoNotAsk(t *testing.T) {
	for text, want := range map[string]string{
		"## Summary\n\nAll **14** tests pass in [the suite](http://x/y), as _planned_.\n\nMore.": "All 14 tests pass in the suite, as planned.",
		"Done.\n\n- Fixed `a_b * c`\n- Renamed __init__.py and snake_case_name":                  "Done. Fixed a_b * c; Renamed __init__.py and snake_case_name",
		"Why did it fail? The cache was stale.":                                                  "Why did it fail? The cache was stale.",
		"Why did it fail?\n\nThe cache was stale.":                                               "Why did it fail? The cache was stale.",
		"### What changed?\n- The parser":                                                        "The parser",
		"See https://example.com/a?":                                                             "See https://example.com/a?",
		"See https://example.com/a?b=1":                                                          "See https://example.com/a?b=1",
		"The type is now `string?`":                                                              "The type is now string?",
		"It is:\n```go\nx := y // why?\n```":                                                     "It is:",
		`The dialog now says "Are you sure?"`:                                                    `The dialog now says "Are you sure?"`,
		"Fixed. Let me know if you need more.":                                                   "Fixed. Let me know if you need more.",
		"为什么失败？因为缓存过期了。":                                                                         "为什么失败？因为缓存过期了。",
	} {
		if got := LastWords(text).Masked(); got.Outcome == session.Asked || got.Text != want {
			t.Errorf("%q: %q %q, want %q", text, got.Outcome, got.Text, want)
		}
	}
}

func TestAPIError(t *testing.T) {
	for _, c := range [][3]string{
		{"rate_limit", "API Error: Request rejected (429) · Too many requests", "429 rate limit"},
		{"rate_limit", "You've hit your limit · resets 3pm", "rate limit: You've hit your limit · resets 3pm"},
		{"server_error", "API Error: 529 Overloaded", "529 server error"},
		{"", `400 {"type":"error","error":{"message":"prompt is too long"}}`, "400 prompt is too long"},
		{"unknown", "", "API error"},
	} {
		if got := APIError(c[0], c[1]); got != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func FuzzLastWords(f *testing.F) {
	f.Add("# a\n- **b** [c](d) `e`? (f)\n```\n？」")
	f.Fuzz(func(t *testing.T, text string) {
		if got := LastWords(text); got.Outcome == session.Asked && got.Text == "" {
			t.Errorf("%q asks nothing", text)
		}
	})
}
