package claude

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
)

// Accounts implements host.Historian. Some versions kept their files in ~/.config/claude.
func (Host) Accounts(env map[string]string) (accounts []host.Account) {
	dirs := []string{configDir(env)}
	if env == nil {
		home := filepath.Join("/", os.Getenv("HOME"))
		named := configDir(environment())
		if dirs = []string{named}; !regular.Exists(named) {
			dirs = strings.Split(strings.ReplaceAll(named, ", ", ","), ",") // as people list their accounts for ccusage
		}
		dirs = append(dirs, usualConfigDir(), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "claude"))
	}
	for _, dir := range dirs {
		if dir != "" {
			accounts = host.AddAccount(accounts, host.Account{configDirEnv: host.RealDir(dir)})
		}
	}
	return accounts
}

func usualConfigDir() string { return configDir(host.PickEnv("HOME")) }

// ResumeCommand implements host.Historian.
func (h Host) ResumeCommand(rec registry.Record) []string {
	return host.InAccount(configDirEnv, configDir(rec.Env), usualConfigDir(), h.Name(), "--resume", rec.ID)
}

// PastSessions implements host.Historian.
func (h Host) PastSessions(account host.Account) (sessions []host.PastSession, err error) {
	projects := filepath.Join(configDir(account), "projects")
	folders, err := host.ListDir(projects)
	for _, folder := range folders {
		if !host.IsDir(projects, folder) {
			continue
		}
		dir := filepath.Join(projects, folder.Name())
		stamps, listErr := sessionStamps(dir)
		err = errors.Join(err, listErr)
		for _, id := range slices.Sorted(maps.Keys(stamps)) {
			if stamps[id] != 0 {
				rec := registry.Record{ID: id, Host: h.Name(), Transcript: filepath.Join(dir, id+".jsonl"), Env: account}
				sessions = append(sessions, host.PastSession{Record: rec, Stamp: stamps[id]})
			}
		}
	}
	return sessions, err
}

// sessionStamps returns the stamp of each session in a project's folder, by its id.
// Subagents' files count even if their session's transcript is gone, or was never written.
func sessionStamps(dir string) (map[string]uint64, error) {
	entries, err := host.ListDir(dir)
	stamps, hasSiblings := make(map[string]uint64, len(entries)), false
	for _, entry := range entries {
		id, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
		path := filepath.Join(dir, entry.Name())
		if _, isAgent := agentNamedBy(entry.Name()); isAgent {
			hasSiblings = true
		} else if isTranscript {
			stamps[id] += host.Stamp(path)
		} else if host.IsDir(dir, entry) {
			s := source{rec: registry.Record{Transcript: path}}
			stamps[id] += host.Stamp(s.sideRequestsPath())
			s.searchDir(s.subagentDir(), 0, func(path, _ string) { stamps[id] += host.Stamp(path) })
		}
	}
	if hasSiblings {
		for id, names := range siblingsIn(dir) {
			for _, name := range names {
				stamps[id] += host.Stamp(filepath.Join(dir, name))
			}
		}
	}
	return stamps, err
}
