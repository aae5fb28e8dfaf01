package search

import (
	"bytes"
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	scriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts"}
	nodeModules      = words("assert buffer child_process crypto events fs http https net os path stream url util zlib")
)

func (p *project) scriptModule(f *file, name string) ref {
	if strings.HasPrefix(name, ".") {
		return p.scriptModuleAt(path.Join(path.Dir(f.path), name))
	}
	p.readManifests()
	parts := strings.Split(name, "/")
	pkg := parts[0]
	if strings.HasPrefix(pkg, "@") && len(parts) > 1 {
		pkg += "/" + parts[1]
	}
	switch dir, own := p.packages[packageKey{script, pkg}]; {
	case dir != "":
		return p.packageEntry(dir, "."+name[len(pkg):])
	case !own && (p.dependencies[pkg] || nodeModules[name] || strings.HasPrefix(name, "node:")):
		return ref{kind: foreign, name: name}
	}
	return ref{kind: someModule} // a bundler or tsconfig.json may map it to any file
}

func (p *project) scriptModuleAt(whole string) ref {
	candidates := []string{whole}
	for _, stem := range []string{whole, strings.TrimSuffix(whole, path.Ext(whole)), whole + "/index"} {
		for _, extension := range scriptExtensions {
			candidates = append(candidates, stem+extension)
		}
	}
	return p.moduleAt(candidates...)
}

// packageEntry returns the module behind an entry, such as "." or "./mini", of one of the project's own packages.
// The manifest often names only built files, so its paths under src come first, then the entry's own path there.
func (p *project) packageEntry(dir, entry string) ref {
	manifest, _ := p.read(path.Join(dir, "package.json"), &bytes.Buffer{})
	targets := exportTargets(gjson.GetBytes(manifest, "exports").Map()[entry])
	var candidates []string
	for _, target := range targets {
		if strings.HasPrefix(target, "./src/") {
			candidates = append(candidates, target)
		}
	}
	for _, candidate := range append(append(candidates, "src/"+entry), targets...) {
		if m := p.scriptModuleAt(path.Join(dir, candidate)); m.kind == module && !strings.Contains(m.file.path, ".d.") {
			return m
		}
	}
	return ref{kind: someModule}
}

// exportTargets lists the files of an entry in package.json, under each of its conditions.
func exportTargets(entry gjson.Result) (all []string) {
	if entry.Type != gjson.JSON {
		return strings.Fields(entry.Str)
	}
	entry.ForEach(func(_, condition gjson.Result) bool {
		if condition.Type == gjson.String {
			all = append(all, condition.Str)
		}
		return true
	})
	return all
}
