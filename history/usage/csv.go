package usage

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"agent-hud/session"
)

// WriteCSV writes the rows under a heading. It leaves out the total, so that a column can be summed.
func (t Table) WriteCSV(w io.Writer) error {
	records := [][]string{{string(t.By), "input", "output", "cache_read", "cache_write", "usd", "unpriced"}}
	if t.By == BySession {
		records[0] = append(records[0], "name")
	}
	for _, row := range t.Rows {
		record := []string{textCell(row.Key)}
		for _, n := range []int{row.Usage.Input, row.Usage.Output, row.Usage.CacheRead, row.Usage.CacheWrite} {
			record = append(record, strconv.Itoa(n))
		}
		usd := ""
		if row.USD != nil {
			usd = strconv.FormatFloat(*row.USD, 'f', -1, 64)
		}
		record = append(record, usd, textCell(strings.Join(row.Unpriced, " ")))
		if t.By == BySession {
			record = append(record, textCell(row.Name))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// textCell puts an apostrophe before whatever a spreadsheet would run as a formula. It does so after a semicolon too,
// since in many countries a spreadsheet starts a new cell there.
func textCell(text string) string {
	parts := strings.Split(strings.Join(strings.Fields(session.StripControls(text)), " "), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
