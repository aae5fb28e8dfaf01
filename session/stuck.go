package session

import (
	"slices"
	"strings"
	"time"
)

// repeatedFailure finds a call that has failed again and again since the person last spoke, with no change
// in between. Failing after each attempt at a fix is ordinary work.
func repeatedFailure(newestFirst []Call, prompted time.Time) (worst *RepeatedFailure) {
	const often = 3
	times := map[[2]string]int{}
	for _, c := range newestFirst {
		switch key := [2]string{c.Name, c.Text}; {
		case c.mayHaveChangedFiles():
			return worst
		case c.Started.Before(prompted), c.Text == "", times[key] < 0:
		case c.Outcome == Done:
			times[key] = -1
		case c.Outcome == Failed:
			if times[key]++; times[key] >= often && (worst == nil || times[key] > worst.Times) {
				worst = &RepeatedFailure{c.Text, times[key]}
			}
		}
	}
	return worst
}

// mayHaveChangedFiles takes any command for a change unless it is known only to read, as no host reports a shell's edits.
func (c Call) mayHaveChangedFiles() bool {
	isShell := strings.EqualFold(c.Name, "bash") || c.Name == "PowerShell"
	return c.Edit != nil || isShell && c.Outcome == Done && !onlyReads(c.Text)
}

var (
	readingPrograms    = strings.Fields("cat cd diff echo grep head ls pwd rg sleep tail wc which")
	readingGitCommands = strings.Fields("blame diff grep log show status")
)

func onlyReads(command string) bool {
	command = strings.NewReplacer("2>&1", "", "2>/dev/null", "").Replace(command)
	if strings.ContainsAny(command, ">`(…") { // It writes, runs something else, or was cut.
		return false
	}
	for step := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		switch words := strings.Fields(step); {
		case len(words) == 0, slices.Contains(readingPrograms, words[0]):
		case len(words) > 1 && words[0] == "git" && slices.Contains(readingGitCommands, words[1]):
		case len(words) > 1 && words[0] == "sed" && words[1] == "-n" && !strings.Contains(step, " -i"):
		default:
			return false
		}
	}
	return true
}
