package cgc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"
)

// Outline sets out the results in a tool's answer as text, with a table for
// each list, cut to limit rows, and paths relative to root.
func Outline(answer, root string, limit int) string {
	results := gjson.Get(answer, "results")
	if !results.Exists() {
		return answer
	}
	var text strings.Builder
	o := outliner{tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), root + "/", cmp.Or(max(limit, 0), DefaultLimit)}
	o.outline(results, "")
	_ = o.Flush() // It writes to memory.
	if gjson.Get(answer, "truncated").Bool() {
		text.WriteString(NotePrefix + "cgc has cut this list short.")
	}
	return cmp.Or(strings.TrimSpace(text.String()), "Nothing found.")
}

type outliner struct {
	*tabwriter.Writer
	root  string
	limit int
}

func (o outliner) outline(value gjson.Result, indent string) {
	if value.IsArray() {
		o.tabulate(value.Array(), indent)
		return
	}
	for key, member := range value.ForEach {
		switch {
		case o.cell(member) == "", slices.Contains([]string{"query_type", "target", "context", "result_limit", "truncated"}, key.Str):
		case key.Str == "results":
			o.outline(member, indent)
		case member.IsObject() || member.Get("0").IsObject():
			fmt.Fprintf(o, "%s%s:\n", indent, key.Str)
			o.outline(member, indent+"  ")
		default:
			fmt.Fprintf(o, "%s%s: %s\n", indent, key.Str, o.cell(member))
		}
	}
}

func (o outliner) tabulate(rows []gjson.Result, indent string) {
	if total := len(rows); total > o.limit {
		rows = rows[:o.limit]
		defer fmt.Fprintln(o, NotePrefix+CutNote(o.limit, total))
	}
	var columns []string
	for _, row := range rows {
		for key, member := range row.ForEach {
			if o.cell(member) != "" && !slices.Contains(columns, key.Str) {
				columns = append(columns, key.Str)
			}
		}
	}
	fmt.Fprintln(o, indent+strings.Join(columns, "\t"))
	for _, row := range rows {
		members, cells := row.Map(), make([]string, len(columns))
		for i, column := range columns {
			cells[i] = o.cell(members[column])
		}
		fmt.Fprintln(o, indent+strings.Join(cells, "\t"))
	}
}

// cell is a value on one line, and empty if it says nothing.
func (o outliner) cell(value gjson.Result) string {
	switch {
	case value.Type == gjson.Null, value.Type == gjson.False:
		return ""
	case value.Type != gjson.JSON:
		return strings.TrimPrefix(strings.Join(strings.Fields(value.String()), " "), o.root)
	case value.Get("name").Exists() && value.Get("line_number").Exists():
		return fmt.Sprintf("%s (%s:%s)", o.cell(value.Get("name")), o.cell(value.Get("path")), value.Get("line_number"))
	}
	var parts []string
	for _, member := range value.ForEach {
		if text := o.cell(member); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}
