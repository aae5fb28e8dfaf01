"""Module nodes, which files share by name.

Their properties come from the first file to import them and the last to define them, in the order of paths.
Rewriting only some files can leave other values than a full index would.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import embedded
from graph import Graph
from plan import Plan


def used_by(graph: Graph, files: Collection[str]) -> set[str]:
    text = "MATCH (f:File)-[:IMPORTS|`CONTAINS`]->(m:Module) WHERE f.path IN $paths RETURN DISTINCT m.name AS name"
    return {row["name"] for row in graph.query(text, paths=list(files))} if files else set()


def same_use(old: Plan, new: Plan, path: str) -> bool:
    """Whether a file imports what it did and defines no module, so that rewriting it leaves every Module right."""
    before, after = old.contents(path), new.contents(path)
    if len(before) != 1 or len(after) != 1 or before[0].get("modules") or after[0].get("modules"):
        return False
    was, now = (
        sorted(repr({**entry, "line_number": 0}) for entry in data.get("imports", ())) for data in (*before, *after)
    )
    return was == now


def repair(graph: Graph, plan: Plan, names: set[str]) -> None:
    """Clear the modules that may be wrong, then rewrite the imports and definitions that set their properties."""
    if not names:
        return
    uses: dict[str, list[dict[str, Any]]] = {}
    for row in graph.query(
        "MATCH (f:File)-[r:IMPORTS|`CONTAINS`]->(m:Module) WHERE m.name IN $names "
        "RETURN m.name AS name, m.path AS defined_in, m.lang AS stored_lang, m.full_import_name AS stored_text, "
        "f.path AS path, type(r) AS edge, r.lang AS lang, r.full_import_name AS text",
        names=sorted(names),
    ):
        uses.setdefault(row["name"], []).append(row)

    suspect: list[str] = []
    sources: set[str] = set()
    for name, rows in uses.items():
        if any(row["path"] not in plan.files for row in rows):
            continue  # Another repository keeps the node alive, so a rebuild would not change it either.
        definers = {row["path"] for row in rows if row["edge"] == "CONTAINS"}
        first = min((row["path"] for row in rows if row["text"]), default=None)  # JavaScript's imports set nothing.
        expected = {(row["lang"], row["text"]) for row in rows if row["path"] == first} or {(None, None)}
        if definers or rows[0]["defined_in"] or expected != {(rows[0]["stored_lang"], rows[0]["stored_text"])}:
            suspect.append(name)
            sources.update(path for path in (first, max(definers, default=None)) if path)
    if not suspect:
        return

    columns = "m.lang = NULL, m.full_import_name = NULL, m.path = NULL, m.line_number = NULL"
    clear = columns if graph.backend in embedded.BACKENDS else "m = {name: m.name}"
    graph.query(f"MATCH (m:Module) WHERE m.name IN $names SET {clear}", names=suspect)
    for path in sorted(sources):
        for data in plan.contents(path):
            part: dict[str, Any] = {key: data[key] for key in ("path", "lang", "imports") if key in data}
            part["modules"] = [module for module in data.get("modules", []) if module["name"] in suspect]
            graph.writer.add_file_to_graph(part, Path(graph.root).name, {}, repo_path_str=graph.root)
