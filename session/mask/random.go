package mask

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"
)

// cueReach is how far from talk of a secret a word that looks like one is taken for it.
const cueReach = 100

const (
	// These speak of a password or of its use, in whatever word they stand.
	passwordCues = "assw|passph|pgpass|netrc|pwd| pass |_pass|secret|credential|creds|login|log in|logged in|sign in|auth |auth(|auth=|auth:|authenticate|" +
		"crypt|cipher|unlock|keystore|wifi|wi-fi|ssid|connect|fernet|hmac|.sign|superuser|createuser|create_user|adduser|userlist|sudo|vault|2fa|recovery|jwk|" +
		"jwt.|mysql:|mysqli|http-basic|snmp|community|-pass|user create|user add|admin|account"
	foreignCues = "密码|密碼|密钥|秘密|口令|令牌|パスワード|トークン|キー|비밀번호|토큰|ароль|токен|ключ|contraseña|clave|mot de passe|senha|kennwort|wachtwoord|hasło"
)

// randomWords is for the secrets that no syntax marks: near a cue a word that looks like one, and anywhere
// a word that can hardly be anything else.
func (f *finder) randomWords() {
	f.findCues()
	isPart := func(c byte) bool { return isWordChar(c) && strings.IndexByte("(),;<>[]{}=:|\\", c) < 0 }
	// A character that ends a word is passed over whole, or its last bytes would start the next word.
	isGap := func(c byte) bool { return !isPart(c) || !utf8.RuneStart(c) }
	for i := f.skip(0, isGap); i < len(f.text); i = f.skip(i, isGap) {
		word := span{i, f.skip(i, isPart)}
		i, word.end = word.end, word.start+len(strings.TrimRight(f.at(word), ".?"))
		if open := f.byteAt(word.start - 1); isQuote(open) && near(f.passwordCues, word) {
			quoted := span{word.start, f.closingQuote(word.start, string(open), min(len(f.text), word.start+cueReach))}
			if isPassphrase(f.at(quoted)) {
				f.consider(quoted, certain)
			}
		}
		switch text := f.at(word); {
		case len(text) < 8 || all(text, isLower):
		case strings.HasPrefix(text, "//"):
			f.linkToken(word)
		case f.looksSecret(word) && !f.isPublic(word):
			f.consider(word, certain)
		}
	}
}

func (f *finder) findCues() {
	for cue := range strings.SplitSeq(passwordCues, "|") {
		f.each(cue, func(at int) int {
			f.passwordCues = append(f.passwordCues, at)
			return at
		})
	}
	for cue := range strings.SplitSeq(foreignCues, "|") {
		f.each(cue, func(at int) int {
			f.passwordCues = append(f.passwordCues, at)
			value, _ := f.value(f.skip(f.after(f.skip(at+len(cue), isBlank), "是：", "是", "为", "は", "：", ":", "es ", "est ", "é ", "ist "), isBlank), false)
			f.consider(value, plausible)
			return at
		})
	}
	for _, cue := range []string{"phrase", "mnemonic", "seed"} {
		f.each(cue, func(at int) int { return f.wordList(at + len(cue)) })
	}
	f.cues = append(f.cues, f.passwordCues...)
	slices.Sort(f.passwordCues)
	slices.Sort(f.cues)
}

func near(sorted []int, word span) bool {
	i, _ := slices.BinarySearch(sorted, word.start-cueReach)
	return i < len(sorted) && sorted[i] <= word.end+cueReach
}

func (f *finder) looksSecret(word span) bool {
	text := f.at(word)
	switch {
	case hasKeyForm(text), len(text) >= 10 && looksLikePassword(text) && count(text, isUpper) > 0 && count(text, isLower) > 2:
		return true
	case near(f.passwordCues, word) && (isMadeUp(text) || isPassphrase(text)):
		return true
	case f.followsUser(word):
		return isRandomToken(text) || isMadeUp(text) || len(text) >= 20 && all(text, isHex)
	}
	return near(f.cues, word) && (looksLikePassword(text) || isRandomToken(text) || isGroupedCode(text) || f.isUnexplainedHex(word))
}

// followsUser is true of the second half of an argument that has the form user:password.
func (f *finder) followsUser(word span) bool {
	const longest = 32
	if f.byteAt(word.start-1) != ':' || !isSpace(f.byteAt(word.end)) && !isQuote(f.byteAt(word.end)) {
		return false
	}
	before := f.lower[max(0, word.start-cueReach) : word.start-1]
	user := strings.LastIndexAny(before, ` "'`) + 1
	if len(before)-user > longest || !all(before[user:], isNameChar) {
		return false
	}
	return slices.ContainsFunc([]string{"-u ", "user ", "config "}, func(cue string) bool { return strings.Contains(before[:user], cue) }) &&
		!strings.Contains(before, "docker")
}

// wordList masks a run of words with no grammar among them, such as a wallet's seed phrase.
func (f *finder) wordList(i int) (end int) {
	start := f.skip(f.after(f.skip(i, isBlank), "is ", "words"), func(c byte) bool { return isSpace(c) || isQuote(c) || c == ':' || c == '=' })
	words := 0
	for end = start; ; words++ {
		word := span{f.after(end, " "), f.skip(f.after(end, " "), isLower)}
		if word.end-word.start < 3 || listed(commonWords, f.at(word)) || isNameChar(f.byteAt(word.end)) && f.byteAt(word.end) != '.' {
			break
		}
		end = word.end
	}
	if words >= 6 || words >= 4 && f.byteAt(start-2) == ':' {
		f.secrets = append(f.secrets, span{start, end})
	}
	return end
}

// linkToken masks a random part of a URL's path, where the URL or the text around it speaks of a secret.
func (f *finder) linkToken(url span) {
	telling := near(f.cues, url)
	for word := range segments(f.lower[url.start:url.end]) {
		telling = telling || listed(" reset invite magic hook hooks live v2 v3 ", word)
	}
	start := url.start
	for part := range strings.SplitSeq(f.at(url), "/") {
		if value := (span{start, start + len(part)}); telling && len(part) >= 20 && !strings.HasSuffix(f.text[:start], "/d/") && (isRandomToken(part) || isGroupedCode(part)) {
			f.consider(value, certain)
		}
		start += len(part) + 1
	}
}

// isUnexplainedHex is true of long hexadecimal, or a UUID, with no sign of being a commit, a digest or an id.
func (f *finder) isUnexplainedHex(word span) bool {
	digits := strings.ReplaceAll(f.at(word), "-", "")
	if len(digits) < 20 || !all(digits, isHex) || count(digits, isLetter) == 0 {
		return false
	}
	const anywhere = " git commit commits bisect cherry rebase revert reverted merge merged branch rev revision sha md sum checksum digest hash etag fingerprint " +
		"thumbprint gpg trace idempotency cache broke broken regression introduced "
	// A word before it outweighs those after it: "the key … must not be in a commit".
	explained := false
	for around := range segments(f.text[max(0, word.start-cueReach):word.start]) {
		if around = lowerIfNeeded(around); listed(anywhere, around) {
			explained = true
		} else if listed(" hmac key secret ", around) && !strings.Contains(f.lower[max(0, word.start-cueReach):word.start], "gpg") {
			return !explained && !f.followsID(word) || around == "hmac"
		}
	}
	for around := range segments(f.text[word.end:min(len(f.text), word.end+cueReach/2)]) {
		explained = explained || listed(anywhere, lowerIfNeeded(around))
	}
	if explained {
		return false
	}
	const justBefore = " in at since after before of from id ids uuid guid request session resume job run user tenant subscription kid jti nonce version image build row record order "
	before := strings.TrimRight(f.lower[max(0, word.start-cueReach/4):word.start], ` :="'/`)
	last := before[strings.LastIndexFunc(before, func(r rune) bool { return r < 'a' || r > 'z' })+1:]
	return !listed(justBefore, last) && !f.followsID(word) && !strings.HasSuffix(before, "提交")
}

// isPublic is true of a word that is marked as a digest, a public key or an id.
func (f *finder) isPublic(word span) bool {
	const lead = 18
	before := strings.TrimRight(f.lower[max(0, word.start-lead):word.start], ` :="'`)
	for mark := range strings.SplitSeq("sha1 sha256 sha384 sha512 md5 h1 base64 integrity etag checksum digest fingerprint hash nonce cursor public publickey public_key publickeytoken", " ") {
		if strings.HasSuffix(before, mark) {
			return true
		}
	}
	isHost := f.after(word.end, ":/", ":~") > word.end
	return isHost || f.followsID(word) || f.after(word.start, "0x", "aaaa", "sha1-", "sha256-", "sha384-", "sha512-", "pk_", "age1", "toolu_", "msg_", "req_", "call_", "nonce-", "bafy") > word.start
}

// followsID is true of the value of id, userId or USER_ID.
func (f *finder) followsID(word span) bool {
	before := strings.TrimRight(f.text[max(0, word.start-cueReach/4):word.start], ` :="'`)
	n := len(before)
	return strings.HasSuffix(before, "Id") || strings.HasSuffix(before, "ID") || strings.HasSuffix(before, "id") && (n == 2 || !isLetter(before[n-3]))
}

func isRandomToken(text string) bool {
	mixedCase := count(text, isUpper) > 1 && count(text, isLower) > 1
	run := longestRun(text, isAlnum)
	isRange := strings.Contains(text, "..") // of commits
	return all(text, isTokenChar) && !isRange && (!strings.Contains(text, ".") || run >= 12 && !hasSuffixLikeAFile(text)) &&
		(longestRun(text, isHex) < run || mixedCase && !all(strings.TrimPrefix(text, "0x"), isHex) && wordShare(text) < 0.2) &&
		looksRandom(text) && (mixedCase && len(text) >= 10 || run >= 16 && !strings.Contains(text, "/"))
}

// hasKeyForm is true of 28 to 128 random characters, unless they are a path or base64 for plain text.
func hasKeyForm(text string) bool {
	if len(text) < 28 || len(text) > 128 || text[0] == '/' || strings.HasPrefix(text, "Qm") || !isRandomToken(text) {
		return false
	}
	if _, rest, _ := strings.Cut(text, "_"); len(rest) < 28 && len(text)-len(rest) <= 5 || wordShare(text) > 0.45 {
		return false // an id with its type in front, as in ch_…
	}
	decoded, err := base64.RawStdEncoding.DecodeString(text)
	return err != nil || !all(string(decoded), func(c byte) bool { return c >= ' ' && c <= '~' || c == '\n' })
}

// isGroupedCode is true of a licence key or a recovery code: random groups of one length.
func isGroupedCode(text string) bool {
	if dashes := strings.Count(text, "-"); dashes == 0 || dashes == 1 && (count(text, isDigit) == 0 || segmentCount(text) < 5) {
		return false
	}
	groups := strings.Split(text, "-")
	size := len(groups[0])
	return size >= 4 && size <= 8 && (count(text, isDigit) > 0 || count(text, isUpper) > 0) &&
		!slices.ContainsFunc(groups, func(group string) bool { return len(group) != size || !all(group, isAlnum) })
}
