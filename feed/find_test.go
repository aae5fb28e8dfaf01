package feed_test

import (
	"errors"
	"strings"
	"testing"

	"agent-hud/feed"
	"agent-hud/history/index"
	"agent-hud/internal/registry"
)

// foundID is the id of the session that text picks, or the start of the error.
func foundID(text string, past func() ([]*index.Session, error)) string {
	picker, err := feed.Find(text, past)
	if err != nil {
		return strings.FieldsFunc(err.Error(), func(r rune) bool { return r == ':' || r == ';' })[0]
	}
	summary, err := feed.Summary(picker)
	if deleted, ok := errors.AsType[feed.DeletedError](err); ok {
		return deleted.Session.ID
	}
	return summary.ID
}

func TestALiveSessionIsFoundWithoutTheIndex(t *testing.T) {
	a := newAgent(t).start()
	a.another("s22").start().hook("UserPromptSubmit", object{"prompt": "Publish"})
	past := func() ([]*index.Session, error) {
		t.Error("the index was read")
		return nil, nil
	}
	for text, want := range map[string]string{"s1": "s1", "s2": "s22", "publish": "s22", "s": `"s" could mean 2 sessions`} {
		equal(t, text, foundID(text, past), want)
	}
}

func TestAPastSessionIsFoundByPrefixOrName(t *testing.T) {
	newAgent(t).start()
	past := func() (sessions []*index.Session, _ error) {
		for id, name := range map[string]string{"ab": "Tidy", "abc1": "Fix the build", "abc2": "Tidy"} {
			sessions = append(sessions, &index.Session{Record: registry.Record{ID: id}, Name: name, Deleted: true})
		}
		return sessions, nil
	}
	for text, want := range map[string]string{
		"ab": "ab", "ABC2": "abc2", "fix the build": "abc1",
		"abc": `"abc" could mean 2 sessions`, "tidy": `"tidy" could mean 2 sessions`, "x": `no session "x" is on record`,
	} {
		equal(t, text, foundID(text, past), want)
	}
}
