package claude

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/parallel"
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
func (h Host) PastSessions(account host.Account) ([]host.PastSession, error) {
	projects := filepath.Join(configDir(account), "projects")
	folders, err := host.ListDir(projects)
	sessions, listErr := host.SessionsIn(folders, func(folder os.DirEntry) ([]host.PastSession, error) {
		if !host.IsDir(projects, folder) {
			return nil, nil
		}
		dir := filepath.Join(projects, folder.Name())
		stamps, err := sessionStamps(dir)
		sessions := make([]host.PastSession, 0, len(stamps))
		for id, stamp := range stamps {
			if stamp != 0 {
				rec := registry.Record{ID: id, Host: h.Name(), Transcript: dir + "/" + id + ".jsonl", Env: account}
				sessions = append(sessions, host.PastSession{Record: rec, Stamp: stamp})
			}
		}
		return sessions, err
	})
	return sessions, errors.Join(err, listErr)
}

// sessionStamps returns the stamp of each session in a project's folder, by its id.
// Subagents' files count even if their session's transcript is gone, or was never written.
func sessionStamps(dir string) (map[string]uint64, error) {
	folder, err := os.Open(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	count := len(entries)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		_, isAgent := agentNamedBy(entry.Name())
		return isAgent
	})
	stamps := make(map[string]uint64, len(entries))
	for i, stamp := range parallel.Map(entries, func(entry os.DirEntry) uint64 { return entryStamp(folder, entry) }) {
		stamps[strings.TrimSuffix(entries[i].Name(), ".jsonl")] += stamp
	}
	if hasSiblings := len(entries) < count; hasSiblings {
		for id, names := range siblingsIn(dir) {
			for _, name := range names {
				stamps[id] += host.Stamp(filepath.Join(dir, name))
			}
		}
	}
	return stamps, err
}

// entryStamp is the stamp of a transcript, or of the files in a session's folder.
func entryStamp(folder *os.File, entry os.DirEntry) (stamp uint64) {
	if strings.HasSuffix(entry.Name(), ".jsonl") {
		return host.StampIn(folder, entry.Name())
	} else if !host.IsDir(folder.Name(), entry) {
		return 0
	}
	s := source{rec: registry.Record{Transcript: filepath.Join(folder.Name(), entry.Name())}}
	s.searchDir(s.subagentDir(), 0, func(path, _ string) { stamp += host.Stamp(path) })
	return stamp + host.Stamp(s.sideRequestsPath())
}
