package mask

import "strings"

// The words of a name that say what it holds.
const (
	// These count at the end of a word too, as in PGPASSWORD.
	secretEndings = "password passwd passphrase passcode secret token apikey accesskey secretkey privatekey credential credentials " +
		"storepass keypass sshpass requirepass masterauth passwort authkey appkey accountkey masterkey authtok"
	secretWords = " pass pw pwd pword dbpass userpass adminpass rootpass rootpw bindpw psk pat creds pepper salt authorization cookie bearer mnemonic totp otp "
	// These are as often about something harmless.
	weakWords = " key keys sig signature auth oauth jwt sid sessionid jsessionid phpsessid hmac seed pin login secrets tokens passwords license webhook "
	// A name that ends in one of these holds a fact about a secret.
	aboutWords = " file files path dir name names id ids url uri endpoint type types length len size count limit ttl expiry expires lifetime timeout header " +
		"field env var arn ref policy enabled required stdin prefix format method mode provider helper store version hash digest sha fingerprint label " +
		"go py js ts tsx rs rb java md txt json yaml yml toml pem "
	// A key or a token of these kinds is no secret.
	harmlessKinds = " primary foreign sort cache partition idempotency public pub publishable row object map hot short issue project host group lookup " +
		"unique dedup message translation config max min num next page continuation cancellation eos bos pad unk mask first last current no "
)

// nameConfidence says how surely a name, such as dbPass or X-Api-Key, holds a secret.
func nameConfidence(name string) confidence {
	var last, previous string
	var earlier confidence
	for word := range segments(name) {
		if isDigit(word[0]) {
			continue
		}
		earlier = max(earlier, wordConfidence(last))
		previous, last = last, lowerIfNeeded(word)
	}
	switch c := wordConfidence(last); {
	case c == unlikely && earlier == unlikely, listed(aboutWords, last) && previous != "session":
		return unlikely
	case listed(harmlessKinds, previous) && listed(" key keys token tokens ", last), strings.HasPrefix(lowerIfNeeded(name), "public"):
		return unlikely
	case last == "key" && (previous == "routing" || strings.HasSuffix(name, ".key") && earlier == unlikely && !listed(" api private access ", previous)):
		return possible // as often a field of an event or a message
	case last == "key" && previous != "", c == likely:
		return likely
	case earlier == likely:
		return plausible
	}
	return possible
}

func lowerIfNeeded(word string) string {
	if !isUpper(word[0]) {
		return word
	}
	return lowerASCII(word)
}

func wordConfidence(word string) confidence {
	switch {
	case len(word) < 2:
		return unlikely
	case listed(secretWords, word):
		return likely
	case listed(weakWords, word), word == "session":
		return possible
	}
	for ending := range strings.SplitSeq(secretEndings, " ") {
		if strings.HasSuffix(word, ending) {
			return likely
		}
	}
	return unlikely
}

// mayBeTelling is a quick test that nearly all ordinary words fail.
func mayBeTelling(lower string) bool {
	for i := 0; i+2 <= len(lower); i++ {
		if lower[i] == 'p' && lower[i+1] == 'w' {
			return true
		}
		switch lower[i:min(i+3, len(lower))] {
		case "pas", "sec", "tok", "key", "cre", "aut", "psk", "pat", "pep", "sal", "coo", "bea", "mne", "otp",
			"sig", "jwt", "sid", "ses", "hma", "see", "pin", "log", "lic", "web":
			return true
		}
	}
	return false
}

func mentionsSecret(text string) bool {
	for word := range segments(text) {
		// Passphrases are made of everyday words, and these are some.
		if word = lowerIfNeeded(word); wordConfidence(word) != unlikely && !listed(" pepper salt cookie seed pin pat ", word) {
			return true
		}
	}
	return false
}
