"""Which files an edit can affect, and which definitions it takes to resolve those files again."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import outline
from outline import Definition, Item
from parsing import Parse

# The languages in which cgc is known to look up other files only as an Outline says. Files in any other language are
# resolved again in every run.
BY_NAME = (
    *(".py", ".ipynb", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx", ".go", ".rs"),
    *(".html", ".css", ".svelte", ".vue"),
)

# For each file, the new line of the definition with a name and an old line.
Moves = dict[str, dict[tuple[str, int], int]]


class Edit(NamedTuple):
    words: set[str]  # Those whose definitions have changed in more than their lines.
    moves: Moves


def in_source_order(definitions: list[Definition]) -> list[Definition]:
    """Two parses of one file can list its functions in different orders."""
    return sorted(
        definitions, key=lambda d: (d.kind, d.name, isinstance(d.item, dict) and d.item.get("line_number", 0))
    )


def compare(old: dict[str, Parse], new: dict[str, Parse], paths: Iterable[str]) -> Edit:
    edit = Edit(set(), {})
    for path in paths:
        if path not in old or path not in new:
            edit.words.add(outline.ANY_FILE)
        before, after = (side[path].outline if path in side else outline.EMPTY for side in (old, new))
        moves = edit.moves[path] = {}
        for word in before.definitions.keys() | after.definitions.keys():
            was, now = (in_source_order(side.definitions.get(word, [])) for side in (before, after))
            if before.header != after.header or [d.meaning() for d in was] != [d.meaning() for d in now]:
                edit.words.add(word)
                continue
            for a, b in zip(was, now, strict=True):
                if isinstance(a.item, dict):
                    line = b.item.get("line_number", 0)
                    if moves.setdefault((a.name, a.item.get("line_number", 0)), line) != line:
                        edit.words.add(word)  # Two of one name shared a line, and have parted.
    return edit


def affected_by(words: set[str], parses: dict[str, Parse]) -> set[str]:
    """Return the files that use one of these words, or a definition that leads to one."""
    words, fresh = set(words), words
    while fresh:
        fresh = {
            word
            for parse in parses.values()
            if not parse.outline.leads.isdisjoint(fresh)
            for word, group in parse.outline.definitions.items()
            if word not in words and any(not fresh.isdisjoint(definition.leads) for definition in group)
        }
        words |= fresh
    return {path for path, parse in parses.items() if not parse.outline.words.isdisjoint(words)}


def needed_by(paths: Collection[str], parses: dict[str, Parse]) -> dict[str, list[Definition]]:
    """Return, by file, the definitions that resolving these files may look up."""
    offers = {path: parse.outline.definitions for path, parse in parses.items() if parse.outline.definitions}
    found: dict[str, dict[tuple[str, int, str], Definition]] = {}
    fresh = {word for path in paths for word in parses[path].outline.words}
    words = set(fresh)
    while fresh:
        leads: set[str] = set()
        for path, definitions in offers.items():
            for word in definitions.keys() & fresh:
                for definition in definitions[word]:
                    found.setdefault(path, {})[definition[:3]] = definition
                    leads.update(definition.leads)
        fresh = leads - words
        words |= fresh
    return {path: [by_key[key] for key in sorted(by_key)] for path, by_key in found.items()}


def excerpt(path: str, parse: Parse, definitions: list[Definition], callbacks: Collection[tuple[str, int]]) -> Item:
    """A parse of the file that has only these definitions, and only the calls that pass a name for one of callbacks.

    cgc tries each call against every function of its name, which for `__init__` is slow.
    """
    data: Item = {"path": path, "imports": [], **parse.outline.header}
    for definition in definitions:
        if definition.kind == outline.CALLS:
            data.setdefault(outline.CALLS, []).extend(
                {"name": definition.name, "args": arguments}
                for arguments in definition.item
                if any(name and (definition.name, position) in callbacks for position, name in enumerate(arguments))
            )
        elif definition.kind != outline.PRE_SCAN:
            data.setdefault(definition.kind, []).append(definition.item)
            data["imports"] += definition.imports
    return data
