package search

import (
	"path"
	"strings"
)

// family groups the languages whose code can call one another's by name.
type family uint8

const (
	otherFamily family = iota
	python
	script // JavaScript and TypeScript
	golang
	rust
)

// A quote describes one kind of string literal.
type quote struct {
	open, close string
	raw         bool   // a backslash escapes nothing
	multiline   bool   // it may hold a line break
	hole        string // what starts code inside it; it ends in the opening bracket
}

// A language is what the lexer and the outline need to know about a kind of file.
type language struct {
	family       family
	lineComments []string
	blockComment [2]string
	quotes       []quote // the longest opening first
	wordBytes    string  // what a name may hold besides letters, digits and underscores
	keywords     set     // words that are not names
	builtins     set     // names that need no import
	definers     set     // in otherFamily, the words that come before a defined name

	charLiterals bool // a single quote holds one character, or else is no quote
	nestComments bool
	markup       bool // text, with code only in script elements
	plain        bool // text with no code
	bareCalls    bool // a call needs no brackets, so any use may be one
	typedHeads   bool // a function is defined as in C, with no keyword
}

type set map[string]bool

func words(list string) set {
	s := make(set, strings.Count(list, " ")+1) // Growing these would slow each start of the program.
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

var (
	slashes   = []string{"//"}
	hash      = []string{"#"}
	dashes    = []string{"--"}
	slashStar = [2]string{"/*", "*/"}

	double       = quote{open: `"`, close: `"`}
	single       = quote{open: `'`, close: `'`}
	longDouble   = quote{open: `"`, close: `"`, multiline: true}
	tripleDouble = quote{open: `"""`, close: `"""`, multiline: true}
	tripleSingle = quote{open: `'''`, close: `'''`, multiline: true}

	commonKeywords = words("if else elsif unless for foreach while do switch case when catch return throw new await yield in and or not sizeof")
)

func (q quote) with(hole string) quote {
	q.hole = hole
	return q
}

var pythonLanguage = language{
	family: python, lineComments: hash, quotes: []quote{tripleDouble, tripleSingle, double, single},
	keywords: words("and as assert async await class def del elif else except finally for from global if import in is lambda " +
		"nonlocal not or pass raise return try while with yield"),
	builtins: words("abs all any bool bytearray bytes callable chr compile dict dir enumerate eval exec filter float format frozenset " +
		"getattr hasattr hash id input int isinstance iter len list map max min next object open ord print range repr reversed " +
		"round set setattr slice sorted str sum super tuple type vars zip classmethod property staticmethod " +
		"AssertionError AttributeError BaseException DeprecationWarning Exception ImportError IndexError IOError KeyError LookupError " +
		"NotImplementedError OSError RuntimeError RuntimeWarning SyntaxError TypeError UnicodeDecodeError UserWarning ValueError Warning"),
}

var scriptLanguage = language{
	family: script, lineComments: slashes, blockComment: slashStar, wordBytes: "$#",
	quotes: []quote{double, single, {open: "`", close: "`", multiline: true, hole: "${"}},
	keywords: words("async await case catch class const default delete do else export extends for function if in instanceof let new " +
		"of return switch throw typeof var void while yield"),
	builtins: words("AbortController Array ArrayBuffer Blob Buffer Date Error File FormData Headers JSON Map Math Number Object Promise " +
		"ReadableStream Reflect RegExp Request Response Set String Symbol TextDecoder TextEncoder TransformStream URL URLSearchParams " +
		"AsyncIterable AsyncIterator Iterable Iterator ReadonlyArray ReadonlyMap ReadonlySet " +
		"Uint8Array WeakMap WeakSet WritableStream boolean console crypto document fetch number parseInt process setTimeout string " +
		"AbortSignal Document Element Event EventTarget HTMLElement MutationObserver WeakRef WebSocket localStorage navigator performance"),
}

var goLanguage = language{
	family: golang, lineComments: slashes, blockComment: slashStar,
	quotes:   []quote{double, single, {open: "`", close: "`", raw: true, multiline: true}},
	keywords: words("case chan const default defer else for func go if import interface map package range return select struct switch type var"),
	builtins: words("append bool byte cap clear close copy delete error float32 float64 int int32 int64 len make max min new panic " +
		"print println recover rune string uint uint32 uint64 uint8"),
}

var rustLanguage = language{
	family: rust, lineComments: slashes, blockComment: slashStar, nestComments: true, charLiterals: true, quotes: []quote{longDouble},
	keywords: words("as async const dyn else enum fn for if impl in let loop match mod move mut pub ref return static struct trait type " +
		"unsafe use where while"),
	builtins: words("AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend From FromIterator Into " +
		"IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Some String Sync ToOwned ToString TryFrom TryInto Vec " +
		"bool char drop f32 f64 i16 i32 i64 i8 isize str u128 u16 u32 u64 u8 usize"),
}

// languages holds every language by the extensions of its files.
var languages = byExtension(map[string]language{
	"py pyi pyw":                    pythonLanguage,
	"js jsx mjs cjs ts tsx mts cts": scriptLanguage,
	"html htm vue svelte ipynb":     scriptLanguage.inMarkup(),
	"go":                            goLanguage,
	"rs":                            rustLanguage,
	"css scss toml cfg yaml yml":    {plain: true, wordBytes: "-"},

	"c h cc cpp cxx hh hpp hxx m mm": likeC("class struct enum union define", double),
	"java":                           likeC("class interface enum record", tripleDouble, double),
	"cs": likeC("class interface enum record struct",
		tripleDouble, quote{open: `$"`, close: `"`, hole: "{"}, quote{open: `@"`, close: `"`, raw: true, multiline: true}, double),
	"dart":     likeC("class mixin enum", tripleDouble.with("${"), tripleSingle.with("${"), double.with("${"), single.with("${")),
	"kt kts":   braced("fun class interface object", tripleDouble.with("${"), double.with("${")),
	"scala sc": braced("def class trait object", tripleDouble.with("${"), double.with("${")),
	"swift":    braced("func class struct enum protocol actor", tripleDouble.with(`\(`), double.with(`\(`)),
	"sol":      braced("function modifier event contract interface library struct", double, single),
	"php":      braced("function class interface trait enum", longDouble.with("{"), single),

	"rb rake": {lineComments: hash, blockComment: [2]string{"=begin", "=end"}, quotes: []quote{double.with("#{"), single},
		definers: words("def class module"), bareCalls: true},
	"ex exs": {lineComments: hash, quotes: []quote{tripleDouble.with("#{"), double.with("#{"), single},
		definers: words("def defp defmacro defmacrop defmodule")},
	"pl pm": {lineComments: hash, quotes: []quote{double, single}, definers: words("sub package"), bareCalls: true},
	"lua": {lineComments: dashes, blockComment: [2]string{"--[[", "]]"}, definers: words("function"),
		quotes: []quote{double, single, {open: "[[", close: "]]", raw: true, multiline: true}}},
	"hs": {lineComments: dashes, blockComment: [2]string{"{-", "-}"}, nestComments: true, charLiterals: true, quotes: []quote{double},
		definers: words("data newtype class type"), bareCalls: true},
	"el": {lineComments: []string{";"}, quotes: []quote{longDouble}, wordBytes: "-/",
		definers: words("defun defmacro defsubst cl-defun defvar defcustom"), bareCalls: true},
})

func (l language) inMarkup() language {
	l.markup = true
	return l
}

func braced(definers string, quotes ...quote) language {
	return language{lineComments: slashes, blockComment: slashStar, charLiterals: true, quotes: quotes, definers: words(definers)}
}

func likeC(definers string, quotes ...quote) language {
	l := braced(definers, quotes...)
	l.typedHeads = true
	return l
}

func byExtension(table map[string]language) map[string]*language {
	all := map[string]*language{}
	for extensions, l := range table {
		if l.keywords == nil {
			l.keywords = commonKeywords
		}
		for extension := range words(extensions) {
			all["."+extension] = &l
		}
	}
	return all
}

// languageOf returns nil for a file that is not source.
func languageOf(file string) *language { return languages[path.Ext(file)] }

// isWordByte takes every byte outside ASCII for part of a letter.
func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80 }

func (l *language) inWord(c byte) bool {
	return isWordByte(c) || l.wordBytes != "" && strings.IndexByte(l.wordBytes, c) >= 0
}

func isUpper(name string) bool { return name != "" && name[0]-'A' < 26 }
