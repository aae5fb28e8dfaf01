package host

import (
	"maps"
	"os"
	"slices"
)

// Account is the variables that lead an agent to one set of records.
type Account map[string]string

// AddAccount appends an account, unless it is there already.
func AddAccount(accounts []Account, account Account) []Account {
	if slices.ContainsFunc(accounts, func(other Account) bool { return maps.Equal(other, account) }) {
		return accounts
	}
	return append(accounts, account)
}

// AccountsBy is Historian.Accounts for an agent whose records lie where one variable leads, as dir works out.
func AccountsBy(name string, dir func(env map[string]string) string, env map[string]string) (accounts []Account) {
	envs := []map[string]string{env}
	if env == nil {
		envs = []map[string]string{PickEnv("HOME", name), PickEnv("HOME")}
	}
	for _, env := range envs {
		accounts = AddAccount(accounts, Account{name: RealDir(dir(env))})
	}
	return accounts
}

// InAccount returns a command line that runs command with the variable name leading to dir.
// The agent uses usual when that is not set.
func InAccount(name, dir, usual string, command ...string) []string {
	switch isUsual := dir == usual || RealDir(dir) == RealDir(usual); {
	case !isUsual:
		return append([]string{"env", name + "=" + dir}, command...)
	case os.Getenv(name) != "" && RealDir(os.Getenv(name)) != RealDir(dir):
		return append([]string{"env", "-u", name}, command...)
	}
	return command
}
