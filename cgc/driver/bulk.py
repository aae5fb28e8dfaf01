"""Fewer and cheaper statements than cgc 0.6.13's, for the same graph.

On Kuzu a statement takes milliseconds however little it writes, and each row of a batch is compared with every node
that the rest of the statement lets through.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

Statement = tuple[str, dict[str, Any]]

# How we know cgc's statements.
DIRECTORY = "MERGE (d:Directory {path: $current_path})"
PARAMETERS = "MERGE (fn)-[:HAS_PARAMETER]->(p)"
IMPORTS = "MERGE (f)-[r:IMPORTS {line_number: row.line_number, imported_name: row.imported_name}]->(m)"
CALLS = "MERGE (caller)-[call:"
SYMBOLS = re.compile(r"MERGE \(n:(\w+) ")
# A Module is left out, since it outlives the file that defined it.
MEMBERS = re.compile(r"MATCH \(c:(?!Module)(\w+) \{name: row\.class_name, path: \$file_path\}\)")

UNWIND, WHOLE_ROW, ROW_KEY = "UNWIND $batch AS row", re.compile(r"\brow\b(?!\.)"), re.compile(r"\brow\.(\w+)")

# The columns by which a call's two ends are found, with their keys in a row.
CALL_ENDS = {
    "caller.path": "caller_file_path",
    "caller.name": "caller_name",
    "called.path": "called_file_path",
    "called.name": "called_name",
}

PARAMETER_NODES = """UNWIND $batch AS row
    MERGE (p:Parameter {name: row.name, path: $file_path, function_line_number: row.line_number})"""
PARAMETER_EDGES = """UNWIND $batch AS row
    MATCH (fn:Function {uid: row.function, path: $file_path}), (p:Parameter {uid: row.parameter, path: $file_path})
    MERGE (fn)-[:HAS_PARAMETER]->(p)"""
MODULE_NODES = """UNWIND $batch AS row
    MERGE (m:Module {name: row.name})
    SET m.lang = coalesce(m.lang, row.lang), m.full_import_name = coalesce(m.full_import_name, row.full_import_name)"""
IMPORT_EDGES = f"""UNWIND $batch AS row
    MATCH (f:File {{path: $file_path}}), (m:Module {{name: row.name}})
    {IMPORTS}
    SET r.alias = row.alias, r.full_import_name = row.full_import_name, r.lang = row.lang"""


def parameters(_: str, batch: list[dict[str, Any]], file_path: str) -> list[Statement]:
    nodes = [{"name": row["arg_name"], "line_number": row["line_number"]} for row in batch]
    edges = [
        {
            "function": f"{row['func_name']}{file_path}{row['line_number']}{row['occurrence_index']}",
            "parameter": f"{row['arg_name']}{file_path}{row['line_number']}",
        }
        for row in batch
    ]
    return [
        (PARAMETER_NODES, {"batch": nodes, "file_path": file_path}),
        (PARAMETER_EDGES, {"batch": edges, "file_path": file_path}),
    ]


def imports(_: str, batch: list[dict[str, Any]], file_path: str) -> list[Statement]:
    """The first import of a module sets its properties, and the last of the same name and line sets the edge's."""
    rows = [{**row, "alias": row["alias"] or ""} for row in batch]
    nodes = {row["name"]: row for row in reversed(rows)}
    edges = {(row["name"], row["line_number"], row["imported_name"]): row for row in rows}
    return [
        (MODULE_NODES, {"batch": list(nodes.values())}),
        (IMPORT_EDGES, {"batch": list(edges.values()), "file_path": file_path}),
    ]


def calls(text: str, batch: list[dict[str, Any]]) -> list[Statement]:
    """Let through only the nodes that some row names."""
    keys = {column: key for column, key in CALL_ENDS.items() if f"row.{key}" in text}  # A file has no caller_name.
    values = {key: list({row.get(key) or "" for row in batch}) for key in keys.values()}
    named = " AND ".join(f"{column} IN ${key}" for column, key in keys.items())
    keyword = "AND" if "WHERE" in text else "WHERE"
    return [(text.replace(CALLS, f"{keyword} {named} {CALLS}"), {"batch": batch, **values})]


def without_unused(text: str, values: dict[str, Any]) -> dict[str, Any]:
    """cgc sends whole symbols, with their source, to statements that only look them up. Each value is copied often."""
    if "batch" not in values or not text.lstrip().startswith(UNWIND) or len(WHOLE_ROW.findall(text)) > 1:
        return values
    keys = sorted(set(ROW_KEY.findall(text)))
    return {**values, "batch": [{key: row[key] for key in keys if key in row} for row in values["batch"]]}


# cgc sends parameters and imports row by row, since Kuzu mixes up a batch that merges both a node and an edge.
FOR_KUZU: dict[str, Callable[..., list[Statement]]] = {PARAMETERS: parameters, IMPORTS: imports, CALLS: calls}


class Rewriter:
    """Stands between cgc's writer and the database for one run."""

    def __init__(self, driver: Any, backend: str) -> None:
        self.driver, self.rewrites = driver, FOR_KUZU if backend == "kuzudb" else {}
        self.directories: set[str] = set()  # Those that the graph is known to have.
        self.labels: set[tuple[str, str]] = set()  # Each with a file that has such a symbol.

    def session(self) -> Any:
        session = self.driver.session()
        session.run = partial(self.run, session.run)
        return session

    def run(self, run: Callable[..., Any], text: str, /, **values: Any) -> Any:
        """Return None for a statement that would change nothing. cgc does not read the results of those."""
        if DIRECTORY in text:  # cgc merges each directory again for every file below it.
            if values["current_path"] not in self.directories:
                run(text, **values)
                self.directories.add(values["current_path"])
            return None
        if (symbols := SYMBOLS.search(text)) and "file_path" in values:
            self.labels.add((symbols[1], values["file_path"]))
        if (members := MEMBERS.search(text)) and (members[1], values["file_path"]) not in self.labels:
            return None  # cgc tries every kind of type that could have members.
        rewrite = next((rewrite for mark, rewrite in self.rewrites.items() if mark in text), None)
        statements = rewrite(text, **values) if rewrite else [(text, values)]
        return [run(statement, **without_unused(statement, given)) for statement, given in statements][-1]
