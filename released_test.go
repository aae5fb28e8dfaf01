package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// unpackReleased is the script command that copies testdata/released into the script's directory.
// It fills in the placeholders for whatever depends on that directory's path.
func unpackReleased(ts *testscript.TestScript, _ bool, _ []string) {
	work, err := filepath.EvalSymlinks(ts.Getenv("WORK"))
	ts.Check(err)
	write := func(path, content string) (revision string) {
		path = filepath.Join(work, path)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
		ts.Check(os.WriteFile(path, []byte(content), 0o700))
		info, err := os.Stat(path)
		ts.Check(err)
		return fmt.Sprintf("%d@%d;", info.Size(), info.ModTime().UnixNano())
	}
	// The keys are computed here as the release did, so that a change to store.Key fails the test.
	key := func(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
	const databases = "home/.codegraphcontext/global/db"
	inPaths := strings.NewReplacer(
		"ROOT_KEY", key(filepath.Join(work, "shop")),
		"DATABASE_KEY", key("falkordb:"+filepath.Join(work, databases, "falkordb")))
	// status reads neither the database nor cgc, so two stubs stand in for them.
	inFiles := strings.NewReplacer(
		"{{WORK}}", work,
		"{{DATABASE_REVISION}}", write(databases+"/kuzudb", "KUZU"),
		"{{CGC_REVISION}}", write("bin/cgc", "#!/bin/sh\nexit 1\n"))

	files := os.DirFS("testdata/released")
	ts.Check(fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		write(inPaths.Replace(path), inFiles.Replace(string(content)))
		return err
	}))
	ts.Setenv("HOME", filepath.Join(work, "home"))
}

// stdoutHasJSON is the script command that compares the last output with a file of JSON.
// The output's objects may have more fields.
func stdoutHasJSON(ts *testscript.TestScript, _ bool, args []string) {
	var got, want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &got))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &want))
	if wrong := jsonDifferences("", got, want); wrong != nil {
		ts.Fatalf("the output differs from %s:\n%s", args[0], strings.Join(wrong, "\n"))
	}
}

func jsonDifferences(path string, got, want any) (wrong []string) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for name, value := range want {
				if _, ok := got[name]; !ok {
					wrong = append(wrong, path+"."+name+" is missing")
					continue
				}
				wrong = append(wrong, jsonDifferences(path+"."+name, got[name], value)...)
			}
			return wrong
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				wrong = append(wrong, jsonDifferences(fmt.Sprint(path, ".", i), got[i], want[i])...)
			}
			return wrong
		}
	default:
		if got == want {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %v, want %v", path, got, want)}
}
