package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProjectHasOneRootHoweverItIsSpelled(t *testing.T) {
	top := RealDir(t.TempDir())
	if err := os.Mkdir(top+"/api", 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(top + "/API"); err != nil {
		t.Skip("this volume tells names apart by case")
	}
	t.Chdir(top + "/API")
	if got, err := Current(); got != top+"/api" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestRealPathTakesTheSpellingOfDirectoriesFromTheDisk(t *testing.T) {
	top := RealDir(t.TempDir())
	if err := errors.Join(os.Mkdir(top+"/API", 0o700), os.WriteFile(top+"/API/Main.go", nil, 0o600), os.Symlink("API", top+"/link")); err != nil {
		t.Fatal(err)
	}
	lowerCase := func(dir string) string { return top + strings.ToLower(strings.TrimPrefix(dir, top)) }
	for typed, want := range map[string]string{"API": "api", "link": "api", "link/Main.go": "api/Main.go"} {
		if got, err := realPath(filepath.Join(top, typed), lowerCase); got != filepath.Join(top, want) {
			t.Errorf("%s is %s, want %s: %v", typed, got, want, err)
		}
	}
}

func TestDirectoryBelowALinkHasItsRealNameBeforeItExists(t *testing.T) {
	top := RealDir(t.TempDir())
	if err := errors.Join(os.MkdirAll(top+"/private/var", 0o700), os.Symlink("private/var", top+"/var")); err != nil {
		t.Fatal(err)
	}
	if got := RealDir(top + "/var/not/yet"); got != top+"/private/var/not/yet" {
		t.Errorf("got %s", got)
	}
}
