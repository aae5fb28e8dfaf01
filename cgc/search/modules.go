package search

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"agent-hud/internal/lazy"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
)

// modules holds what tells where an import leads. Each part is filled when it is first needed.
type modules struct {
	packages     map[packageKey]string // the directory of each of the project's own
	dependencies set                   // from package.json
	pythonRoots  map[string][]string   // by top-level name, the directories from which it can be imported
	goPackages   map[string]map[string][]*decl
}

type packageKey struct {
	family family
	name   string
}

var goModule = lazy.Regexp(`(?m)^module\s+"?([^\s"]+)`)

func (p *project) readManifests() {
	if p.packages != nil {
		return
	}
	p.packages, p.dependencies = map[packageKey]string{}, set{}
	for _, name := range p.manifests {
		text, _ := p.read(name, &bytes.Buffer{})
		var key packageKey
		switch path.Base(name) {
		case "go.mod":
			if m := goModule().FindSubmatch(text); m != nil {
				key = packageKey{golang, string(m[1])}
			}
		case "Cargo.toml":
			var cargo struct{ Package, Lib struct{ Name string } }
			_ = toml.Unmarshal(text, &cargo)
			if key = (packageKey{rust, cargo.Lib.Name}); key.name == "" {
				key.name = strings.ReplaceAll(cargo.Package.Name, "-", "_")
			}
		default:
			key = packageKey{script, gjson.GetBytes(text, "name").String()}
			for _, list := range []string{"dependencies", "devDependencies", "peerDependencies"} {
				for dependency := range gjson.GetBytes(text, list).Map() {
					p.dependencies[dependency] = true
				}
			}
		}
		if _, copied := p.packages[key]; copied {
			p.packages[key] = ""
		} else {
			p.packages[key] = path.Dir(name)
		}
	}
}

// moduleAt returns the module in the first of these files that exists.
func (p *project) moduleAt(paths ...string) ref {
	for _, name := range paths {
		if f := p.file(path.Clean(name)); f != nil {
			return ref{kind: module, file: f}
		}
	}
	return ref{kind: someModule}
}

// importedModule returns the module that an import in f names.
func (p *project) importedModule(f *file, name string) ref {
	switch {
	case name == "":
		return ref{kind: module, file: f}
	case f.family == python:
		return p.pythonModule(f, name)
	case f.family == golang:
		return p.goPackage(name)
	}
	return p.scriptModule(f, name)
}

func (p *project) pythonModule(f *file, name string) ref {
	rest := strings.TrimLeft(name, ".")
	inRoot := strings.ReplaceAll(rest, ".", "/")
	if dots := len(name) - len(rest); dots > 0 {
		return p.pythonModuleAt(path.Join(f.path, strings.Repeat("../", dots), inRoot))
	}
	top, inTop, _ := strings.Cut(inRoot, "/")
	roots := p.pythonRootsOf(top)
	if len(roots) == 0 && top == path.Base(p.root) {
		return p.pythonModuleAt(inTop)
	}
	mayBeOwn := strings.Contains(f.src, "sys.path") || p.file("__init__.py") != nil && inTop != "" && p.pythonModuleAt(inTop).kind == module
	if len(roots) == 0 && !mayBeOwn {
		return ref{kind: foreign, name: rest}
	}
	// The nearest directory above the importer wins, as it would for a script. A lone package is taken as installed.
	for _, root := range slices.Backward(roots) {
		if strings.HasPrefix(f.path, root) && p.pythonModuleAt(root+inRoot).kind == module {
			return p.pythonModuleAt(root + inRoot)
		}
	}
	if len(roots) == 1 && (p.file(roots[0]+top+"/__init__.py") != nil || path.Base(roots[0]) == "src") {
		return p.pythonModuleAt(roots[0] + inRoot)
	}
	return ref{kind: someModule}
}

func (p *project) pythonModuleAt(stem string) ref {
	m := p.moduleAt(path.Join(stem, "__init__.py"), stem+".py", stem+".pyi")
	if m.dir = stem; m.kind != module && len(p.under(stem+"/")) > 0 {
		m.kind = module // a package with no __init__.py
	}
	return m
}

// pythonRootsOf returns the directories, each empty or ending in a slash, that hold a name and are not in a package.
func (p *project) pythonRootsOf(top string) []string {
	if p.pythonRoots == nil {
		p.pythonRoots = map[string][]string{}
		for _, name := range p.paths {
			root := ""
			for part := range strings.SplitSeq(name, "/") {
				if languageOf(name).family != python || root != "" && len(p.under(root+"__init__.py")) > 0 {
					break
				}
				if stem, _, _ := strings.Cut(part, "."); !slices.Contains(p.pythonRoots[stem], root) {
					p.pythonRoots[stem] = append(p.pythonRoots[stem], root)
				}
				root += part + "/"
			}
		}
		for _, roots := range p.pythonRoots {
			slices.Sort(roots)
		}
	}
	return p.pythonRoots[top]
}

func (p *project) goPackage(name string) ref {
	p.readManifests()
	for prefix := name; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		dir, own := p.packages[packageKey{golang, prefix}]
		if own && dir == "" {
			return ref{kind: someModule}
		} else if own {
			return ref{kind: module, dir: path.Join(dir, name[len(prefix):])}
		}
	}
	if len(p.under("vendor/"+name+"/")) > 0 {
		return ref{kind: module, dir: "vendor/" + name}
	}
	hasModule := slices.ContainsFunc(p.manifests, func(name string) bool { return path.Base(name) == "go.mod" })
	if !hasModule && strings.Contains(name, ".") {
		return ref{kind: someModule}
	}
	return ref{kind: foreign, name: name}
}

// goDecls returns the package-level declarations and the methods in a directory, by name.
func (p *project) goDecls(dir string) map[string][]*decl {
	if all, known := p.goPackages[dir]; known {
		return all
	}
	all := map[string][]*decl{}
	for _, name := range p.under(strings.TrimPrefix(dir+"/", "./")) {
		if path.Dir(name) != dir || path.Ext(name) != ".go" || p.file(name) == nil {
			continue
		}
		for key, decls := range p.file(name).decls {
			for _, d := range decls {
				if d.kind != imported && (d.isGlobal() || d.owner != "") {
					all[key] = append(all[key], d)
				}
			}
		}
	}
	if p.goPackages == nil {
		p.goPackages = map[string]map[string][]*decl{}
	}
	p.goPackages[dir] = all
	return all
}

// rustChild returns the module that a mod item declares.
func (p *project) rustChild(d *decl) ref {
	if d.body != (span{}) {
		return ref{kind: module, file: d.file, decl: d}
	}
	stem := d.name
	for outer := d.parent; outer.isNamespace(); outer = outer.parent {
		stem = path.Join(outer.name, stem)
	}
	if file := d.pathAttribute(); file != "" && d.parent == nil {
		return p.moduleAt(path.Join(path.Dir(d.file.path), file))
	}
	nested, beside := path.Join(strings.TrimSuffix(d.file.path, ".rs"), stem), path.Join(path.Dir(d.file.path), stem)
	return p.moduleAt(nested+".rs", nested+"/mod.rs", beside+".rs", beside+"/mod.rs")
}

// rustParent returns the module around m, which is unknown for a crate's root.
func (p *project) rustParent(m ref) ref {
	if m.kind != module {
		return ref{}
	}
	if m.decl != nil {
		return ref{kind: module, file: m.file, decl: m.decl.parent}
	}
	dir, name := path.Dir(m.file.path), moduleName(m.file.path)
	if path.Base(m.file.path) == "mod.rs" {
		dir = path.Dir(dir)
	}
	for _, candidate := range []string{dir + ".rs", dir + "/mod.rs", dir + "/lib.rs", dir + "/main.rs"} {
		if f := p.file(path.Clean(candidate)); f != nil && f != m.file && slices.ContainsFunc(f.decls[name], (*decl).isNamespace) {
			return ref{kind: module, file: f}
		}
	}
	return ref{}
}

// rustCrate returns the root of f's crate. If no mod item leads to f, it is the nearest lib.rs or main.rs.
func (p *project) rustCrate(f *file) ref {
	m := ref{kind: module, file: f}
	for n := 0; n < maxDepth && p.rustParent(m).kind == module; n++ {
		m = p.rustParent(m)
	}
	if name := path.Base(m.file.path); name == "lib.rs" || name == "main.rs" || path.Base(path.Dir(m.file.path)) == "bin" || p.isCargoTarget(m.file) {
		return m
	}
	for dir := path.Dir(f.path); ; dir = path.Dir(dir) {
		if root := p.moduleAt(dir+"/lib.rs", dir+"/main.rs"); root.kind == module || dir == "." {
			return root
		}
	}
}

// rustExternal returns the crate that the first segment of a path names.
func (p *project) rustExternal(name string) ref {
	p.readManifests()
	if dir, own := p.packages[packageKey{rust, name}]; own && dir != "" {
		return p.moduleAt(dir+"/src/lib.rs", dir+"/lib.rs")
	} else if own || name != "std" && name != "core" && slices.ContainsFunc(p.paths, func(file string) bool { return moduleName(file) == name }) {
		return ref{kind: someModule}
	}
	return ref{kind: foreign, name: name}
}
