package mask

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	hex   = "0123456789abcdef"
)

// Tokens are made here, so that no scanner takes this file for a leak.
func random(source *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(text)
}

func lines(t testing.TB, name string) []string {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for line := range strings.Lines(string(text)) {
		all = append(all, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "⏎", "\n"))
	}
	return all
}

func checkHidden(t *testing.T, text, secret string) {
	t.Helper()
	got := Secrets(text)
	for i := 0; i+8 <= len(secret); i++ {
		if strings.Contains(got, secret[i:i+8]) {
			t.Errorf("%q became %q", text, got)
			return
		}
	}
	if again := Secrets(got); again != got {
		t.Errorf("%q, masked again, became %q", got, again)
	}
}

func TestEveryFormHidesEveryKindOfValue(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 1))
	for _, form := range lines(t, "forms.txt") {
		for _, secret := range []string{random(source, alnum, 20), random(source, hex, 32), "Winter" + "2031!x9"} {
			checkHidden(t, strings.ReplaceAll(form, "§", secret), secret)
		}
	}
}

func TestVendorTokensNeedNoName(t *testing.T) {
	source := rand.New(rand.NewPCG(2, 2))
	r := func(n int) string { return random(source, alnum, n) }
	for _, token := range []string{
		"SG." + r(22) + "." + r(43), "GR1348941" + r(20), "glrt-" + r(20), "ghp_" + r(36), "ghp_" + r(15), "sk-ant-api03-" + r(93) + "AA",
		"dapi" + random(source, hex, 32), "pul-" + random(source, hex, 40), "SK" + random(source, hex, 32), "dp.pt." + r(43),
		"AKIA" + random(source, "ABCDEFGHIJKLMNOP234567", 16), "eyJ" + r(20) + ".eyJ" + r(30) + "." + r(43),
		"AGE-SECRET-KEY-1" + random(source, "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58), r(40),
	} {
		checkHidden(t, "try "+token+" now", token)
	}
}

func TestEveryVendorRuleCompiles(t *testing.T) {
	for i := range vendorRules {
		if rule := &vendorRules[i]; rule.regexp().NumSubexp() < rule.group || rule.keywords == "" {
			t.Errorf("%+v", rule)
		}
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	for _, text := range append(lines(t, "ordinary.txt"), strings.Repeat("认证模块", 200)) {
		if got := Secrets(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestOnlyTheSecretGoes(t *testing.T) {
	for text, want := range map[string]string{
		"API_KEY=hunter2 make":                          "API_KEY=••• make",
		`export DB_PASSWORD="two words" && go`:          `export DB_PASSWORD="•••" && go`,
		`-d '{"client_secret":"abc"}'`:                  `-d '{"client_secret":"•••"}'`,
		"deploy --token abc123 now":                     "deploy --token ••• now",
		"psql postgres://me:p@ss@db/app":                "psql postgres://me:•••@db/app",
		"curl -u me:pw https://x.example?token=abc&a=1": "curl -u me:••• https://x.example?token=•••&a=1",
		"my password is “hunter2”":                      "my password is “•••”",
		"password: ‘hunter2’":                           "password: ‘•••’",
		"mysql -uroot -phunter2 app":                    "mysql -uroot -p••• app",
		"my password is hunter2.":                       "my password is •••.",
		"get /a?key=abcd&sig=ef DB_PW=x1 PASS=y":        "get /a?key=•••&sig=••• DB_PW=••• PASS=•••",
		"echo pw | docker login --password-stdin -u me": "echo ••• | docker login --password-stdin -u me",
		"gh secret set N --body z; redis-cli -a y":      "gh secret set N --body •••; redis-cli -a •••",
		"post hooks.slack.com/services/T1/B2/abc":       "post hooks.slack.com/services/•••",
	} {
		if got := Secrets(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestAValueMayStartOrEndWithASpace(t *testing.T) {
	for text, want := range map[string]string{
		`redis-cli set separator " "`: `redis-cli set separator " "`,
		`echo " " | sudo -S ls`:       `echo " " | sudo -S ls`,
		`password=""" true"""`:        `password="""•••"""`,
		`password="same-origin "`:     `password="•••"`,
	} {
		if got := Secrets(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestASecretMayFollowAScriptWithoutSpaces(t *testing.T) {
	key := random(rand.New(rand.NewPCG(1, 2)), "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz23456789", 40)
	for _, before := range []string{"use ", "请使用", "これを使って", "“", "→"} {
		if got := Secrets(before + key); got != before+Mark {
			t.Errorf("%q became %q", before+key, got)
		}
	}
}

// Random bytes seldom spell a keyword, so these texts are made of the pieces that the rules look for.
func TestNoMixtureOfKeywordsAndPunctuationBreaksTheText(t *testing.T) {
	pieces := strings.Fields(`curl -u -a -p -b redis-cli openssl sudo -S echo login mysql sqlplus password token Authorization cookie key
		" ' """ \" \ = : ; & | < > { } [ ] ( $ @ :// / <<< , - . true same-origin phrase is value 密码 é abcd Xk29dkLq0Zp3mN7r -----BEGIN`)
	pieces = append(pieces, strings.Split("\n         ", "")...)
	source := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var text strings.Builder
		for range 2 + source.IntN(9) {
			text.WriteString(pieces[source.IntN(len(pieces))])
		}
		if got := Secrets(text.String()); !utf8.ValidString(got) {
			t.Fatalf("%q became %q", text.String(), got)
		}
	}
}

func FuzzSecrets(f *testing.F) {
	for _, form := range lines(f, "forms.txt") {
		f.Add(form)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Secrets(text); utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

// BenchmarkRepeats shows that no repeated text costs more for each byte when there is ten times as much of it.
func BenchmarkRepeats(b *testing.B) {
	for _, unit := range []string{"go test ./cart ", "password=", `token="`, "curl ", "a@", "sudo -S ", "cookie:a=b;", "sk-a1b2c3d4e5/", "-----BEGIN "} {
		for _, size := range []int{20_000, 200_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Secrets(text)
				}
			})
		}
	}
}
