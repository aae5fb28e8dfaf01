package host

// Leading returns the text of a string member, with its escapes, if no other object or array comes before it.
// That tells most lines' kind from their first few bytes, with no index. Names before the last lead to a
// nested object. It returns nil if in doubt.
func Leading(line []byte, names ...string) []byte {
	named := false
	for i := 1; i < len(line); i++ {
		switch line[i] {
		case '{':
			if !named || len(names) == 1 {
				return nil
			}
			named, names = false, names[1:]
		case '[', '}':
			return nil
		case ',':
			named = false
		case '"':
			start := i + 1
			if i = closingQuote(line, i); i == len(line) || named && len(names) > 1 {
				return nil
			} else if named {
				return line[start:i]
			}
			named = string(line[start:i]) == names[0] && startsWithColon(line[i+1:])
		}
	}
	return nil
}
