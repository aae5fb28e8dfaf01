package answer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"agent-hud/cgc/search"
)

// functionDiff is what became of the functions of some files.
type functionDiff struct {
	changed []search.Definition // the removed ones first
	movedTo map[search.Definition][]search.Definition
	before  map[string][]byte
	// truncated means that more functions may have changed.
	truncated bool
}

// constructors are called by the name of their class.
var constructors = []string{"__init__", "__new__", "constructor"}

func compareFunctions(ctx context.Context, files []ChangedFile) (functionDiff, error) {
	diff := functionDiff{movedTo: map[search.Definition][]search.Definition{}, before: map[string][]byte{}}
	before, after := map[search.Definition]search.Digest{}, map[search.Definition]search.Digest{}
	for _, file := range files {
		if ctx.Err() != nil {
			return diff, ctx.Err()
		}
		diff.before[file.Path] = file.Before
		old, oldRead := search.Functions(file.Path, file.Before)
		if current, read := search.Functions(file.Path, file.After); read && oldRead {
			maps.Copy(before, old)
			maps.Copy(after, current)
		} else if search.IsSource(file.Path) && len(file.Before) > 0 {
			diff.truncated = true
		}
	}
	added := map[search.Digest][]search.Definition{}
	for function, digest := range after {
		if _, existed := before[function]; !existed {
			added[digest] = append(added[digest], function)
		}
	}
	var removed, modified []search.Definition
	for _, function := range slices.SortedFunc(maps.Keys(before), compareDefinitions) {
		digest, kept := after[function]
		switch {
		case !kept:
			removed = append(removed, asCalled(function))
			for _, moved := range added[before[function]] {
				diff.movedTo[asCalled(function)] = append(diff.movedTo[asCalled(function)], asCalled(moved))
			}
		case digest != before[function]:
			modified = append(modified, asCalled(function))
		}
	}
	for _, function := range slices.Concat(removed, modified) {
		if slices.Contains(diff.changed, function) {
			continue
		}
		if len(diff.changed) == maxChangedFunctions {
			diff.truncated = true
			break
		}
		diff.changed = append(diff.changed, function)
	}
	return diff, nil
}

func asCalled(function search.Definition) search.Definition {
	if function.Owner != "" && slices.Contains(constructors, function.Name) {
		function.Name, function.Owner = function.Owner, ""
	}
	return function
}

func compareDefinitions(a, b search.Definition) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Name, b.Name))
}
