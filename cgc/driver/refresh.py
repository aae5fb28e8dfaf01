"""One run: plan the graph, then write what differs from the plan of the last run."""

import itertools
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import embedded
import links
import listing
import memory
import modules
import parsing
import plan
import scope
from codegraphcontext.utils.debug_log import warning_logger
from graph import Graph
from patching import TESTED_VERSION
from snapshots import Snapshot, Snapshots

RUNS_PER_CHECKPOINT = 24
BATCH_SIZE = 16  # Each deletion scans the database, so files are replaced in batches. A batch is briefly missing.
REMAPPING_FILES = ("foundry.toml", "remappings.txt")  # cgc applies these while it parses Solidity.
PROGRESS_TOTAL = 1000
# Each phase's range of progress.
PARSING, REMOVING, WRITING, LINKING = (0, 200), (220, 250), (250, 850), (850, 990)

run_numbers = itertools.count(1)
run_lock = threading.Lock()


class Stopped(BaseException):
    """Not an Exception, which cgc's writer would swallow."""


class Request(NamedTuple):
    root: Path
    changed: list[str] | None  # If None, every file is rewritten.
    rebuild: bool = False
    ignore_file: str | None = None


class Run:
    """A refresh in its own thread."""

    def __init__(self, builder: Any, snapshots: Snapshots, request: Request) -> None:
        self.builder, self.snapshots = builder, snapshots
        self.root, self.changed, self.rebuild, self.ignore_file = request
        self.done, self.failure = 0, ""
        self.result: dict[str, Any] = {}
        self.ended, self.stopping = threading.Event(), threading.Event()
        self.database_lock = threading.Lock()
        threading.Thread(target=self.work, daemon=True).start()

    def report(self) -> dict[str, Any]:
        running = not self.ended.is_set()
        report = {"running": running, "done": self.done, "total": PROGRESS_TOTAL, "failure": self.failure}
        return report if running else {**report, **self.result}

    def stop(self) -> None:
        """Wait until the run has stopped using the database. Resolution cannot be stopped, so it is abandoned."""
        self.stopping.set()
        with self.database_lock:
            pass

    def raise_if_stopped(self) -> None:
        if self.stopping.is_set():
            raise Stopped("the server is shutting down")

    def advance(self, phase: tuple[int, int], part: float) -> None:
        self.raise_if_stopped()
        self.done = max(self.done, int(phase[0] + part * (phase[1] - phase[0])))

    def work(self) -> None:
        try:
            with run_lock:
                self.result = self.refresh()
                memory.release()
            self.done = PROGRESS_TOTAL
        except (Exception, Stopped) as error:
            self.failure = f"{type(error).__name__}: {error}"
        finally:
            self.ended.set()

    def open_graph(self) -> Graph:
        with self.database_lock:
            self.raise_if_stopped()
            return Graph(self.builder, self.root, self.raise_if_stopped)

    def find_files(self, last: Snapshot, may_write: bool) -> dict[str, str]:
        rules = listing.read_rules(self.root, self.ignore_file, set(self.builder.parsers), may_write)
        return last.listing.update(self.root, rules)

    def parse(self, files: dict[str, str], cached: dict[str, parsing.Parse]) -> dict[str, parsing.Parse]:
        return parsing.parse_all(self.builder, self.root, files, cached, lambda part: self.advance(PARSING, part))

    def refresh(self) -> dict[str, Any]:
        if not self.root.is_dir():
            raise NotADirectoryError(self.root)
        graph, changed = self.open_graph(), self.changed or []
        full = self.changed is None or self.rebuild or not graph.indexed_at
        if full:
            self.snapshots.put(self.root, Snapshot())
        last = self.snapshots.get(self.root)
        old = last.plan if last.indexed_at == graph.indexed_at and not full else None

        found = self.find_files(last, may_write=self.rebuild or not graph.exists)
        listed = {os.path.realpath(self.root / path) for path in changed}
        if any(Path(path).name in REMAPPING_FILES for path in changed):
            listed |= {target for path, target in found.items() if path.endswith(".sol")}
        parses = self.parse(found, {p: parse for p, parse in last.plan.parses.items() if parse.target not in listed})
        # Build files have no parse, so only the caller can tell that one has changed.
        only_sources = all(path.endswith(scope.BY_NAME) for path in changed)
        new = plan.make(self.builder, self.root, parses, old if only_sources else None)

        with self.database_lock:
            if not full:
                embedded.put_off_checkpoints(self.builder.db_manager)
            files = new.written = self.apply(graph, old, new, listed, full)
            stamp = graph.finish()
            self.snapshots.put(self.root, Snapshot(stamp, new, last.listing))
            embedded.reconnect(self.builder.db_manager)
            if full or next(run_numbers) % RUNS_PER_CHECKPOINT == 0:
                embedded.checkpoint(self.builder.db_manager)
                embedded.reopen(self.builder.db_manager)
        gaps = {parse.target: parse.gap for parse in parses.values() if parse.gap and parse.target in files}
        return {
            "base": None if full else graph.indexed_at,
            "stamp": stamp,
            "files": sorted(map(graph.relative, files)),
            "unparsed": [{"path": graph.relative(path), "reason": gap} for path, gap in gaps.items()],
        }

    def apply(self, graph: Graph, old: plan.Plan | None, new: plan.Plan, listed: set[str], full: bool) -> set[str]:
        """Make the graph match new, and return its files. old is what it holds now, if that is known."""
        wanted = set(new.files)
        # In a nested repository that we index too, we also remove the files that were deleted.
        deleted = [path for path in listed if not os.path.exists(path)]
        directories = {os.path.dirname(path) for path in wanted} if deleted else set()
        known = wanted | {path for path in deleted if os.path.dirname(path) in directories}
        # The last run read its files back. Only a repository that shares some can have changed them since.
        remembered = old.written if old and not graph.overlaps() else None
        present = remembered or graph.files(known)
        gone = (present | graph.own_paths("", known) if full else present) - wanted
        dirty = wanted if full else (wanted - present) | (wanted & listed)
        if old:
            dirty |= {path for path in wanted if old.files.get(path) != new.files[path]}
        replaced = dirty | gone

        if old:
            relink = links.changed_owners(old.rows, new.rows, replaced)
        else:
            relink = set() if full or not listed and self.sources_unchanged(graph, new, replaced) else wanted
        if links.NO_OWNER in relink:
            relink = wanted
        relink = (relink & wanted) - dirty

        importers = {path for path in replaced if not (old and path in present and modules.same_use(old, new, path))}
        touched_modules = modules.used_by(graph, importers)
        graph.begin()
        for batch in self.batches(sorted(replaced if self.rebuild else gone), BATCH_SIZE * 8, REMOVING):
            graph.remove(batch)
        if self.rebuild:
            graph.remove_orphans()
        if remembered:
            graph.rewriter.directories |= {str(above) for path in dirty & remembered for above in Path(path).parents}
        refused = self.write_files(graph, new, sorted(dirty))
        graph.remove(refused)  # Half a file would pass for the whole. Without it, the next run tries again.
        if gone or full:
            graph.prune_directories(wanted)
        if dirty:
            graph.link_overlapping_repositories()
            graph.link_cpp_methods(wanted)
        modules.repair(graph, new, touched_modules | modules.used_by(graph, dirty & importers))
        self.write_links(graph, new, dirty - refused, relink)
        if not old or old.builds != new.builds:
            graph.remove_builds()
            for method, build in new.builds.items():
                with suppress(Exception):  # cgc also skips a build graph that it cannot write.
                    getattr(graph.writer, method)(build, graph.root)
        graph.remove_orphans(with_modules=bool(importers or refused or not old))
        return (remembered - replaced) | graph.files_among(dirty) if remembered else graph.files(wanted)

    def sources_unchanged(self, graph: Graph, new: plan.Plan, replaced: set[str]) -> bool:
        """Whether no source file has changed since indexing, so that the graph's edges can stay."""
        if not graph.indexed_at:
            return False
        since = datetime.fromisoformat(graph.indexed_at).timestamp() * 1e9
        touched = replaced | {p.target for p in new.parses.values() if not p.file_version or p.file_version[0] >= since}
        return not any(Path(path).suffix in self.builder.parsers for path in touched)

    def batches(self, paths: list[str], size: int, phase: tuple[int, int]) -> Iterator[list[str]]:
        for start in range(0, len(paths), size):
            self.advance(phase, start / len(paths))
            yield paths[start : start + size]
            if len(paths) > size:
                embedded.reconnect(self.builder.db_manager)

    def write_files(self, graph: Graph, new: plan.Plan, paths: list[str]) -> set[str]:
        """Replace the nodes of these files, and return the files that the database refused."""

        def write(path: str) -> None:
            for data in new.contents(path):
                if "error" in data:
                    graph.writer.add_minimal_file_node(Path(data["path"]), self.root)
                else:
                    graph.writer.add_file_to_graph(data, self.root.name, {}, repo_path_str=graph.root)

        refused = set()
        for batch in self.batches(paths, BATCH_SIZE, WRITING):
            if not self.rebuild:
                graph.remove(batch)
            for path in batch:
                with suppress(Exception):
                    write(path)
                    continue
                # As cgc does, try twice and go on. If the fault is the database's, our next query ends the run.
                try:
                    write(path)
                except Exception as error:
                    warning_logger(f"Failed to write {path} to the graph: {error}")
                    refused.add(path)
        return refused

    def write_links(self, graph: Graph, new: plan.Plan, written: set[str], relink: set[str]) -> None:
        """Write the edges that start in written or relink, and those that end in written."""
        owners = written | relink
        names = links.type_names(data for path in owners for data in new.contents(path))

        involved = owners | {
            owner
            for owner, ends in new.ends.items()
            if not ends.isdisjoint(written) or not owner.endswith(scope.BY_NAME)  # Those may name a type with no path.
        }

        def write(method: str, batch: list[str]) -> None:
            rows = [
                (position, row)
                for owner in batch
                if owner in involved
                for position, row in new.rows[method].get(owner, ())
                if owner in owners or links.ends_in(row, written) or links.refers_to_type(row, names)
            ]
            if rows and method == links.DECORATORS and TESTED_VERSION:
                # Most decorators are not the project's own, and cgc would spend two statements on each.
                found = graph.functions_named({row["decorator_name"] for _, row in rows})
                rows = [(at, row) for at, row in rows if (row["decorator_name"], row["decorator_path"]) in found]
            if rows:
                links.write(graph.writer, method, rows)

        call_types = links.WRITERS[links.CALLS][1]
        graph.remove_edges(
            sorted({kind for _, kinds in links.WRITERS.values() for kind in kinds} - {*call_types}), relink
        )
        for method in new.rows:
            if method != links.CALLS:
                write(method, list(new.rows[method]))
        # Calls take longest. Relinking in batches keeps most of them in the graph meanwhile.
        size = BATCH_SIZE * 4 if len(owners) > BATCH_SIZE else len(new.files) + 1
        for batch in self.batches(sorted(involved & new.files.keys()), size, LINKING):
            graph.remove_edges(call_types, relink.intersection(batch))
            write(links.CALLS, batch)


class Preparse(Run):
    """Loads the last snapshot, or else parses and plans without writing, so that the first sync finds one."""

    def refresh(self) -> dict[str, Any]:
        if not self.snapshots.has_room_for(self.root):
            return {}
        last = self.snapshots.get(self.root)
        if last.indexed_at and last.indexed_at == self.open_graph().indexed_at:
            return {}
        found = self.find_files(last, may_write=False)
        parses = self.parse(found, last.plan.parses)
        new = plan.make(self.builder, self.root, parses, None)
        stable = parses == self.parse(found, parses)
        graph, wanted = self.open_graph(), set(new.files)
        with self.database_lock:
            current = stable and self.sources_unchanged(graph, new, graph.files(wanted) ^ wanted)
            self.snapshots.put(self.root, Snapshot(graph.indexed_at if current else None, new, last.listing))
        return {}
