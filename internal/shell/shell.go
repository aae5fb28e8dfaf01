// Package shell writes command lines for a POSIX shell.
package shell

import (
	"strings"

	"github.com/kballard/go-shellquote"
)

// Join quotes each word so that sh passes it on unchanged. Plain words stay bare. Agents store these lines, and
// one asks for a new review when they change, so the style of quoting must stay as it is.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shellquote.Join(word)
		if strings.HasPrefix(quoted[i], "#") { // The library would let it start a comment.
			quoted[i] = `\` + quoted[i]
		}
	}
	return strings.Join(quoted, " ")
}
