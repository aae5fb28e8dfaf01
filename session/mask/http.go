package mask

import "strings"

// authorization masks a header's credentials, whatever its scheme.
func (f *finder) authorization(i int) {
	i = f.after(i, `\"`, `"`, `'`, "`", `f"`)
	scheme := span{i, f.skip(i, isNameChar)}
	first, _ := f.value(i, false)
	if f.byteAt(scheme.end) != ' ' || looksRandom(f.at(scheme)) && !strings.HasPrefix(f.at(scheme), "AWS") {
		f.consider(first, likely)
		return
	}
	value, _ := f.value(scheme.end+1, false)
	if listed(" basic bearer token bot apikey ", f.lower[scheme.start:scheme.end]) && value.end-value.start >= 8 && !mentionsSecret(f.at(value)) {
		f.consider(value, certain)
	}
	f.consider(value, likely)
}

// cookies masks the value of every cookie in a list: any of them may be the session's.
func (f *finder) cookies(i int) {
	i = f.after(i, `\"`, `"`, `'`)
	for limit := i + valueLimit; i < limit; {
		name := span{i, f.skip(i, func(c byte) bool { return isNameChar(c) || c == '$' || c == '%' })}
		if f.byteAt(name.end) != '=' {
			value, _ := f.value(i, false)
			f.consider(value, plausible)
			return
		}
		start := f.after(name.end+1, `\"`)
		value := span{start, f.skip(start, func(c byte) bool { return isWordChar(c) && c != ';' && c != '\\' })}
		if !listed(" path domain expires max-age samesite ", f.lower[name.start:name.end]) {
			f.consider(value, certain)
		}
		if f.byteAt(value.end) != ';' {
			return
		}
		i = f.skip(value.end+1, isBlank)
	}
}

// urls masks the credentials in URLs and connection strings, and the paths that are credentials.
func (f *finder) urls() {
	f.each("@", func(at int) int {
		// A password may hold an @ too, so the host follows the last one.
		end := f.skip(at, func(c byte) bool { return isWordChar(c) && c != '/' && c != ',' })
		f.userInfo(at + strings.LastIndexByte(f.text[at:end], '@'))
		return end
	})
	for _, prefix := range []string{"hooks.slack.com/services/", "/api/webhooks/", "api.telegram.org/bot", "hooks.zapier.com/hooks/catch/", "/with/key/"} {
		f.each(prefix, func(at int) int {
			start := at + len(prefix)
			path := span{start, f.skip(start, func(c byte) bool { return isTokenChar(c) || c == ':' })}
			if count(f.at(path), isDigit) > 0 {
				f.secrets = append(f.secrets, path)
			}
			return path.end
		})
	}
}

// userInfo masks what stands before the host that follows this @.
func (f *finder) userInfo(at int) {
	const longest = 512
	start := at
	for start > max(0, at-longest) && isWordChar(f.text[start-1]) {
		start--
	}
	scheme := strings.LastIndex(f.text[start:at], "://")
	separator := ":"
	switch {
	case scheme >= 0:
		start += scheme + len("://")
	case f.after(at, "@tcp(", "@unix(") > at:
	case strings.Contains(f.lower[start:at], "oracle:"), f.after(at, "@//") > at:
		separator = "/"
	default:
		return
	}
	user, password, hasPassword := strings.Cut(f.text[start:at], separator)
	port, _, hasPath := strings.Cut(password, "/")
	if separator == ":" && (strings.Contains(user, "/") || hasPath && port != "" && all(port, isDigit)) {
		return // The @ is in the URL's path.
	}
	if hasPassword && password != "x-oauth-basic" {
		f.consider(span{at - len(password), at}, certain)
	}
	if scheme >= 0 && len(user) >= 12 && (password == "x-oauth-basic" || hasPassword && password == "") {
		f.consider(span{start, start + len(user)}, certain)
	} else if scheme >= 0 && len(user) >= 12 {
		f.consider(span{start, start + len(user)}, possible)
	}
}
