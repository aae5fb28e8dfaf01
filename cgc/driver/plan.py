"""What a clean index would write: cgc's own pipeline, run with cached parses against a writer that only records."""

import asyncio
import gc
import pickle
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

import links
from codegraphcontext.core import cgcignore
from codegraphcontext.tools.indexing import discovery, pipeline
from codegraphcontext.tools.indexing.persistence.writer import GraphWriter
from codegraphcontext.tools.indexing.resolution import calls
from codegraphcontext.utils import tree_sitter_manager

BUILD_WRITERS = ("write_maven_build_graph", "write_gradle_build_graph")


class Parse(NamedTuple):
    file_version: tuple[int, ...]  # ctime, mtime, size and inode. Empty if the file must be parsed again.
    target: str  # cgc stores a symlink under its target's path.
    names: dict[str, list[str]]  # The file's part of the pre-scan.
    data: bytes  # Pickled, which is compact and gives each run a copy to mutate.


@dataclass
class Plan:
    """Stands in for cgc's GraphWriter, and records what the pipeline would write."""

    parses: dict[str, Parse]
    files: dict[str, dict[str, Parse]] = field(default_factory=dict)  # By File node, then by discovered path.
    rows: links.Rows = field(default_factory=dict)
    builds: dict[str, Any] = field(default_factory=dict)

    def add_file_to_graph(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        self.add_minimal_file_node(data["path"])

    def add_minimal_file_node(self, path: Path | str, *_: Any) -> None:
        parse = self.parses[str(path)]
        # No database accepts a path that is not UTF-8. cgc skips such a file too.
        if parse.target.encode(errors="replace").decode() == parse.target:
            self.files.setdefault(parse.target, {})[str(path)] = parse

    def __getattr__(self, method: str) -> Callable[..., None]:
        if method in links.WRITERS:
            return lambda *args: links.record(self.rows, method, args)
        if method in BUILD_WRITERS:
            return lambda build, _root: self.builds.update({method: build})
        if method in ("add_repository_to_graph", "write_cpp_class_function_links"):
            return lambda *_: None  # Graph.begin and Graph.link_cpp_methods do these.
        raise AttributeError(method)

    def contents(self, path: str) -> list[dict[str, Any]]:
        return [{**pickle.loads(parse.data), "path": found} for found, parse in self.files.get(path, {}).items()]


def check_internals() -> None:
    """Raise unless the pipeline writes only through methods that we know and has the names that we replace."""
    names = pipeline.run_tree_sitter_index_async.__code__.co_names
    for method in (name for name in names if name.startswith("write_")):
        getattr(Plan({}), method)
        getattr(GraphWriter, method)
    with_globals(pipeline.run_tree_sitter_index_async, discover_files_to_index=None, pre_scan_for_imports=None)
    with_globals(discovery.discover_files_to_index, build_ignore_spec=None)
    with_globals(cgcignore.build_ignore_spec, find_cgcignore=None)


def speed_up() -> None:
    """Patch out repeated work in cgc. Results do not change."""
    # Resolution makes millions of objects that live until it ends, and the collector would visit them over and over.
    gc.freeze()
    gc.set_threshold(200_000)
    # These are pure, and are called with the same few arguments for every call site.
    for name in ("detect_lang_from_path", "strip_type_modifiers"):
        if hasattr(calls, name):
            setattr(calls, name, lru_cache(4096)(getattr(calls, name)))
    # cgc compiles every tree-sitter query anew for every file, which takes longer than the parse.
    if execute := getattr(tree_sitter_manager, "_execute_query_locked", None):
        compile_query = lru_cache(512)(lambda query_class, *args: query_class(*args))
        tree_sitter_manager._execute_query_locked = lambda query_class, *rest: execute(
            partial(compile_query, query_class), *rest
        )


def with_globals(function: Any, **names: Any) -> Any:
    """Copy a function with some of its globals replaced, so that cgc's own tools keep the original."""
    if missing := names.keys() - set(function.__code__.co_names):
        raise KeyError(missing)
    return FunctionType(function.__code__, {**function.__globals__, **names}, argdefs=function.__defaults__)


def discover(root: Path, ignore_file: str | None, extensions: set[str], may_write: bool) -> list[Path]:
    """List the files that cgc would index. cgc creates a missing .cgcignore, which only may_write allows."""
    if may_write or cgcignore.find_cgcignore(root):
        return list(discovery.discover_files_to_index(root, ignore_file, extensions)[0])
    with tempfile.TemporaryDirectory() as scratch:
        default = Path(scratch, ".cgcignore")
        cgcignore.ensure_default_cgcignore(default, discovery.DEFAULT_IGNORE_PATTERNS)
        spec = with_globals(cgcignore.build_ignore_spec, find_cgcignore=lambda *_, **__: default)
        discover_files = with_globals(discovery.discover_files_to_index, build_ignore_spec=spec)
        return list(discover_files(root, ignore_file, extensions)[0])


def parse_all(
    builder: Any, root: Path, files: list[Path], cached: dict[str, Parse], on_progress: Callable[[float], None]
) -> dict[str, Parse]:
    parses = {}
    for done, file in enumerate(files):
        on_progress(done / len(files))
        try:
            stat = file.stat()  # Before the read, so that a write during it shows next time.
        except OSError:
            continue
        file_version: tuple[int, ...] = (stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino)
        parse, target = cached.get(str(file)), str(file.resolve() if file.is_symlink() else file)
        if not parse or (parse.file_version, parse.target) != (file_version, target):
            data = builder.parse_file(root, file, False)
            if data.get("unsupported"):
                file_version = ()  # Its grammar may have been downloaded by next time.
            parse = Parse(file_version, target, builder.pre_scan_imports([file]), pickle.dumps(data))
        parses[str(file)] = parse
    return parses


def pre_scan(parses: dict[str, Parse]) -> dict[str, list[str]]:
    """Join the files' pre-scans in cgc's order, extension by extension, since the first definition often wins."""
    by_extension: dict[str, list[Parse]] = {}
    for path, parse in parses.items():
        by_extension.setdefault(".d.ts" if path.endswith(".d.ts") else Path(path).suffix, []).append(parse)
    joined: dict[str, dict[str, None]] = {}
    for group in by_extension.values():
        for parse in group:
            for name, paths in parse.names.items():
                joined.setdefault(name, {}).update(dict.fromkeys(paths))
    return {name: list(paths) for name, paths in joined.items()}


def make(builder: Any, root: Path, parses: dict[str, Parse]) -> Plan:
    async def in_this_thread(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    def load(_root: Path, file: Path, _is_dependency: bool) -> dict[str, Any]:
        return dict(pickle.loads(parses[str(file)].data))

    plan = Plan(parses)
    index = with_globals(
        pipeline.run_tree_sitter_index_async,
        discover_files_to_index=lambda *_, **__: ([Path(path) for path in parses], root),
        pre_scan_for_imports=lambda *_: pre_scan(parses),
        asyncio=SimpleNamespace(**{**vars(asyncio), "to_thread": in_this_thread}),  # Nothing here blocks.
    )
    minimal = plan.add_minimal_file_node
    asyncio.run(index(root, False, None, None, plan, None, builder.parsers, builder.get_parser, load, minimal))
    return plan
