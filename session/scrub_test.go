package session

import (
	"strings"
	"testing"
)

func TestPreview(t *testing.T) {
	// Keys are put together here so that no scanner takes this file for a leak.
	github, aws := "ghp"+"_abcDEF123456abcDEF", "AKIA"+"ABCDEFGH12345678"
	for text, want := range map[string]string{
		"gh auth " + github:                               "gh auth •••",
		"id " + aws + " x":                                "id ••• x",
		"API_KEY=hunter2 make":                            "API_KEY=••• make",
		`export DB_PASSWORD="two words" && go`:            `export DB_PASSWORD=••• && go`,
		`-d '{"client_secret":"abc"}'`:                    `-d '{"client_secret":•••}'`,
		"deploy --token abc123 now":                       "deploy --token ••• now",
		"psql postgres://me:p@ss@db/app":                  "psql postgres://me:•••@db/app",
		"curl -u me:pw https://x.example?token=abc&a=1":   "curl -u me:••• https://x.example?token=•••&a=1",
		"mysql -uroot -phunter2 app":                      "mysql -uroot -p••• app",
		"my password is hunter2":                          "my password is •••",
		"x 0123456789abcdef0123456789abcdef y":            "x ••• y",
		"-----BEGIN RSA PRIVATE" + " KEY-----\nMIIE\nxy":  "•••",
		"git clone https://0a1b2c3d4e5f6a7b8c9d@host/a":   "git clone https://•••@host/a",
		"curl -H 'X-Api-Key:abcd' -H 'X-Auth: 12-34'":     "curl -H 'X-Api-Key:•••' -H 'X-Auth: •••'",
		"get /a?key=abcd&sig=ef DB_PW=x PASS=y":           "get /a?key=•••&sig=••• DB_PW=••• PASS=•••",
		"echo pw | docker login --password-stdin -u me":   "echo ••• | docker login --password-stdin -u me",
		"gh secret set N --body x; redis-cli -a y":        "gh secret set N --body •••; redis-cli -a •••",
		"post hooks.slack.com/services/T1/B2/abc":         "post hooks.slack.com/services/•••",
		"x wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY": "x •••",
		"TOK\x1b[0mEN=split":                              "TOKEN=•••",

		"\x1b[2J\x1b]2;title\amain.go\r\x9b\u202e": "main.go\uFFFD",
		"a\n\tb": "a b",

		"go test ./internal/tokenizer -run TestToken":     "go test ./internal/tokenizer -run TestToken",
		"grep -rn password src/auth/token.go:12":          "grep -rn password src/auth/token.go:12",
		"Fix the tokenizer: MAX_TOKENS=4096 monkey=1":     "Fix the tokenizer: MAX_TOKENS=4096 monkey=1",
		"grep 'token = ' src/Main/App/Views/Cart/Totals2": "grep 'token = ' src/Main/App/Views/Cart/Totals2",
		"mkdir -p task-runner-with-a-long-name":           "mkdir -p task-runner-with-a-long-name",
		"認証モジュール 👩‍💻":                                     "認証モジュール 👩‍💻",
	} {
		if got := Preview(text); got != want {
			t.Errorf("Preview(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPreviewNeverShowsTheHeadOfACutSecret(t *testing.T) {
	for _, padding := range []int{previewLimit - 10, scanLimit - 10} {
		got := Preview(strings.Repeat("\n", padding) + "ghp" + "_abcDEF123456abcDEF")
		if strings.Contains(got, "abc") {
			t.Errorf("after %d bytes: %q", padding, got)
		}
	}
}
