package tools

import "strconv"

// arguments are a call's arguments as the model wrote them.
type arguments map[string]any

// text returns "" for an argument that is missing or not a string.
func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

// number returns 0 for an argument that is missing or no number. Models also write numbers as strings.
func (a arguments) number(name string) int {
	if number, ok := a[name].(float64); ok {
		return int(number)
	}
	number, _ := strconv.Atoi(a.text(name))
	return number
}

// texts returns the strings of a list, and leaves out its other items.
func (a arguments) texts(name string) []string {
	var texts []string
	list, _ := a[name].([]any)
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
