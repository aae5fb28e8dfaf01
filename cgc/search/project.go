package search

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"agent-hud/internal/regular"
)

const (
	maxFileSize = 4 << 20
	maxKept     = 96 << 20 // bytes of source that one search keeps parsed
	binarySniff = 8 << 10  // a NUL byte this early marks a binary file
	fewNames    = 8        // up to this many names are looked for one by one
)

var manifests = words("go.mod Cargo.toml package.json")

// A project is the source files of a workspace, parsed as they are needed.
type project struct {
	root      string
	paths     []string // in order
	manifests []string
	unlisted  []string
	texts     map[string][]byte // in place of the source on disk
	files     map[string]*file  // nil for one that cannot be read
	skipped   set
	kept      atomic.Int64

	modules
	members   map[string][]*decl // of the wanted names, in every file
	values    map[*decl]ref
	bases     map[*decl][]ref
	multiBase []*decl // nil until multiBaseClasses has looked

	// The resolution that is under way.
	depth, steps int
	searching    []globSearch
	expanding    expansion
}

func openProject(ctx context.Context, root string, texts map[string][]byte) (*project, error) {
	listed, err := listFiles(ctx, root)
	if err != nil {
		return nil, err
	}
	p := newProject(root, slices.AppendSeq(listed.files, maps.Keys(texts)))
	p.texts, p.unlisted = texts, listed.unlisted
	// A nil text stands for no file at all, so no import may lead to it.
	p.paths = slices.DeleteFunc(p.paths, func(name string) bool {
		text, given := texts[name]
		return given && text == nil
	})
	return p, nil
}

func newProject(root string, all []string) *project {
	slices.Sort(all)
	p := &project{
		root: root, files: map[string]*file{}, skipped: set{},
		members: map[string][]*decl{}, values: map[*decl]ref{}, bases: map[*decl][]ref{},
	}
	for _, name := range slices.Compact(all) {
		if isInstalled(name) {
			continue
		}
		if manifests[path.Base(name)] {
			p.manifests = append(p.manifests, name)
		}
		if languageOf(name) != nil {
			p.paths = append(p.paths, name)
		}
	}
	return p
}

// read returns a file's text in buffer. A binary file, a link and a file that is gone have none, and are no error.
func (p *project) read(name string, buffer *bytes.Buffer) ([]byte, error) {
	if text := p.texts[name]; text != nil {
		return text, nil
	}
	source, size, err := regular.Open(filepath.Join(p.root, name), os.O_RDONLY|syscall.O_NOFOLLOW)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ELOOP) || errors.Is(err, regular.ErrNotRegular) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer source.Close()
	if size > maxFileSize {
		return nil, regular.ErrTooLarge
	}
	buffer.Reset()
	if _, err = buffer.ReadFrom(io.LimitReader(source, size)); err != nil {
		return nil, err
	}
	if text := buffer.Bytes(); bytes.IndexByte(text[:min(len(text), binarySniff)], 0) < 0 {
		return text, nil
	}
	return nil, nil
}

// eachText calls visit for every source file, on all cores, and notes the files for which it or the read fails.
func (p *project) eachText(ctx context.Context, visit func(n int, text []byte) error) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	failed := make([]bool, len(p.paths))
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			var buffer bytes.Buffer
			for n := int(next.Add(1) - 1); n < len(p.paths) && ctx.Err() == nil; n = int(next.Add(1) - 1) {
				text, err := p.read(p.paths[n], &buffer)
				failed[n] = err != nil || visit(n, text) != nil
			}
		})
	}
	workers.Wait()
	for n, name := range p.paths {
		if failed[n] && !languageOf(name).plain {
			p.skipped[name] = true
		}
	}
	return ctx.Err()
}

// load parses and returns the files that hold one of the words.
func (p *project) load(ctx context.Context, wanted set) ([]*file, error) {
	files := make([]*file, len(p.paths))
	err := p.eachText(ctx, func(n int, text []byte) (err error) {
		if !holdsAny(text, wanted, languageOf(p.paths[n])) {
			return nil
		}
		if files[n] = p.files[p.paths[n]]; files[n] == nil {
			files[n], err = p.parse(p.paths[n], text)
		}
		return err
	})
	files = slices.DeleteFunc(files, func(f *file) bool { return f == nil })
	for _, f := range files {
		p.files[f.path] = f
	}
	return files, err
}

func (p *project) parse(name string, text []byte) (*file, error) {
	if p.kept.Add(int64(len(text))) > maxKept {
		return nil, regular.ErrTooLarge
	}
	return parse(name, string(text)), nil
}

// file returns a source file by its path, or nil.
func (p *project) file(name string) *file {
	f, known := p.files[name]
	if _, listed := slices.BinarySearch(p.paths, name); listed && !known {
		if text, err := p.read(name, &bytes.Buffer{}); err == nil {
			f, _ = p.parse(name, text)
		}
		p.files[name] = f
	}
	return f
}

// under returns the paths that start with a prefix.
func (p *project) under(prefix string) []string {
	from, _ := slices.BinarySearch(p.paths, prefix)
	to, _ := slices.BinarySearch(p.paths, prefix+"\xff")
	return p.paths[from:to]
}

func holdsAny(text []byte, wanted set, lang *language) bool {
	if len(wanted) <= fewNames {
		for name := range wanted {
			if name != "" && holdsWord(text, []byte(name)) {
				return true
			}
		}
		return false
	}
	for _, inWord := range []func(byte) bool{isWordByte, lang.inWord} {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && inWord(text[i]) {
				i++
			}
			if i > start && wanted[string(text[start:i])] {
				return true
			}
		}
	}
	return false
}

func holdsWord(text, name []byte) bool {
	for from := 0; ; {
		n := bytes.Index(text[from:], name)
		if n < 0 {
			return false
		}
		start, end := from+n, from+n+len(name)
		if (start == 0 || !isWordByte(text[start-1])) && (end == len(text) || !isWordByte(text[end])) {
			return true
		}
		from = end
	}
}
