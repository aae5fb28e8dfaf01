package terminal_test

import (
	"fmt"
	"regexp"
	"strings"

	"agent-hud/terminal/terminaltest"
)

// A statement is one form that an application's scripting dictionary allows, with what it does. In a form, ARG stands
// for an item of argv. No form takes a user's text from the source.
type statement struct {
	form string
	run  func(parts []string) error
}

// A scriptResult ends a script, as AppleScript's return does.
type scriptResult string //nolint:errname // It is no failure.

func (r scriptResult) Error() string { return string(r) }

func returnIf(condition bool, result string) error {
	if condition {
		return scriptResult(result)
	}
	return nil
}

func doNothing([]string) error { return nil }

// runOsascript stands in for osascript. It refuses a script with any statement that is not in the dictionary.
func runOsascript(call terminaltest.Call, application string, dictionary []statement) (string, error) {
	_, options, argv, err := terminaltest.Parse(call.Args, "-e= --")
	if err != nil {
		return "", err
	}
	frame := `(?s)^on run argv\nif application "APP" is not running then error "[^"]*"\ntell application "APP"\n(.*\n)end tell\nend run$`
	body := regexp.MustCompile(strings.ReplaceAll(frame, "APP", application)).FindStringSubmatch(options["-e"])
	if body == nil {
		return "", fmt.Errorf("a script that may launch %s is %w", application, terminaltest.ErrUsage)
	}
	var steps []func() error
	for source := body[1]; source != ""; {
		step, rest := compileStatement(source, argv, dictionary)
		if step == nil {
			return "", fmt.Errorf("%q is %w", source, terminaltest.ErrUsage)
		}
		steps, source = append(steps, step), rest
	}
	for _, step := range steps {
		if err := step(); err != nil {
			if result, ok := err.(scriptResult); ok { //nolint:errorlint // It is never wrapped.
				return string(result) + "\n", nil
			}
			return "", err
		}
	}
	return "", nil
}

func compileStatement(source string, argv []string, dictionary []statement) (step func() error, rest string) {
	for _, s := range dictionary {
		form := regexp.MustCompile("^" + strings.ReplaceAll(s.form, "ARG", `\(?(item \d) of argv\)?`) + "\n")
		match := form.FindStringSubmatch(source)
		if match == nil {
			continue
		}
		parts := match[1:]
		for i := range parts {
			for n, value := range argv {
				if match[i+1] == fmt.Sprint("item ", n+1) {
					parts[i] = value
				}
			}
		}
		return func() error { return s.run(parts) }, source[len(match[0]):]
	}
	return nil, source
}
