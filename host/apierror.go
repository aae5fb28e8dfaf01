package host

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// APIError says in a few words why a request failed: "429 rate limit". The kind is the host's
// name for the error, if it has one, and the message is what it shows.
func APIError(kind, message string) string {
	if kind == "unknown" {
		kind = ""
	}
	kind, message = strings.ReplaceAll(kind, "_", " "), strings.TrimPrefix(message, "API Error: ")
	// A provider's answer is often passed on whole, as JSON.
	if start, body, found := strings.Cut(message, "{"); found {
		answer := FieldsOf([]byte("{" + body))
		if said := cmp.Or(answer.Object("error").Text("message"), answer.Text("message")); said != "" {
			message = start + said
		}
	}
	switch status := httpStatus(message); {
	case kind == "":
		return cmp.Or(message, "API error")
	case status == 429 || status >= 500: // Other refusals have a cause of their own, which the message gives.
		return strconv.Itoa(status) + " " + kind
	case message == "":
		return kind
	default:
		return kind + ": " + message
	}
}

// httpStatus finds an error's status at the start of a message or in brackets. It is 0 if there is none.
func httpStatus(message string) int {
	_, bracketed, _ := strings.Cut(message, "(")
	for _, text := range []string{message, bracketed} {
		digits := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsDigit))]
		if status, _ := strconv.Atoi(digits); status >= 400 && status < 600 {
			return status
		}
	}
	return 0
}
