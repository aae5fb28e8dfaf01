"""Definitions and edges as the graph has them. Judging them, and any walk along them, is left to the caller."""

from typing import Any

TOOL = "agent_hud_facts"
NAMES = {"type": "array", "items": {"type": "string"}}
ARGUMENTS = {
    "repo_path": {"type": "string"},
    "defined": NAMES,
    "called": NAMES,
    "calling": NAMES,
    "functions": {"type": "boolean"},
    "bases": {"type": "boolean"},
}
LISTING = {"name": TOOL, "description": __doc__, "inputSchema": {"type": "object", "properties": ARGUMENTS}}

ROW_LIMIT = 50_000  # Keeps a reply well within what the reader takes.
TYPES = ("Class", "Struct", "Interface", "Trait", "Enum")

# Each statement names a label, since without one FalkorDB and Neo4j use no index.
FUNCTIONS = (
    "MATCH (n:Function) WHERE {test} n.path STARTS WITH $prefix RETURN n.name AS name, n.path AS path, "
    "n.line_number AS line, n.end_line AS end_line, n.class_context AS owner, n.decorators AS decorators"
)
TYPE = (
    "MATCH (n:{label}) WHERE n.name IN $names AND n.path STARTS WITH $prefix "
    "RETURN n.name AS name, n.path AS path, n.line_number AS line, n.end_line AS end_line"
)
CALLS = (
    "MATCH {pattern} WHERE {end}.name IN $names AND a.path STARTS WITH $prefix AND b.path STARTS WITH $prefix "
    "RETURN DISTINCT a.path AS path, r.line_number AS line, r.full_call_name AS written, r.resolution_tier AS tier, "
    "b.name AS name, b.path AS target_path, b.line_number AS target_line"
)
BASES = (
    "MATCH (a:{label})-[:INHERITS|IMPLEMENTS]->(b) WHERE a.path STARTS WITH $prefix "
    "RETURN DISTINCT a.name AS name, a.path AS path, b.name AS base, b.path AS base_path"
)
EDGE = "-[r:CALLS|HEURISTIC_CALLS]->"


def read(driver: Any, request: dict[str, Any]) -> dict[str, Any]:
    """Answer a request with paths relative to its repository. `cut` says that a list reached the limit."""
    prefix = str(request["repo_path"]).rstrip("/") + "/"
    reply: dict[str, Any] = {"definitions": [], "calls": [], "bases": [], "cut": False}

    def add(key: str, statement: str, **parameters: Any) -> None:
        with driver.session() as session:
            rows = session.run(f"{statement} LIMIT {ROW_LIMIT}", prefix=prefix, **parameters).data()
        reply["cut"] |= len(rows) == ROW_LIMIT
        for row in rows:
            reply[key].append({k: v.removeprefix(prefix) if k.endswith("path") else v for k, v in row.items() if v})

    if request.get("functions"):
        add("definitions", FUNCTIONS.format(test=""))
    if names := request.get("defined"):
        add("definitions", FUNCTIONS.format(test="n.name IN $names AND"), names=names)
        for label in TYPES:
            add("definitions", TYPE.format(label=label), names=names)
    if names := request.get("called"):
        for label in ("Function", "Class", "Struct"):
            add("calls", CALLS.format(pattern=f"(a){EDGE}(b:{label})", end="b"), names=names)
    if names := request.get("calling"):
        add("calls", CALLS.format(pattern=f"(a:Function){EDGE}(b)", end="a"), names=names)
    if request.get("bases"):
        for label in TYPES:
            add("bases", BASES.format(label=label))
    return reply
