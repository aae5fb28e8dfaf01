// Command golang prints the corpus.Truth of the module in the working directory, as go/types sees it.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/e2e/corpus"
)

// module checks its own packages together with their tests, so that each of its types exists only once.
type module struct {
	fset     *token.FileSet
	info     *types.Info
	dirs     map[string]string // by import path
	packages map[string]*types.Package
	outside  types.Importer
	files    []*ast.File
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	build.Default.CgoEnabled = false
	fset := token.NewFileSet()
	m := &module{
		fset:     fset,
		info:     &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		dirs:     map[string]string{},
		packages: map[string]*types.Package{},
		outside:  importer.ForCompiler(fset, "source", nil),
	}
	paths := strings.Fields(string(must(exec.Command("go", "list", "./...").Output())))
	for _, path := range paths {
		m.dirs[path] = "." + strings.TrimPrefix(path, paths[0])
	}
	for _, path := range paths {
		must(m.Import(path))
		listed := must(build.ImportDir(m.dirs[path], 0))
		must(m.check(path+"_test", m.parse(listed.Dir, listed.XTestGoFiles)))
		m.parse(listed.Dir, listed.IgnoredGoFiles) // for other systems: their calls have no known target
	}
	calls, abstract := m.calls()
	if err := json.NewEncoder(os.Stdout).Encode(corpus.Truth{Definitions: m.definitions(abstract), Calls: calls}); err != nil {
		log.Fatal(err)
	}
}

func (m *module) Import(path string) (pkg *types.Package, err error) {
	dir, ours := m.dirs[path]
	if !ours {
		return m.outside.Import(path)
	}
	if m.packages[path] == nil {
		listed := must(build.ImportDir(dir, 0))
		m.packages[path], err = m.check(path, m.parse(dir, slices.Concat(listed.GoFiles, listed.TestGoFiles)))
	}
	return m.packages[path], err
}

func (m *module) check(path string, files []*ast.File) (*types.Package, error) {
	return (&types.Config{Importer: m}).Check(path, m.fset, files, m.info)
}

func (m *module) parse(dir string, names []string) (files []*ast.File) {
	for _, name := range names {
		files = append(files, must(parser.ParseFile(m.fset, filepath.Join(dir, name), nil, 0)))
	}
	m.files = append(m.files, files...)
	return files
}

// calls also returns the methods of interfaces that are called.
func (m *module) calls() (calls []corpus.Call, abstract map[*types.Func]*types.Interface) {
	abstract = map[*types.Func]*types.Interface{}
	for _, file := range m.files {
		for node := range ast.Preorder(file) {
			expr, ok := node.(*ast.CallExpr)
			if !ok || calledName(expr.Fun) == nil {
				continue
			}
			name := calledName(expr.Fun)
			at := m.fset.Position(name.Pos())
			call := corpus.Call{Path: at.Filename, Line: at.Line, Start: m.fset.Position(expr.Pos()).Line, Name: name.Name}
			switch target := m.info.Uses[name].(type) {
			case nil:
			case *types.Func:
				call.Targets = []string{m.id(target)}
				if owner := receiver(target); owner != nil && types.IsInterface(owner) {
					abstract[target] = owner.Underlying().(*types.Interface)
				}
			default:
				call.Targets = []string{target.String()}
			}
			calls = append(calls, call)
		}
	}
	return calls, abstract
}

func (m *module) definitions(abstract map[*types.Func]*types.Interface) (all []corpus.Definition) {
	for name, object := range m.info.Defs {
		function, ok := object.(*types.Func)
		if !ok || function.Scope() == nil {
			continue
		}
		owner := receiver(function)
		if owner != nil && types.IsInterface(owner) {
			continue
		}
		definition := corpus.Definition{ID: m.id(function), Lines: []int{m.fset.Position(name.Pos()).Line}}
		for method, required := range abstract {
			if owner != nil && method.Name() == name.Name && types.Implements(types.NewPointer(owner), required) {
				definition.Through = append(definition.Through, m.id(method))
			}
		}
		all = append(all, definition)
	}
	return all
}

func (m *module) id(function *types.Func) string {
	at, name := m.fset.Position(function.Pos()), function.Name()
	switch owner := receiver(function).(type) {
	case nil:
		return at.Filename + ":" + name
	case *types.Named:
		return at.Filename + ":" + owner.Obj().Name() + "." + name
	default:
		return fmt.Sprint(at, ":", name)
	}
}

// receiver is the type that has a method, or nil for a function.
func receiver(function *types.Func) types.Type {
	variable := function.Signature().Recv()
	if variable == nil {
		return nil
	}
	if pointer, ok := variable.Type().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return variable.Type()
}

func calledName(callee ast.Expr) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calledName(callee.X)
	case *ast.IndexListExpr:
		return calledName(callee.X)
	}
	return nil
}
