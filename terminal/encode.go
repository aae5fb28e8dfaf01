package terminal

import "encoding/base64"

// encodedShell returns a command that runs a shell script, for a terminal that parses command lines by rules of its
// own. iTerm2 expands $$ and backslashes; Windows Terminal splits at semicolons, expands %NAME% and loses quotes.
// The command has none of those characters, whatever the script holds.
func encodedShell(script string) []string {
	// With no IFS and no globbing, the substitution needs no quotes.
	decode := "IFS= && set -f && eval $(echo " + base64.StdEncoding.EncodeToString([]byte(script)) + " | base64 -d)"
	// A terminal may start its command as a login shell. Through env, sh reads no profile.
	return []string{"/usr/bin/env", "sh", "-c", decode}
}
