"""The server's request loop. cgc's own takes one request at a time; this one runs queries beside the rest."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import queries
from codegraphcontext import server as cgc

QUERY = "agent_hud/query"  # tools/call for a tool that only reads, and so can be cancelled.
CAPABILITIES: dict[str, Any] = {"tools": {}, "experimental": {QUERY: {}}}
MAX_QUERIES = 8  # cgc has ten connections to Kuzu, and a run needs its own.

Message = dict[str, Any]


def failure(code: int, message: str, **more: Any) -> Message:
    return {"error": {"code": code, "message": message, **more}}


class Dispatcher:
    def __init__(self, server: Any) -> None:
        self.server = server
        self.queries: dict[Any, queries.Query] = {}  # By the request's id.
        self.query_slots = asyncio.Semaphore(MAX_QUERIES)

    async def serve(self) -> None:
        """Answer requests until the input ends, and then until the database is no longer in use."""
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * MAX_QUERIES))
        tasks: set[asyncio.Task[None]] = set()
        try:
            while line := await asyncio.to_thread(sys.stdin.readline):
                request = json.loads(line)
                if request["method"] == "notifications/cancelled":
                    if query := self.queries.get(request["params"]["requestId"]):
                        query.cancelled.set()
                elif "id" in request:
                    if request["method"] == QUERY:
                        self.queries[request["id"]] = queries.Query()
                    tasks.add(task := asyncio.create_task(self.reply(request)))
                    task.add_done_callback(tasks.discard)
        finally:
            for query in self.queries.values():
                query.cancelled.set()
        await asyncio.gather(*tasks)

    async def reply(self, request: Message) -> None:
        """A cancelled query gets a reply too, which tells the keeper that it has stopped."""
        try:
            outcome = await self.answer(request)
        except queries.Cancelled:
            outcome = failure(-32800, "Cancelled")
        except Exception as error:
            outcome = failure(-32603, f"Internal error: {error}")
        self.queries.pop(request["id"], None)
        # One write, so that no other thread's output lands inside the line.
        sys.stdout.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}, default=str) + "\n")
        sys.stdout.flush()

    async def answer(self, request: Message) -> Message:
        method = request["method"]
        if method == "initialize":
            return {"result": {"protocolVersion": "2025-03-26", "capabilities": CAPABILITIES}}
        if method == "tools/list":
            return {"result": {"tools": list(self.server.tools.values())}}
        if method == "tools/call":
            return await self.call(request["params"])
        if method == QUERY:
            queries.current.set(self.queries[request["id"]])
            async with self.query_slots:
                return await self.call(request["params"])
        return failure(-32601, f"Method not found: {method}")

    async def call(self, params: Message) -> Message:
        tool = params["name"]
        result = cgc._strip_workspace_prefix(await self.server.handle_tool_call(tool, params.get("arguments") or {}))
        if "error" in result:
            return failure(-32000, "Tool execution error", data=result)
        text = cgc._apply_response_token_limit(tool, cgc.encode_response(result))
        return {"result": {"content": [{"type": "text", "text": text}]}}
