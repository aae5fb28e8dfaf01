"""One repository's part of the database. cgc deletes by path prefix, which also hits other repositories."""

import os
from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from bulk import Rewriter
from claim import Claim, finished_at
from codegraphcontext.tools.indexing.persistence.writer import GraphWriter
from codegraphcontext.utils.git_utils import get_repo_commit_hash
from patching import TESTED_VERSION


class Graph:
    """Queries on one repository. Values go in parameters; only labels and edge types are formatted into the text."""

    def __init__(self, builder: Any, root: Path, raise_if_stopped: Callable[[], None]) -> None:
        self.driver, self.raise_if_stopped = builder.driver, raise_if_stopped
        self.root, self.prefix = str(root), str(root).rstrip("/") + "/"
        self.claim = Claim(self.driver, self.root)
        self.backend: str = builder.db_manager.get_backend_type()
        self.rewriter = Rewriter(self, self.backend)
        self.writer = GraphWriter(self.rewriter if TESTED_VERSION else self, builder.db_manager)
        found = self.query("MATCH (r:Repository) RETURN r.path AS path, r.indexed_at AS stamp, r.commit_hash AS head")
        own = next((row for row in found if row["path"] == self.root), None)
        self.exists = own is not None
        self.indexed_at: str | None = finished_at(own) if own else None
        self.other_roots = tuple(row["path"] + "/" for row in found if row["path"] and row is not own)
        self.nested_roots = tuple(other for other in self.other_roots if other.startswith(self.prefix))

    def session(self) -> Any:
        """Open a session that checks for a stop before each query, so that long batches on Kuzu can be interrupted."""
        session = self.driver.session()
        run = session.run

        def checked(query: str, **parameters: Any) -> Any:
            self.raise_if_stopped()
            self.claim.check()
            return run(query, **parameters)

        session.run = checked
        return session

    def query(self, text: str, **parameters: Any) -> list[dict[str, Any]]:
        with self.session() as session:
            return list(session.run(text, root=self.root, prefix=self.prefix, **parameters).data())

    def paths(self, match: str) -> set[str]:
        return set(self.query(f"MATCH {match} RETURN collect(DISTINCT n.path) AS paths")[0]["paths"] or ())

    def own_paths(self, label: str, wanted: Collection[str]) -> set[str]:
        """Return the paths of this repository's nodes. Inside a nested repository, only wanted paths count."""
        found = self.paths(f"(n{label and ':' + label}) WHERE n.path STARTS WITH $prefix")
        return {path for path in found if path in wanted or not path.startswith(self.nested_roots)}

    def files(self, wanted: Collection[str]) -> set[str]:
        # A symlink's target outside the root is a direct child of the Repository node.
        return self.own_paths("File", wanted) | self.paths("(:Repository {path: $root})-[:CONTAINS]->(n:File)")

    def files_among(self, paths: Collection[str]) -> set[str]:
        text = "MATCH (n:File) WHERE n.path IN $paths RETURN n.path AS path"
        return {row["path"] for row in self.query(text, paths=list(paths))} if paths else set()

    def functions_named(self, names: Collection[str]) -> set[tuple[str, str]]:
        text = "MATCH (n:Function) WHERE n.name IN $names RETURN DISTINCT n.name AS name, n.path AS path"
        return {(row["name"], row["path"]) for row in self.query(text, names=list(names))}

    def overlaps(self) -> bool:
        return bool(self.nested_roots) or self.prefix.startswith(self.other_roots)

    def relative(self, path: str) -> str:
        return path.removeprefix(self.prefix) if path.startswith(self.prefix) else os.path.relpath(path, self.root)

    def is_foreign(self, path: str) -> bool:
        """Whether this is another repository's file, reached through a symlink in this one."""
        return not path.startswith(self.prefix) and path.startswith(self.other_roots)

    def begin(self) -> None:
        self.claim.expect(self.indexed_at)
        self.query(
            "MERGE (r:Repository {path: $root}) SET r.name = $name, r.is_dependency = false, r.commit_hash = $head",
            name=Path(self.root).name,
            head=self.claim.mark,
        )
        self.claim.mark_seen()
        if self.backend.startswith("falkordb"):
            self.drop_broken_indexes()

    def drop_broken_indexes(self) -> None:
        """Once FalkorDB has been reopened, its index on occurrence_index finds nothing, and cgc then writes symbols
        without their parameters or their file's CONTAINS. Name, path and line stay indexed."""
        for row in self.query("CALL db.indexes() YIELD label, properties RETURN label, properties"):
            if "occurrence_index" in row["properties"] and row["label"].isidentifier():
                self.query(f"DROP INDEX FOR (n:{row['label']}) ON (n.occurrence_index)")

    def finish(self) -> str:
        head, stamp = get_repo_commit_hash(Path(self.root)), datetime.now(timezone.utc).isoformat()
        self.claim.finish(head, stamp)
        return stamp

    def labels_in(self, paths: list[str]) -> list[str]:
        text = "MATCH (n) WHERE n.path IN $paths RETURN DISTINCT labels(n)[0] AS kind"
        return [row["kind"] or "" for row in self.query(text, paths=paths)]

    def remove(self, files: Collection[str]) -> None:
        if foreign := [path for path in files if self.is_foreign(path)]:
            text = "MATCH (:Repository {path: $root})-[r:CONTAINS]->(n:File) WHERE n.path IN $paths DELETE r"
            self.query(text, paths=foreign)
        if not (paths := [path for path in files if not self.is_foreign(path)]):
            return
        for label in self.labels_in(paths):
            if label == "Module":  # Other files share the node, so only its edges go.
                for edge in ("-[r:INHERITS]->", "<-[r:INHERITS]-", "-[r:IMPLEMENTS]->", "<-[r:IMPLEMENTS]-"):
                    self.query(f"MATCH (n:Module){edge}() WHERE n.path IN $paths DELETE r", paths=paths)
            elif label not in ("Repository", "Directory") and label.isidentifier():
                self.query(f"MATCH (n:`{label}`) WHERE n.path IN $paths DETACH DELETE n", paths=paths)

    def drop(self) -> None:
        self.remove(self.own_paths("", ()))
        self.query("MATCH (r:Repository {path: $root}) DETACH DELETE r")
        self.remove_orphans()

    def remove_edges(self, types: Iterable[str], owners: Iterable[str]) -> None:
        if paths := [path for path in owners if not self.is_foreign(path)]:
            for kind in types:
                self.query(f"MATCH (n)-[r:{kind}]->() WHERE n.path IN $paths DELETE r", paths=paths)

    def prune_directories(self, files: Iterable[str]) -> None:
        wanted = {str(parent) for file in files for parent in Path(file).parents}
        if paths := sorted(self.own_paths("Directory", wanted) - wanted):
            self.query("MATCH (n:Directory) WHERE n.path IN $paths DETACH DELETE n", paths=paths)

    def link_overlapping_repositories(self) -> None:
        """Overlapping repositories share nodes, so attach the nodes that we replaced to the other one too."""
        overlaps = [("Directory", "Repository", nested.rstrip("/")) for nested in self.nested_roots]
        if self.prefix.startswith(self.other_roots):
            overlaps.append(("Repository", "Directory", self.root))
        for ours, theirs, path in overlaps:
            for child in ("File", "Directory"):
                self.query(
                    f"MATCH (:{ours} {{path: $path}})-[:CONTAINS]->(n:{child}), (p:{theirs} {{path: $path}}) "
                    "MERGE (p)-[:CONTAINS]->(n)",
                    path=path,
                )

    def link_cpp_methods(self, files: Collection[str]) -> None:
        """Attach C++ methods to their classes. cgc's own pass matches by prefix, and so crosses repositories."""
        if sources := [path for path in files if path.endswith(".cpp")]:
            for label in ("Class", "Struct", "Module"):
                self.query(
                    "MATCH (f:Function) WHERE f.class_context IS NOT NULL AND f.path IN $sources "
                    f"MATCH (c:{label}) WHERE c.name = f.class_context AND c.path IN $paths MERGE (c)-[:CONTAINS]->(f)",
                    sources=sources,
                    paths=list(files),
                )

    def remove_builds(self) -> None:
        for label in ("MavenModule", "GradleModule"):
            self.query(f"MATCH (n:{label}) WHERE n.repo_path = $root DETACH DELETE n")

    def remove_orphans(self, with_modules: bool = True) -> None:
        """Delete the shared nodes that no repository uses any more."""
        for label, edges in (
            ("Module", "IMPORTS|INCLUDES|`CONTAINS`"),
            ("ExternalClass", "INHERITS"),
            ("ExternalLibrary", "USES_LIBRARY"),
        ):
            if with_modules or label != "Module":
                self.query(f"MATCH (n:{label}) WHERE NOT ()-[:{edges}]->(n) DETACH DELETE n")
        self.query("MATCH (n:DbTable) WHERE NOT (n)--() DELETE n")
