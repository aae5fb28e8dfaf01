package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"agent-hud/internal/regular"
)

const (
	fileLimit = 64 << 10
	// depthLimit is far past what a setting needs. Decoding takes kilobytes for each level.
	depthLimit   = 16
	problemLimit = 10
)

// ReadTOML decodes a small file that a person wrote. A missing one is no error.
// Errors give a position and never quote the file: it may be a link to anything.
func ReadTOML(path string, into any) error {
	name := filepath.Base(path)
	raw, err := regular.Read(path, fileLimit)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case regular.Refused(err):
		return fmt.Errorf("%s: must be a regular file of at most %d KiB", name, fileLimit>>10)
	case err != nil:
		return err
	}
	if raw = bytes.TrimPrefix(raw, []byte("\uFEFF")); nestsTooDeeply(raw) {
		return fmt.Errorf("%s: keys and lists may nest at most %d deep", name, depthLimit)
	}
	err = toml.Unmarshal(raw, into)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		return fmt.Errorf("%s: line %d, column %d is not valid TOML, or not UTF-8", name, line, column)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// nestsTooDeeply looks at each expression up to the first syntax error, where decoding stops too.
func nestsTooDeeply(raw []byte) bool {
	var parser unstable.Parser
	for parser.Reset(raw); parser.NextExpression(); {
		if deeperThan(depthLimit, parser.Expression()) {
			return true
		}
	}
	return false
}

// deeperThan counts a level for each part of a key, and for each list.
func deeperThan(levels int, node *unstable.Node) bool {
	for children := node.Children(); children.Next(); {
		if children.Node().Kind == unstable.Key {
			levels--
		}
	}
	if node.Kind == unstable.Array {
		levels--
	}
	for children := node.Children(); levels >= 0 && children.Next(); {
		if deeperThan(levels, children.Node()) {
			return true
		}
	}
	return levels < 0
}

// FirstProblems cuts the problems of one file to as many as a person will read, and counts the rest.
func FirstProblems(file string, problems []string) []string {
	if len(problems) <= problemLimit {
		return problems
	}
	return append(problems[:problemLimit:problemLimit], fmt.Sprintf("%s: %d more were refused", file, len(problems)-problemLimit))
}
