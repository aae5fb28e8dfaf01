//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestChangedRemappingsReachUnchangedSolidity(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write("src/Till.sol", "import {Tax} from \"tax/Tax.sol\";\ncontract Till is Tax {}\n")
	r.Write("old/Tax.sol", "contract Tax {}\n")
	r.Write("new/Tax.sol", "contract Tax {}\n")
	r.Write("remappings.txt", "tax/=old/\n")
	driver := startCGCServer(t, r, "locking", "driver", "cgc/driver")
	defer driver.close()
	graphAfter := func(args toolArgs) string {
		args["root"] = r.Workspace
		if report := driver.refresh(args); report.Get("failure").Str != "" {
			t.Fatal(report)
		}
		return strings.Join(driver.dump(), "\n")
	}
	before := graphAfter(toolArgs{})

	r.Write("remappings.txt", "tax/=new/\n")
	synced, rebuilt := graphAfter(toolArgs{"changed": []string{"remappings.txt"}}), graphAfter(toolArgs{"rebuild": true})
	if synced != rebuilt || synced == before {
		t.Errorf("before:\n%s\nsynced:\n%s\nrebuilt:\n%s", before, synced, rebuilt)
	}
}
