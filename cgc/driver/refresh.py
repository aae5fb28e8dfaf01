"""One run: plan the whole graph, then write what differs from the plan of the last run."""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import links
import modules
import plan
from codegraphcontext.utils.debug_log import warning_logger
from graph import Graph

MAX_CACHED_ROOTS = 3
BATCH_SIZE = 16  # Each deletion scans the database, so files are replaced in batches. A batch is briefly missing.
REMAPPING_FILES = ("foundry.toml", "remappings.txt")  # cgc applies these while it parses Solidity.
PROGRESS_TOTAL = 1000
# Each phase's range of progress.
PARSING, REMOVING, WRITING, LINKING = (0, 200), (220, 250), (250, 850), (850, 990)

# The last successful run of each root, oldest first: the indexed_at that it wrote, and its plan.
last_plans: dict[Path, tuple[str | None, plan.Plan]] = {}
run_lock = threading.Lock()


class Stopped(BaseException):
    """Not an Exception, which cgc's writer would swallow."""


class Run:
    """A refresh in its own thread. If changed is None, every file is rewritten."""

    def __init__(
        self, builder: Any, root: Path, changed: list[str] | None, rebuild: bool, ignore_file: str | None
    ) -> None:
        self.builder, self.root, self.changed, self.rebuild, self.ignore_file = (
            builder,
            root,
            changed,
            rebuild,
            ignore_file,
        )
        self.done, self.failure = 0, ""
        self.files: list[str] | None = None
        self.ended, self.stopping = threading.Event(), threading.Event()
        self.database_lock = threading.Lock()
        threading.Thread(target=self.work, daemon=True).start()

    def report(self) -> dict[str, Any]:
        running = not self.ended.is_set()
        report = {"running": running, "done": self.done, "total": PROGRESS_TOTAL, "failure": self.failure}
        return report if running or self.files is None else {**report, "files": self.files}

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
                self.files = self.refresh()
            self.done = PROGRESS_TOTAL
        except (Exception, Stopped) as error:
            self.failure = f"{type(error).__name__}: {error}"
        finally:
            self.ended.set()

    def refresh(self) -> list[str]:
        if not self.root.is_dir():
            raise NotADirectoryError(self.root)
        indexed_at, old = last_plans.pop(self.root, (None, None))
        with self.database_lock:
            self.raise_if_stopped()
            graph = Graph(self.builder, self.root, self.raise_if_stopped)
        full = self.changed is None or self.rebuild or not graph.indexed_at
        listed = {os.path.realpath(self.root / path) for path in self.changed or ()}

        found = plan.discover(self.root, self.ignore_file, set(self.builder.parsers), self.rebuild or not graph.exists)
        if any(Path(path).name in REMAPPING_FILES for path in self.changed or ()):
            listed |= {os.path.realpath(path) for path in found if path.suffix == ".sol"}
        cached = {p: parse for p, parse in old.parses.items() if parse.target not in listed} if old and not full else {}
        parses = plan.parse_all(self.builder, self.root, found, cached, lambda part: self.advance(PARSING, part))
        new = plan.make(self.builder, self.root, parses)

        with self.database_lock:
            files = self.apply(graph, old if indexed_at == graph.indexed_at and not full else None, new, listed, full)
            last_plans[self.root] = (graph.finish(), new)
        while len(last_plans) > MAX_CACHED_ROOTS:
            del last_plans[next(iter(last_plans))]
        return sorted(os.path.relpath(path, self.root) for path in files)

    def apply(self, graph: Graph, old: plan.Plan | None, new: plan.Plan, listed: set[str], full: bool) -> set[str]:
        """Make the graph match new, and return its files. old is what it holds now, if that is known."""
        wanted = set(new.files)
        # In a nested repository that we index too, we also remove the files that were deleted.
        directories = {os.path.dirname(path) for path in wanted}
        known = wanted | {path for path in listed if os.path.dirname(path) in directories and not os.path.exists(path)}
        present = graph.files(known)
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

        touched_modules = modules.used_by(graph, replaced)
        graph.begin()
        for batch in self.batches(sorted(replaced if self.rebuild else gone), BATCH_SIZE * 8, REMOVING):
            graph.remove(batch)
        if self.rebuild:
            graph.remove_orphans()
        unwritten = self.write_files(graph, new, sorted(dirty))
        if gone or full:
            graph.prune_directories(wanted)
        if dirty:
            graph.link_overlapping_repositories()
            graph.link_cpp_methods(wanted)
        modules.repair(graph, new, touched_modules | modules.used_by(graph, dirty))
        self.write_links(graph, new, dirty - unwritten, relink)
        if not old or old.builds != new.builds:
            graph.remove_builds()
            for method, build in new.builds.items():
                with suppress(Exception):  # cgc also skips a build graph that it cannot write.
                    getattr(graph.writer, method)(build, graph.root)
        graph.remove_orphans()
        return graph.files(wanted)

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

        def write(method: str, batch: list[str]) -> None:
            rows = [
                (position, row)
                for owner in batch
                for position, row in new.rows[method].get(owner, ())
                if owner in owners or links.ends_in(row, written) or links.refers_to_type(row, names)
            ]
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
        for batch in self.batches(sorted(new.files), size, LINKING):
            graph.remove_edges(call_types, relink.intersection(batch))
            write(links.CALLS, batch)


class WarmUp(Run):
    """Parses and plans without writing, so that the first sync finds a warm cache."""

    def refresh(self) -> list[str]:
        if self.root in last_plans or len(last_plans) >= MAX_CACHED_ROOTS:
            return []
        found = plan.discover(self.root, self.ignore_file, set(self.builder.parsers), False)
        parses = plan.parse_all(self.builder, self.root, found, {}, lambda _: self.raise_if_stopped())
        new = plan.make(self.builder, self.root, parses)
        stable = parses == plan.parse_all(self.builder, self.root, found, parses, lambda _: self.raise_if_stopped())
        with self.database_lock:
            self.raise_if_stopped()
            graph = Graph(self.builder, self.root, self.raise_if_stopped)
            wanted = set(new.files)
            current = stable and self.sources_unchanged(graph, new, graph.files(wanted) ^ wanted)
        # With an empty indexed_at, the next run reuses the parses but does not compare against this plan.
        last_plans[self.root] = (graph.indexed_at if current else "", new)
        return []
