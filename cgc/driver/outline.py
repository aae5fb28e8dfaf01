"""What a file offers to other files, and what it may ask of them.

cgc looks up everything outside a file by name. So a file's edges depend only on the definitions that its words name,
and on those that these name in turn, such as a class's bases. Those further words are a definition's "leads".
"""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Item = dict[str, Any]

FUNCTIONS, VARIABLES, CALLS, PRE_SCAN = "functions", "variables", "function_calls", "pre_scan"
TYPES = (
    *("classes", "interfaces", "traits", "structs", "enums", "records", "unions", "objects"),
    *("mixins", "extensions", "modules"),
)
# Fields that resolution never reads, and fields that only say where a definition is.
UNREAD = frozenset(("source", "source_code", "docstring", "value", "cyclomatic_complexity"))
POSITIONS = frozenset(("line_number", "end_line", "context_line", "class_context_line"))
TYPE_FIELDS = ("bases", "type", "initializer_inferred_type", "arg_types", "return_type", "receiver_type")

# Words that no source has. One stands for names without a letter, and one for the set of files.
NAMELESS, ANY_FILE = "", "/"
WORD, IDENTIFIER = re.compile(r"\w+"), re.compile(r"[A-Za-z_]\w*")


class Definition(NamedTuple):
    kind: str  # The list of a parse that it is from, or PRE_SCAN.
    position: int  # In the file, since the first or last of a name often wins.
    name: str
    item: Any  # The parsed item; the paths of a PRE_SCAN; the argument lists of CALLS.
    leads: tuple[str, ...] = ()
    imports: tuple[Item, ...] = ()  # Those that give its leads their meaning.

    def meaning(self) -> object:
        """All but its place in the file."""
        item = self.item
        if isinstance(item, dict):
            item = {key: value for key, value in item.items() if key not in POSITIONS}
        return self.kind, self.name, item, self.imports


class Outline(NamedTuple):
    words: frozenset[str]
    definitions: dict[str, list[Definition]]  # Under each word of their names.
    leads: frozenset[str]  # Of all its definitions.
    header: Item  # Its language and package.


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, tuple, set)):
        for part in value:
            yield from strings_in(part)
    elif isinstance(value, dict):
        yield from strings_in(list(value.items()))


def words_in(values: Iterable[object]) -> set[str]:
    texts = [value if isinstance(value, str) else " ".join(strings_in(value)) for value in values if value]
    return set(map(sys.intern, set(WORD.findall(" ".join(texts)))))


def arguments_word(function: str) -> str:
    """The word for what callers pass to a function. cgc binds a call of a parameter to the functions passed for it."""
    return sys.intern(function + "(")


def called_parameters(data: Item) -> Iterator[tuple[str, int]]:
    """Yield the function and the position of each parameter whose name the file calls."""
    called = {call.get("name") for call in data.get(CALLS, ())}
    for function in data.get(FUNCTIONS, ()):
        for position, parameter in enumerate(function.get("args") or function.get("parameters") or ()):
            if not called.isdisjoint(strings_in(parameter)):
                yield function["name"], position


def words_of(data: Item) -> set[str]:
    # A function's or a variable's own name asks for nothing, and common ones would tie every file to every other.
    skipped = {FUNCTIONS: {"name", "args"}, VARIABLES: {"name", "context"}, CALLS: {"context"}}
    words = {NAMELESS}
    for kind, items in data.items():
        if isinstance(items, list):
            skip = UNREAD.union(POSITIONS, skipped.get(kind, ()), ("path", "lang"))
            fields = (item.items() if isinstance(item, dict) else [("", item)] for item in items)
            words |= words_in(value for pairs in fields for key, value in pairs if key not in skip)
    words.update(arguments_word(function) for function, _ in called_parameters(data))
    if any(call.get("call_kind") == "dynamic_import" for call in data.get(CALLS, ())):
        words.add(ANY_FILE)
    return words


def symbols_of(data: Item) -> Iterator[Definition]:
    imports: dict[str, list[Item]] = {}
    for entry in data.get("imports", ()):
        if name := entry.get("name"):
            for word in WORD.findall(entry.get("alias") or name.split(".")[-1]):
                imports.setdefault(word, []).append({"name": name, "alias": entry.get("alias")})
    for kind in (FUNCTIONS, VARIABLES, *TYPES):
        for position, item in enumerate(data.get(kind, ())):
            leads = words_in(map(item.get, TYPE_FIELDS))
            if kind == VARIABLES and (not leads or item.get("context")):
                continue  # Other files see only the types of global variables.
            used = tuple(entry for word in sorted(leads) for entry in imports.get(word, ()))
            leads |= words_in(entry["name"] for entry in used)
            kept = {key: value for key, value in item.items() if key not in UNREAD and key != "decorators"}
            yield Definition(kind, position, item.get("name") or "", kept, tuple(leads), used)


def arguments_of(data: Item) -> Iterator[Definition]:
    passed: dict[str, dict[tuple[str, ...], None]] = {}
    for call in data.get(CALLS, ()):
        texts = (str(argument).strip() for argument in call.get("args") or ())
        names = tuple(sys.intern(text) if IDENTIFIER.fullmatch(text) else "" for text in texts)
        if call.get("name") and any(names):
            passed.setdefault(call["name"], {})[names] = None
    for position, (function, lists) in enumerate(passed.items()):
        yield Definition(CALLS, position, function, sorted(lists), tuple({n for names in lists for n in names if n}))


def outline_of(data: Item, pre_scan: dict[str, list[str]]) -> Outline:
    scanned = (Definition(PRE_SCAN, 0, name, paths) for name, paths in pre_scan.items())
    definitions: dict[str, list[Definition]] = {}
    for definition in (*symbols_of(data), *scanned):
        if definition.name == "<module>":
            continue  # cgc gives each Python file such a function, which nothing can call.
        for word in set(WORD.findall(definition.name)) or (NAMELESS,):
            definitions.setdefault(sys.intern(word), []).append(definition)
    for definition in arguments_of(data):
        definitions[arguments_word(definition.name)] = [definition]
    leads = frozenset(lead for group in definitions.values() for definition in group for lead in definition.leads)
    header: Item = {key: data[key] for key in ("lang", "package", "package_name") if key in data}
    return Outline(frozenset(words_of(data)), definitions, leads, header)


EMPTY = Outline(frozenset(), {}, frozenset(), {})
