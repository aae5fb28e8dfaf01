"""cgc's MCP server, extended with the refresh and progress tools."""

import asyncio
import json
import os
import signal
from pathlib import Path
from typing import Any

import dispatch
import embedded
import facts
import memory
import patching
import plan
import queries
import selftest
from cache import Cache
from codegraphcontext import server
from codegraphcontext.cli.config_manager import ensure_first_run_bootstrap, get_config_value
from refresh import Preparse, Request, Run
from snapshots import Snapshots

REFRESH, PROGRESS = "agent_hud_refresh", "agent_hud_progress"
ENCODED = "agent_hud_verbatim"  # Marks a result that is JSON already, so that cgc does not encode it again.

# With any of these on, cgc writes to the graph in ways that a Plan does not record.
UNSUPPORTED_SETTINGS = ("SCIP_INDEXER", "ENABLE_VECTOR_RESOLVE", "ENABLE_INHERIT_RESOLVE")

REFRESH_ARGUMENTS = {
    "root": {"type": "string"},
    "changed": {"type": ["array", "null"], "items": {"type": "string"}},
    "rebuild": {"type": "boolean"},
    "prime": {"type": "boolean"},
    "ignore_file": {"type": "string"},
}
TOOLS: dict[str, tuple[str, dict[str, Any]]] = {
    REFRESH: ("Start to bring a repository's graph up to date.", {"properties": REFRESH_ARGUMENTS}),
    PROGRESS: ("Report on the latest refresh.", {"properties": {}}),
}


def is_on(setting: str) -> bool:
    return (get_config_value(setting) or "").lower() == "true"


def with_trailing_slash(path: str | None) -> str | None:
    return os.path.join(path, "") if isinstance(path, str) and os.path.isdir(path) else path


class Server(server.MCPServer):
    last_run: Run | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        ensure_first_run_bootstrap()  # Writes the global ignore rules, as `cgc index` does.
        super().__init__(*args, **kwargs)
        # Signals wake an event loop only if it has a handler for one. Without this it can miss an interrupt.
        self.loop.add_signal_handler(signal.SIGWINCH, lambda: None)
        self.preparses: dict[Path, Preparse] = {}
        # cgc filters results by path prefix, so /a/shop would also match /a/shop2.
        normalize = self.code_finder._normalize_repo_path_filter
        self.code_finder._normalize_repo_path_filter = lambda path: with_trailing_slash(normalize(path))
        self.tools[facts.TOOL] = facts.LISTING
        if self.db_manager.get_backend_type() in embedded.BACKENDS:
            embedded.correct_filters()
            memory.unmap_large_blocks()
        cache = Cache(os.environ.get("AGENT_HUD_GRAPH_CACHE"))
        # A parse holds the source as it is, which a user who has cgc redact secrets does not want on disk.
        self.snapshots = Snapshots(Cache(None) if is_on("REDACT_SECRETS") else cache)
        supported = not any(map(is_on, UNSUPPORTED_SETTINGS))
        if supported and (patching.TESTED_VERSION or selftest.passes(self.graph_builder, cache)):
            for name, (text, schema) in TOOLS.items():
                self.tools[name] = {"name": name, "description": text, "inputSchema": {"type": "object", **schema}}

    async def _run_loop(self, _: object) -> None:
        queries.install(self.db_manager)
        await dispatch.Dispatcher(self).serve()

    async def handle_tool_call(self, tool_name: str, args: dict[str, Any]) -> dict[str, Any]:
        if tool_name == facts.TOOL:
            return {ENCODED: json.dumps(await asyncio.to_thread(facts.read, self.db_manager.get_driver(), args))}
        if tool_name not in TOOLS or tool_name not in self.tools:
            result: dict[str, Any] = await super().handle_tool_call(tool_name, args)
            return result
        if tool_name == REFRESH:
            return self.start_refresh(args)
        if not self.last_run:
            return {ENCODED: json.dumps({"running": False, "done": 0, "total": 0, "failure": ""})}
        await asyncio.to_thread(self.last_run.ended.wait, 0.1)
        return {ENCODED: json.dumps({**self.last_run.report(), "memory": memory.resident()})}

    def start_refresh(self, args: dict[str, Any]) -> dict[str, Any]:
        root, changed = args.get("root"), args.get("changed")
        if not isinstance(root, str) or not os.path.isabs(root):
            return {"error": "root must be an absolute path."}
        if changed is not None and not (isinstance(changed, list) and all(isinstance(p, str) for p in changed)):
            return {"error": "changed must be a list of paths, or null."}
        rebuild, ignore_file = bool(args.get("rebuild")), args.get("ignore_file")
        path = Path(root).resolve()
        if args.get("prime"):
            if path not in self.preparses:
                request = Request(path, [], False, ignore_file)
                self.preparses[path] = Preparse(self.graph_builder, self.snapshots, request)
        elif self.last_run and not self.last_run.ended.is_set():
            return {"error": "A refresh is already running."}
        else:
            self.last_run = Run(self.graph_builder, self.snapshots, Request(path, changed, rebuild, ignore_file))
        return {ENCODED: "{}"}

    def shutdown(self) -> None:
        for run in filter(None, [self.last_run, *self.preparses.values()]):
            run.stop()
        super().shutdown()
        self.snapshots.save_all()


def install(cli: Any) -> None:
    """Make `mcp start` use our server. If cgc lacks an internal that we need, raise before patching anything."""
    plan.check_internals()
    _ = server.MCPServer._run_loop, server._strip_workspace_prefix
    _ = server.CodeFinder._normalize_repo_path_filter
    encode, limit = server.encode_response, server._apply_response_token_limit
    server.encode_response = lambda result: result[ENCODED] if ENCODED in result else encode(result)
    server._apply_response_token_limit = lambda tool, text: text if tool in (*TOOLS, facts.TOOL) else limit(tool, text)
    cli.MCPServer = Server
    patching.speed_up()
