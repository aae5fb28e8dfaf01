package gemini

import (
	"strings"

	"agent-hud/host"
)

// contextEnd closes what Gemini CLI tells the model at the start of a conversation.
const contextEnd = "</session_context>"

// textOf joins the words of a message's member, which is a string or a list of parts.
func textOf(message host.Fields, name string) string {
	words := []string{message.Text(name)}
	for _, part := range message.Objects(name) {
		if part.Raw("thought") == nil {
			words = append(words, part.Text("text"))
		}
	}
	return strings.Join(words, "")
}

// typedText leaves out what Gemini CLI and hooks put around a prompt.
func typedText(text string) string {
	for _, tag := range []string{"session_context>", "hook_context>"} {
		if strings.HasPrefix(strings.TrimSpace(text), "<"+tag) {
			_, text, _ = strings.Cut(text, "</"+tag)
		}
	}
	for _, added := range []string{"<hook_context>", "\n--- Content from referenced files ---"} {
		text, _, _ = strings.Cut(text, added)
	}
	return strings.TrimSpace(text)
}

// isSnapshot reports whether a user's message is the summary that a compression leaves. The model may put its notes first.
func isSnapshot(text string) bool {
	return strings.HasPrefix(text, "<state_snapshot>") || strings.HasSuffix(strings.TrimRight(text, "`\n"), "</state_snapshot>")
}
