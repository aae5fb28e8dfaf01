package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"agent-hud/cgc"
	"agent-hud/internal/regular"

	"go.yaml.in/yaml/v3"
)

const (
	settingsLimit   = 256 << 10
	ignoreFileLimit = 4 << 20
	manifestLimit   = 256 << 20
)

// readText is the content of a file, or "" if there is none to read. A repository may make
// such a name a link to a pipe or a device. The only error is that the file is past limit.
func readText(path string, limit int64) (string, error) {
	content, err := regular.Read(path, limit)
	if errors.Is(err, regular.ErrTooLarge) {
		return "", cgc.ErrSettingsTooLarge.WithDetail(fmt.Sprintf("%s: the limit is %d KiB.", path, limit>>10))
	}
	return string(content), nil // cgc too goes on without a file that it cannot read.
}

// readDotenv reads a .env file. In paths cgc expands variables, of which we know only the home directory.
func readDotenv(path, home string) (cgc.Env, error) {
	var env cgc.Env
	text, err := readText(path, settingsLimit)
	expand := strings.NewReplacer("=~/", "="+home+"/", "=$HOME/", "="+home+"/", "=${HOME}/", "="+home+"/")
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "="); ok {
			env = append(env, expand.Replace(strings.TrimSpace(name)+"="+dotenvValue(value)))
		}
	}
	return env, err
}

// dotenvValue removes the quotes around a value, and any comment after it.
func dotenvValue(text string) string {
	for _, quote := range []string{`"`, `'`} {
		if rest, quoted := strings.CutPrefix(strings.TrimSpace(text), quote); quoted {
			value, _, _ := strings.Cut(rest, quote)
			return value
		}
	}
	value, _, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " #")
	return strings.TrimSpace(value)
}

// yamlValue is a part of a YAML file, or nothing. Values are looked up in the syntax
// tree, because decoding it would expand aliases, and a few lines of those fill any memory.
type yamlValue struct{ node *yaml.Node }

// readContexts reads cgc's config.yaml in dir. One that is not YAML is empty, as it is to cgc.
func readContexts(dir string) (yamlValue, error) {
	var document yaml.Node
	text, err := readText(filepath.Join(dir, "config.yaml"), settingsLimit)
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return yamlValue{}, err
	}
	return yamlValue{document.Content[0]}, nil
}

func (v yamlValue) get(key string) yamlValue {
	return yamlValue{lookUp(v.node, key, map[*yaml.Node]bool{})}
}

func (v yamlValue) text(key string) string {
	if node := v.get(key).node; node != nil && node.ShortTag() != "!!null" {
		return node.Value
	}
	return ""
}

// lookUp finds key in a mapping, or else in those that it merges with "<<". As in Python, a repeated key's last value holds.
func lookUp(node *yaml.Node, key string, seen map[*yaml.Node]bool) *yaml.Node {
	if node = unalias(node); node == nil || seen[node] {
		return nil
	}
	seen[node] = true
	merged := node.Content // a list of mappings, unless it is a mapping itself
	if node.Kind == yaml.MappingNode {
		merged = nil
		for i := len(node.Content) - 2; i >= 0; i -= 2 {
			switch name, value := node.Content[i].Value, node.Content[i+1]; name {
			case key:
				return unalias(value)
			case "<<":
				merged = append(merged, value)
			}
		}
	}
	for _, other := range merged {
		if value := lookUp(other, key, seen); value != nil {
			return value
		}
	}
	return nil
}

func unalias(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
