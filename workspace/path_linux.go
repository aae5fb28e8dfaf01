package workspace

// spelling is nil, since Linux tells names apart by case.
var spelling func(dir string) string
