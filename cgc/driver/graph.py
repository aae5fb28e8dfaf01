"""One repository's part of the database. cgc's own deletions go by path prefix and so reach into its neighbours."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from codegraphcontext.tools.indexing.persistence.writer import GraphWriter
from codegraphcontext.utils.git_utils import get_repo_commit_hash

# Stands in commit_hash while a run writes, so that the next one knows if it broke off. Kuzu has no spare column.
UNFINISHED = "unfinished"


class Graph:
    """Only labels and edge types are ever formatted into a query."""

    def __init__(self, builder: Any, root: Path, check: Callable[[], None]) -> None:
        self.driver, self.check = builder.driver, check
        self.root, self.prefix = str(root), str(root).rstrip("/") + "/"
        self.writer = GraphWriter(self, builder.db_manager)
        self.backend: str = builder.db_manager.get_backend_type()
        found = self.query("MATCH (r:Repository) RETURN r.path AS path, r.indexed_at AS stamp, r.commit_hash AS head")
        own = next((row for row in found if row["path"] == self.root), None)
        self.exists = own is not None
        self.stamp: str | None = own["stamp"] if own and own["head"] != UNFINISHED else None
        self.others = tuple(row["path"] + "/" for row in found if row["path"] and row is not own)
        self.nested = tuple(other for other in self.others if other.startswith(self.prefix))

    def session(self) -> Any:
        """A session of cgc's that can be stopped before each query, even amid Kuzu's row-by-row batches."""
        session = self.driver.session()
        run = session.run

        def checked(query: str, **parameters: Any) -> Any:
            self.check()
            return run(query, **parameters)

        session.run = checked
        return session

    def query(self, text: str, **parameters: Any) -> list[dict[str, Any]]:
        with self.session() as session:
            return session.run(text, root=self.root, prefix=self.prefix, **parameters).data()

    def paths(self, match: str) -> set[str]:
        return set(self.query(f"MATCH {match} RETURN collect(DISTINCT n.path) AS paths")[0]["paths"] or ())

    def below(self, label: str, wanted: Collection[str]) -> set[str]:
        """The paths of our nodes. Within a nested repository, only those that we index too are ours."""
        found = self.paths(f"(n{label and ':' + label}) WHERE n.path STARTS WITH $prefix")
        return {path for path in found if path in wanted or not path.startswith(self.nested)}

    def files(self, wanted: Collection[str]) -> set[str]:
        # The target of a link that leaves the root hangs from the repository itself.
        return self.below("File", wanted) | self.paths("(:Repository {path: $root})-[:CONTAINS]->(n:File)")

    def borrowed(self, path: str) -> bool:
        """Whether this is another repository's file, which one of our links points at."""
        return not path.startswith(self.prefix) and path.startswith(self.others)

    def begin(self) -> None:
        self.query(
            "MERGE (r:Repository {path: $root}) SET r.name = $name, r.is_dependency = false, r.commit_hash = $head",
            name=Path(self.root).name,
            head=UNFINISHED,
        )
        if self.backend.startswith("falkordb"):
            self.drop_blind_indexes()

    def drop_blind_indexes(self) -> None:
        """Once FalkorDB has been reopened, its index on occurrence_index finds nothing, and cgc then writes symbols
        without their parameters or their file's CONTAINS. Name, path and line stay indexed."""
        for row in self.query("CALL db.indexes() YIELD label, properties RETURN label, properties"):
            if "occurrence_index" in row["properties"] and row["label"].isidentifier():
                self.query(f"DROP INDEX FOR (n:{row['label']}) ON (n.occurrence_index)")

    def finish(self) -> str:
        head, stamp = get_repo_commit_hash(Path(self.root)), datetime.now(timezone.utc).isoformat()
        text = "MATCH (r:Repository {path: $root}) SET r.commit_hash = $head, r.indexed_at = $stamp RETURN r.path"
        if not self.query(text, head=head, stamp=stamp):
            raise RuntimeError("the repository was deleted during the refresh")
        return stamp

    def remove(self, files: Collection[str]) -> None:
        if borrowed := [path for path in files if self.borrowed(path)]:
            text = "MATCH (:Repository {path: $root})-[r:CONTAINS]->(n:File) WHERE n.path IN $paths DELETE r"
            self.query(text, paths=borrowed)
        if not (paths := [path for path in files if not self.borrowed(path)]):
            return
        for row in self.query("MATCH (n) WHERE n.path IN $paths RETURN DISTINCT labels(n)[0] AS kind", paths=paths):
            if row["kind"] == "Module":  # Shared by name with the files that import or reopen it.
                for edge in ("-[r:INHERITS]->", "<-[r:INHERITS]-", "-[r:IMPLEMENTS]->", "<-[r:IMPLEMENTS]-"):
                    self.query(f"MATCH (n:Module){edge}() WHERE n.path IN $paths DELETE r", paths=paths)
            elif row["kind"] not in ("Repository", "Directory") and (row["kind"] or "").isidentifier():
                self.query(f"MATCH (n:`{row['kind']}`) WHERE n.path IN $paths DETACH DELETE n", paths=paths)

    def unlink(self, types: Iterable[str], owners: Iterable[str]) -> None:
        if paths := [path for path in owners if not self.borrowed(path)]:
            for kind in types:
                self.query(f"MATCH (n)-[r:{kind}]->() WHERE n.path IN $paths DELETE r", paths=paths)

    def prune_directories(self, files: Iterable[str]) -> None:
        wanted = {str(parent) for file in files for parent in Path(file).parents}
        if paths := sorted(self.below("Directory", wanted) - wanted):
            self.query("MATCH (n:Directory) WHERE n.path IN $paths DETACH DELETE n", paths=paths)

    def rejoin_overlaps(self) -> None:
        """Repositories that overlap share nodes, so the other one has to be given those that we replaced."""
        twins = [("Directory", "Repository", nested.rstrip("/")) for nested in self.nested]
        if self.prefix.startswith(self.others):
            twins.append(("Repository", "Directory", self.root))
        for ours, theirs, path in twins:
            for child in ("File", "Directory"):
                self.query(
                    f"MATCH (:{ours} {{path: $path}})-[:CONTAINS]->(n:{child}), (p:{theirs} {{path: $path}}) "
                    "MERGE (p)-[:CONTAINS]->(n)",
                    path=path,
                )

    def link_cpp_methods(self, files: Collection[str]) -> None:
        """As cgc's last pass does, whose prefix would take /a/shop2 for part of /a/shop."""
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

    def remove_orphans(self) -> None:
        """Nodes that are shared by name go when nothing in any repository uses them."""
        for label, edges in (
            ("Module", "IMPORTS|INCLUDES|`CONTAINS`"),
            ("ExternalClass", "INHERITS"),
            ("ExternalLibrary", "USES_LIBRARY"),
        ):
            self.query(f"MATCH (n:{label}) WHERE NOT ()-[:{edges}]->(n) DETACH DELETE n")
        self.query("MATCH (n:DbTable) WHERE NOT (n)--() DELETE n")
