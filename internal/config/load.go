package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// ProjectFile is the name of a workspace's own settings.
const ProjectFile = ".agent-hud.toml"

const fileLimit = 64 << 10

// Load reads the settings that apply in the workspace at root, or only the
// user's when root is empty.
func Load(root string) Config { return LoadEnv(root, os.Getenv) }

// LoadEnv is Load under another process's environment.
func LoadEnv(root string, getenv func(string) string) Config {
	c := Default()
	for i, path := range Files(root, getenv) {
		c.applyFile(path, []scope{userOnly, anyFile}[i])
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

// applyFile sets the file's keys; a file of scope anyFile may set no others.
func (c *Config) applyFile(path string, file scope) {
	var table map[string]any
	if err := ReadTOML(path, &table); err != nil {
		c.refuse("%v", err)
		return
	}
	name, keys := filepath.Base(path), c.keys()
	values := flatten("", table)
	for _, given := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.name, given) })
		switch {
		case i < 0:
			c.refuse("%s: unknown key %.60q", name, given)
		case file == anyFile && keys[i].scope == userOnly:
			c.refuse("%s: only your own config.toml may set %s", name, keys[i].name)
		default:
			if err := keys[i].set(values[given]); err != nil {
				c.refuse("%s: %s %v", name, keys[i].name, err)
			}
		}
	}
}

// ReadTOML decodes a small file that a person wrote. A missing one is no error.
// Errors give a position and never quote the file: it may be a link to anything.
func ReadTOML(path string, into any) error {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > fileLimit:
		return fmt.Errorf("%s: must be a regular file of at most %d KiB", name, fileLimit>>10)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	err = toml.Unmarshal(bytes.TrimPrefix(raw, []byte("\uFEFF")), into)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		return fmt.Errorf("%s: line %d, column %d is not valid TOML, or not UTF-8", name, line, column)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// flatten gives each value as the text that the environment would hold, so
// that one parser serves both.
func flatten(prefix string, table map[string]any) map[string]string {
	values := map[string]string{}
	for name, value := range table {
		if inner, ok := value.(map[string]any); ok {
			maps.Copy(values, flatten(prefix+name+".", inner))
		} else {
			values[prefix+name] = strings.TrimSpace(fmt.Sprint(value))
		}
	}
	return values
}

func (c *Config) refuse(format string, args ...any) {
	c.Problems = append(c.Problems, fmt.Sprintf(format, args...))
}
