package cgctest

import (
	"os"
	"path/filepath"
	"testing"
)

// RunTests is the body of a TestMain whose binary is also started as cgc and as the keeper.
func RunTests(m *testing.M, keeper func()) {
	switch {
	case filepath.Base(os.Args[0]) == "cgc":
		os.Exit(Main(os.Args[1:]))
	case len(os.Args) == 2 && os.Args[1] == "keeper":
		keeper()
	default:
		m.Run()
	}
}
