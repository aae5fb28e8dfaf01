package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ProjectFile is the name of a workspace's own settings.
const ProjectFile = ".agent-hud.toml"

// Load reads the settings that apply in the workspace at root, or only the
// user's when root is empty.
func Load(root string) Config { return LoadEnv(root, os.Getenv) }

// LoadEnv is Load under another process's environment.
func LoadEnv(root string, getenv func(string) string) Config {
	c := Default()
	for i, path := range Files(root, getenv) {
		c.applyFile(path, i > 0)
	}
	for _, k := range c.keys() {
		if text := strings.TrimSpace(getenv(k.env)); text != "" {
			if err := k.set(text); err != nil {
				c.refuse("%s %v", k.env, err)
			}
		}
	}
	return c
}

// Files lists the user's file, and then any workspace's.
func Files(root string, getenv func(string) string) []string {
	files := []string{filepath.Join(Dir(getenv), "config.toml")}
	if root != "" {
		files = append(files, filepath.Join(root, ProjectFile))
	}
	return files
}

// Dir is the directory of the user's own settings.
func Dir(getenv func(string) string) string {
	if dir := getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "agent-hud")
	}
	return filepath.Join("/", getenv("HOME"), ".config", "agent-hud")
}

// applyFile sets the file's keys. A project's file may set only those of scope anyFile.
func (c *Config) applyFile(path string, isProjectFile bool) {
	var table map[string]any
	if err := ReadTOML(path, &table); err != nil {
		c.refuse("%v", err)
		return
	} else if len(table) == 0 {
		return
	}
	name, keys := filepath.Base(path), c.keys()
	values, earlier := map[string]string{}, len(c.Problems)
	flatten(values, "", table)
	for _, given := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.name, given) })
		switch {
		case i < 0:
			c.refuse("%s: unknown key %q", name, given)
		case isProjectFile && keys[i].scope == userOnly:
			c.refuse("%s: only your own config.toml may set %s", name, keys[i].name)
		default:
			if err := keys[i].set(values[given]); err != nil {
				c.refuse("%s: %s %v", name, keys[i].name, err)
			}
		}
	}
	c.Problems = append(c.Problems[:earlier], FirstProblems(name, c.Problems[earlier:])...)
}

// flatten adds each value to values as the text that the environment would hold, so that one parser serves both.
func flatten(values map[string]string, prefix string, table map[string]any) {
	for name, value := range table {
		// Every key of a table repeats its name, so cut one that is too long to be ours.
		name = fmt.Sprintf("%.60s", prefix+name)
		if inner, ok := value.(map[string]any); ok {
			flatten(values, name+".", inner)
		} else {
			values[name] = strings.TrimSpace(fmt.Sprint(value))
		}
	}
}

func (c *Config) refuse(format string, args ...any) {
	c.Problems = append(c.Problems, fmt.Sprintf(format, args...))
}
