"""Run the driver in the given directory, or else plain `cgc mcp start`, with extra tools for tests.

The tools run inside the server because only one process can open a Kuzu database.
"""

import json
import runpy
import sys
import threading
from pathlib import Path
from typing import Any

from codegraphcontext.cli.main import app
from codegraphcontext.server import MCPServer
from codegraphcontext.tools.indexing.persistence.writer import GraphWriter

held, released = threading.Event(), threading.Event()


def query(server: MCPServer, text: str) -> list[dict[str, Any]]:
    with server.graph_builder.driver.session() as session:
        return list(session.run(text).data())


def properties(item: Any) -> dict[str, Any]:
    pairs = (item if isinstance(item, dict) else item.properties).items()
    return {key: value for key, value in pairs if value is not None and key[0] != "_" and key != "indexed_at"}


def dump(server: MCPServer) -> list[str]:
    """A line for every node and every edge, with all their properties."""
    lines, names = [], {}
    for row in query(server, "MATCH (n) RETURN id(n) AS id, labels(n)[0] AS kind, n"):
        node = properties(row["n"])
        keys = ("path", "name", "artifact_id", "line_number", "function_line_number", "occurrence_index")
        names[str(row["id"])] = f"{row['kind']}{[node[key] for key in keys if key in node]}"
        lines.append(f"{row['kind']} {json.dumps(node, sort_keys=True)}")
    for row in query(server, "MATCH (a)-[r]->(b) RETURN id(a) AS src, id(b) AS dst, type(r) AS kind, r"):
        edge = json.dumps(properties(row["r"]), sort_keys=True)
        lines.append(f"{names[str(row['src'])]} {row['kind']} {names[str(row['dst'])]} {edge}")
    return sorted(lines)


def hold(server: MCPServer, path: str) -> None:
    """Pause a run after it writes this file, until it is released or told to stop."""
    add = GraphWriter.add_file_to_graph

    def add_and_wait(writer: GraphWriter, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        add(writer, data, *args, **kwargs)
        if data["path"] == path:
            held.set()
            while not released.is_set() and not server.last_run.stopping.wait(0.02):
                pass

    GraphWriter.add_file_to_graph = add_and_wait


async def handle(server: MCPServer, tool: str, args: dict[str, Any]) -> dict[str, Any]:
    if tool == "test_dump":
        return {"lines": dump(server)}
    if tool == "test_write":
        return {"rows": query(server, args["query"])}
    if tool == "test_hold":
        hold(server, args["path"])
        return {}
    if tool == "test_release":
        released.set()
        return {}
    if tool == "test_held":
        return {"held": held.is_set()}
    if tool == "test_index":
        await server.graph_builder.build_graph_from_path_async(Path(args["root"]))
        return {}
    return dict(await original_handle(server, tool, args))


original_handle, MCPServer.handle_tool_call = MCPServer.handle_tool_call, handle
if len(sys.argv) > 1:
    runpy.run_path(sys.argv[1], run_name="__main__")
else:
    app(["mcp", "start"])
