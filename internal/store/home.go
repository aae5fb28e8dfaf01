package store

import (
	"os"
	"os/user"
	"strconv"
)

// EnsureHome sets HOME to the account's home directory if it is empty, as under some service managers. Both
// programs call it first, so that all of our code and the programs that we start agree on one home.
func EnsureHome() {
	if os.Getenv("HOME") != "" {
		return
	}
	if account, err := user.LookupId(strconv.Itoa(os.Getuid())); err == nil {
		_ = os.Setenv("HOME", account.HomeDir)
	}
}
