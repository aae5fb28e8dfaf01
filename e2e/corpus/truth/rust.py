"""Usage: rust.py ROOT INDEX. Prints a crate's corpus.Truth, from the SCIP index that rust-analyzer made of it.

The index says what each name refers to, but not whether it is called. The source around the name tells that.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(sys.argv[1])
NOT_CODE = re.compile(rb"""//[^\n]*|/\*.*?\*/|\bb?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.S)
CALL = re.compile(rb"\b(fn\s+)?(\w+)(?:!\s*[(\[{]|(?:::<[^;{}]*?>)?\()")
DEFINITION = re.compile(rb"\b(?:fn|macro_rules!)\s+(\w+)(?:\[[^\]]*\]|[^;{\[])*([;{])")
# The end of a method's symbol: impl#[Type]name(). or impl#[Type][Trait]name(). or Trait#name().
METHOD = re.compile(r"(?:impl#\[(`.*?`|\w+)\](?:\[`?(\w+).*\])?|(\w+)#)(\w+)\(\)\.$")
Place = tuple[int, int]  # a line, from 0, and a column in bytes


def varint(data: Iterator[int], first: int) -> int:
    return first if first < 128 else first - 128 + 128 * varint(data, next(data))


def fields(message: bytes, wanted: int) -> Iterator[bytes]:
    """Gives the values of one string or message field of a protocol buffer."""
    data = iter(message)
    for first in data:
        tag, size = varint(data, first), varint(data, next(data))
        if tag & 7 == 2:
            value = bytes(next(data) for _ in range(size))
            if tag >> 3 == wanted:
                yield value


def read_index() -> dict[str, dict[Place, str]]:
    """Gives the symbol at each place of each file."""
    files: dict[str, dict[Place, str]] = defaultdict(dict)
    for document in fields(Path(sys.argv[2]).read_bytes(), 2):
        path = next(fields(document, 1)).decode()
        for occurrence in fields(document, 2):
            span = iter(next(fields(occurrence, 1)))
            line, column, *_ = (varint(span, first) for first in span)
            symbol = next(fields(occurrence, 2)).decode()
            files[path][line, column] = f"{path} {symbol}" if symbol.startswith("local ") else symbol
    return files


def place(code: bytes, offset: int) -> Place:
    return code.count(b"\n", 0, offset), offset - code.rfind(b"\n", 0, offset) - 1


def chain_start(lines: list[bytes], line: int) -> int:
    """Goes up from a line that carries on a chain of methods to the line that starts the chain."""
    if not lines[line].lstrip().startswith(b"."):
        return line
    indent = len(lines[line]) - len(lines[line].lstrip())
    while line and (lines[line][: indent + 1].strip() in (b"", b".", b")", b"}", b"]")):
        line -= 1
    return line


def main() -> None:
    index = read_index()
    sources = {
        str(file.relative_to(ROOT)): NOT_CODE.sub(lambda m: re.sub(rb"[^\n]", b" ", m[0]), file.read_bytes())
        for file in sorted(ROOT.rglob("*.rs"))
    }
    definitions: dict[str, dict[str, Any]] = {}
    ids: dict[str, dict[str, str]] = defaultdict(dict)  # by symbol and path: tests and examples may repeat a symbol
    for path, code in sources.items():
        for match in DEFINITION.finditer(code):
            at, name = place(code, match.start(1)), match[1].decode()
            if match[2] == b";" or not (symbol := index[path].get(at)):
                continue
            method = METHOD.search(symbol)
            owner = re.search(r"(?<!['\w])(?!mut\b|dyn\b)\w+", method[1] or method[3]) if method else None
            key = ids[symbol][path] = f"{path}:{owner[0]}.{name}" if owner else f"{path}:{name}"
            definition = definitions.setdefault(key, {"id": key, "lines": [], "through": []})
            definition["lines"].append(at[0] + 1)
            if method and method[2]:
                definition["through"].append(f"{method[2]}#{name}")

    # A trait's method with a default body has an id of its own, by which its calls go.
    defaults = {
        f"{method[3]}#{method[4]}": list(found.values())
        for symbol, found in ids.items()
        if (method := METHOD.search(symbol)) and method[3]
    }
    for definition in definitions.values():
        definition["through"] += [key for trait in definition["through"] for key in defaults.get(trait, [])]

    def targets(path: str, symbol: str) -> list[str]:
        if found := ids.get(symbol):
            return [found[path]] if path in found else list(found.values())
        method = METHOD.search(symbol)
        return [f"{method[3]}#{method[4]}" if method and method[3] else symbol]

    calls = []
    for path, code in sources.items():
        lines = code.split(b"\n")
        for match in CALL.finditer(code):
            if not match[1]:
                at = place(code, match.start(2))
                call = {"path": path, "line": at[0] + 1, "start": chain_start(lines, at[0]) + 1}
                symbol = index[path].get(at)
                calls.append(call | {"name": match[2].decode(), "targets": targets(path, symbol) if symbol else []})
    json.dump({"definitions": list(definitions.values()), "calls": calls}, sys.stdout)


main()
