package price

import "strings"

const digits = "0123456789"

// Canonical strips the date, and what Bedrock and Vertex add, from a model's name. It uses no regular
// expression, which the status line would have to compile on every call.
func Canonical(model string) string {
	name := withoutProvider(model)
	if i := strings.LastIndexByte(name, '['); i >= 0 && strings.HasSuffix(name, "]") {
		name = name[:i] // [1m]
	}
	if base, _ := cutNumber(name, ":"); trimRevision(base) != base {
		name = trimRevision(base) // -v1 or -v1:0
	} else {
		name = strings.TrimSuffix(name, "-latest")
	}
	name = withoutDate(name)
	if base, found := strings.CutSuffix(name, "-0"); found {
		return base
	}
	return trimRevision(name)
}

func withoutProvider(model string) string {
	name := strings.ToLower(model)
	for _, provider := range []string{"/", "anthropic.", "openai."} {
		if i := strings.LastIndex(name, provider); i >= 0 {
			name = name[i+len(provider):]
		}
	}
	return name
}

// withoutDate cuts a final -20250929, @20250929 or -2025-09-29.
func withoutDate(name string) string {
	for _, separator := range []string{"-", "@"} {
		if base, date := cutNumber(name, separator); len(date) == len("20250929") {
			return base
		}
	}
	base := name
	for _, part := range []string{"29", "09", "2025"} {
		var number string
		if base, number = cutNumber(base, "-"); len(number) != len(part) {
			return name
		}
	}
	return base
}

func trimRevision(name string) string {
	base, _ := cutNumber(name, "-v")
	return base
}

// cutNumber cuts a final number, and the prefix that must come before it, from name.
func cutNumber(name, prefix string) (base, number string) {
	rest := strings.TrimRight(name, digits)
	if base, found := strings.CutSuffix(rest, prefix); found && rest != name {
		return base, name[len(rest):]
	}
	return name, ""
}
