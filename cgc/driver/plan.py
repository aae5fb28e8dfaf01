"""What a clean index would write: cgc's own pipeline, run with cached parses against a writer that only records."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import links
import outline
import scope
from codegraphcontext.core import cgcignore
from codegraphcontext.tools.indexing import discovery, pipeline
from codegraphcontext.tools.indexing.persistence.writer import GraphWriter
from outline import Item
from parsing import Parse, extension_of, join_pre_scans
from patching import TESTED_VERSION, known_path, with_globals

BUILD_WRITERS = ("write_maven_build_graph", "write_gradle_build_graph")


@dataclass
class Plan:
    parses: dict[str, Parse]
    files: dict[str, dict[str, Parse]] = field(default_factory=dict)  # By File node, then by discovered path.
    rows: links.Rows = field(default_factory=dict)
    ends: dict[str, frozenset[str]] = field(default_factory=dict)  # By owner, the files in which its edges end.
    builds: dict[str, Any] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)  # The files that the graph had once this was applied.
    # The file extensions that have a pre-scan, in cgc's order.
    extensions: list[str] = field(default_factory=list)

    def contents(self, path: str) -> list[Item]:
        return [{**parse.load(), "path": found} for found, parse in self.files.get(path, {}).items()]


class Recorder:
    """Stands in for cgc's GraphWriter, and records in a plan what the pipeline would write."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def add_file_to_graph(self, data: Item, *_: Any, **__: Any) -> None:
        self.add_minimal_file_node(data["path"])

    def add_minimal_file_node(self, path: Path | str, *_: Any) -> None:
        parse = self.plan.parses[str(path)]
        # No database accepts a path that is not UTF-8. cgc skips such a file too.
        if parse.target.encode(errors="replace").decode() == parse.target:
            self.plan.files.setdefault(parse.target, {})[str(path)] = parse

    def __getattr__(self, method: str) -> Callable[..., None]:
        if method in links.WRITERS:
            return lambda *args: links.record(self.plan.rows, method, args)
        if method in BUILD_WRITERS:
            return lambda build, _root: self.plan.builds.update({method: build})
        if method in ("add_repository_to_graph", "write_cpp_class_function_links"):
            return lambda *_: None  # Graph.begin and Graph.link_cpp_methods do these.
        raise AttributeError(method)


def check_internals() -> None:
    """Raise unless the pipeline writes only through methods that we know and has the names that we replace."""
    names = pipeline.run_tree_sitter_index_async.__code__.co_names
    for method in (name for name in names if name.startswith("write_")):
        getattr(Recorder(Plan({})), method)
        getattr(GraphWriter, method)
    with_globals(pipeline.run_tree_sitter_index_async, discover_files_to_index=None, pre_scan_for_imports=None)
    with_globals(cgcignore.build_ignore_spec, find_cgcignore=None)
    _ = discovery._GENERIC_EXTENSIONS, discovery._GENERIC_FILENAMES


def make(builder: Any, root: Path, parses: dict[str, Parse], old: Plan | None) -> Plan:
    """Plan the graph of these parses. With an old plan, only what their differences can affect is resolved."""
    sources = [path for path in parses if path[path.rfind(".") :] in builder.parsers]
    new = Plan(parses, extensions=list(dict.fromkeys(map(extension_of, sources))))
    if old and TESTED_VERSION and old.extensions == new.extensions:
        changed = {path for path in old.parses.keys() | parses.keys() if old.parses.get(path) is not parses.get(path)}
        if can_amend(builder, old, new, changed):
            amend(builder, root, old, new, changed, {path for path in sources if not path.endswith(scope.BY_NAME)})
            return new
    known_path.cache_clear()
    scans = {path: parses[path].names for path in sources}
    run_pipeline(builder, root, new, parses, scans, with_builds=True)
    return new


def can_amend(builder: Any, old: Plan, new: Plan, changed: set[str]) -> bool:
    if ".kt" in new.extensions:
        return False  # Kotlin's aliases and member types apply to every language.
    # A symlink's rows belong to its target, along with the target's own.
    symlinks = {
        (path, parse.target) for plan in (old, new) for path, parse in plan.parses.items() if path != parse.target
    }
    if any(path in changed or Path(path).suffix in builder.parsers for pair in symlinks for path in pair):
        return False
    return all(path.endswith(scope.BY_NAME) or Path(path).suffix not in builder.parsers for path in changed)


def amend(builder: Any, root: Path, old: Plan, new: Plan, changed: set[str], always: set[str]) -> None:
    """Fill new with the old plan, less the changed files and those that they affect, which are resolved again."""
    edit = scope.compare(old.parses, new.parses, changed)
    stale = changed | always | scope.affected_by(edit.words, new.parses)
    moved = {}
    for owner, ends in old.ends.items():
        if owner not in stale and not ends.isdisjoint(changed):
            try:
                moved[owner] = links.follow(old.rows[links.CALLS].get(owner, []), edit.moves)
            except KeyError:
                stale.add(owner)

    new.files = {path: found for path, found in old.files.items() if path not in stale}
    new.rows, new.ends, new.builds = {m: dict(owned) for m, owned in old.rows.items()}, dict(old.ends), old.builds
    new.rows[links.CALLS].update({owner: rows for owner, rows in moved.items() if rows})
    for owner in stale:
        new.ends.pop(owner, None)
        for owned in new.rows.values():
            owned.pop(owner, None)
    resolve(builder, root, new, sorted(stale & new.parses.keys()))


def resolve(builder: Any, root: Path, plan: Plan, paths: Collection[str]) -> None:
    """Add these files to a plan. The pipeline sees them whole, and of other files the definitions that they need."""
    whole = set(paths)
    needed = scope.needed_by(paths, plan.parses)
    scans = {path: {d.name: d.item for d in found if d.kind == outline.PRE_SCAN} for path, found in needed.items()}
    callbacks = {found for path in paths for found in outline.called_parameters(plan.parses[path].load())}
    excerpts = [scope.excerpt(p, plan.parses[p], found, callbacks) for p, found in needed.items() if p not in whole]

    def beside(files: list[Item], others: Iterable[Item]) -> list[Item]:
        return sorted([*files, *others], key=lambda data: data["path"])

    def calls(files: list[Item], *args: Any, **kwargs: Any) -> Any:
        # It indexes every file that it is given, and then resolves those that it enumerates.
        given = beside(files, excerpts)
        only_whole = with_globals(
            pipeline.build_function_call_groups, enumerate=lambda items: enumerate(files if items is given else items)
        )
        return only_whole(given, *args, **kwargs)

    def inheritance(files: list[Item], names: Any) -> Any:
        types = ({k: [{"name": t["name"]} for t in data[k]] for k in data.keys() & outline.TYPES} for data in excerpts)
        parents = [{"path": data["path"], **kinds} for data, kinds in zip(excerpts, types, strict=True) if kinds]
        return pipeline.build_inheritance_and_csharp_files(beside(files, parents), names)

    builders = {"build_function_call_groups": calls, "build_inheritance_and_csharp_files": inheritance}
    run_pipeline(builder, root, plan, paths, scans, with_builds=False, **builders)


def run_pipeline(
    builder: Any,
    root: Path,
    plan: Plan,
    paths: Collection[str],
    scans: dict[str, dict[str, list[str]]],
    with_builds: bool,
    **replaced: Any,
) -> None:
    async def in_this_thread(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    def load(_root: Path, file: Path, _is_dependency: bool) -> Item:
        return plan.parses[str(file)].load()

    index = with_globals(
        pipeline.run_tree_sitter_index_async,
        discover_files_to_index=lambda *_, **__: ([Path(path) for path in paths], root),
        pre_scan_for_imports=lambda *_: join_pre_scans(scans, plan.extensions),
        asyncio=SimpleNamespace(**{**vars(asyncio), "to_thread": in_this_thread}),  # Nothing here blocks.
        **replaced,
    )
    writer, is_dependency = Recorder(plan), not with_builds  # cgc does not search a dependency for build files.
    minimal = writer.add_minimal_file_node
    asyncio.run(
        index(root, is_dependency, None, None, writer, None, builder.parsers, builder.get_parser, load, minimal)
    )
    for owner in {owner for owned in plan.rows.values() for owner in owned} - plan.ends.keys():
        rows = (row for owned in plan.rows.values() for _, row in owned.get(owner, ()))
        plan.ends[owner] = frozenset(end for row in rows for end in links.ends_of(row))
