"""Each file's parse, which is kept while the file stays the same."""

import os
import pickle
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from listing import version_of
from outline import EMPTY, Outline, outline_of

SYNTAX_ERROR, SKIPPED = "syntax_error", "skipped"
# Templates and preprocessed styles seldom parse as these, and they hold no calls.
MARKUP = (".html", ".css")


class Parse(NamedTuple):
    file_version: tuple[int, ...]  # Empty if the file must be parsed again.
    target: str  # cgc stores a symlink under its target's path.
    names: dict[str, list[str]]  # The file's part of the pre-scan.
    data: bytes  # Pickled and compressed, which also gives each run a copy to mutate.
    outline: Outline
    gap: str  # Why some of the file's code is missing from data, if any is.

    def load(self) -> dict[str, Any]:
        return dict(pickle.loads(zlib.decompress(self.data)))


class ErrorRecorder:
    """Stands in for a tree-sitter parser, since cgc never asks whether a tree has errors."""

    def __init__(self, parser: Any) -> None:
        self.parser, self.saw_error = parser, False

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        tree = self.parser.parse(*args, **kwargs)
        self.saw_error |= tree.root_node.has_error
        return tree

    def __getattr__(self, name: str) -> Any:
        return getattr(self.parser, name)


def parse_file(builder: Any, root: Path, file: Path) -> tuple[dict[str, Any], str]:
    """Return cgc's parse of a file, and its gap."""
    language = getattr(builder.get_parser(file.suffix), "language_specific_parser", None)
    recorder = ErrorRecorder(getattr(language, "parser", None))
    if language and recorder.parser:
        language.parser = recorder
    try:
        data = builder.parse_file(root, file, False)
    finally:
        if language and recorder.parser:
            language.parser = recorder.parser
    if data.get("parse_failed"):
        return data, SKIPPED
    return data, SYNTAX_ERROR if recorder.saw_error and file.suffix not in MARKUP else ""


def parse_all(
    builder: Any, root: Path, files: dict[str, str], cached: dict[str, Parse], on_progress: Callable[[float], None]
) -> dict[str, Parse]:
    """Parse the files, given with their targets. A file that is as it was keeps the very same Parse."""
    parses = {}
    for done, (path, target) in enumerate(files.items()):
        try:
            file_version = version_of(os.stat(path))  # Before the read, so that a write during it shows next time.
        except OSError:
            continue
        parse = cached.get(path)
        if not parse or parse.file_version != file_version or parse.target != target:
            on_progress(done / len(files))
            data, gap = parse_file(builder, root, Path(path))
            if data.get("unsupported"):
                file_version = ()  # Its grammar may have been downloaded by next time.
            names = builder.pre_scan_imports([Path(path)])
            outline = outline_of(data, names) if names or "error" not in data else EMPTY
            fresh = Parse(file_version, target, names, zlib.compress(pickle.dumps(data), 1), outline, gap)
            parse = parse if parse and parse == fresh else fresh
        parses[path] = parse
    return parses


def extension_of(path: str) -> str:
    return ".d.ts" if path.endswith(".d.ts") else path[path.rfind(".") :]


def join_pre_scans(scans: dict[str, dict[str, list[str]]], extensions: list[str]) -> dict[str, list[str]]:
    """Join the files' pre-scans in cgc's order, extension by extension, since the first definition often wins."""
    joined: dict[str, dict[str, None]] = {}
    for path in sorted(scans, key=lambda path: (extensions.index(extension_of(path)), path)):
        for name, paths in scans[path].items():
            joined.setdefault(name, {}).update(dict.fromkeys(paths))
    return {name: list(paths) for name, paths in joined.items()}
