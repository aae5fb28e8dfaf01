"""cgc's MCP server, extended with the two tools."""

import asyncio
import json
import os
import signal
from pathlib import Path
from types import ModuleType
from typing import Any

import plan
import walks
from codegraphcontext import server
from codegraphcontext.cli.config_manager import ensure_first_run_bootstrap, get_config_value
from refresh import Priming, Run

REFRESH, PROGRESS = "agent_hud_refresh", "agent_hud_progress"
VERBATIM = "agent_hud_verbatim"  # The key of an answer that is already encoded.

# These make the graph depend on more than the pipeline's calls to its writer.
UNSUPPORTED_SETTINGS = ("SCIP_INDEXER", "ENABLE_VECTOR_RESOLVE", "ENABLE_INHERIT_RESOLVE")

REFRESH_ARGUMENTS = {
    "root": {"type": "string"},
    "changed": {"type": ["array", "null"], "items": {"type": "string"}},
    "rebuild": {"type": "boolean"},
    "prime": {"type": "boolean"},
    "ignore_file": {"type": "string"},
}
TOOLS = {
    REFRESH: ("Start to bring a repository's graph up to date.", {"properties": REFRESH_ARGUMENTS}),
    PROGRESS: ("Report on the latest refresh.", {"properties": {}}),
}


def as_prefix(path: Any) -> Any:
    return os.path.join(path, "") if isinstance(path, str) and os.path.isdir(path) else path


class Server(server.MCPServer):
    latest: Run | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        ensure_first_run_bootstrap()  # As `cgc index` does, this writes the rules that hold for every project.
        super().__init__(*args, **kwargs)
        # Only a loop that handles some signal is woken by one. Otherwise it may sleep through an interrupt.
        self.loop.add_signal_handler(signal.SIGWINCH, lambda: None)
        self.primings: dict[Path, Priming] = {}
        if self.db_manager.get_backend_type() in ("kuzudb", "ladybugdb"):
            self.code_finder = walks.Finder(self.db_manager)
        # cgc filters its answers by prefix, and so would take /a/shop2 for part of /a/shop.
        normalize = self.code_finder._normalize_repo_path_filter
        self.code_finder._normalize_repo_path_filter = lambda path: as_prefix(normalize(path))
        if not any((get_config_value(key) or "").lower() == "true" for key in UNSUPPORTED_SETTINGS):
            for name, (text, schema) in TOOLS.items():
                self.tools[name] = {"name": name, "description": text, "inputSchema": {"type": "object", **schema}}

    async def handle_tool_call(self, tool_name: str, args: dict[str, Any]) -> dict[str, Any]:
        if tool_name not in TOOLS or tool_name not in self.tools:
            return await super().handle_tool_call(tool_name, args)
        if tool_name == REFRESH:
            return self.start_refresh(args)
        if not self.latest:
            return {VERBATIM: json.dumps({"running": False, "done": 0, "total": 0, "failure": ""})}
        await asyncio.to_thread(self.latest.ended.wait, 0.1)
        return {VERBATIM: json.dumps(self.latest.report())}

    def start_refresh(self, args: dict[str, Any]) -> dict[str, Any]:
        root, changed = args.get("root"), args.get("changed")
        if not isinstance(root, str) or not os.path.isabs(root):
            return {"error": "root must be an absolute path."}
        if changed is not None and not (isinstance(changed, list) and all(isinstance(p, str) for p in changed)):
            return {"error": "changed must be a list of paths, or null."}
        rebuild, ignore_file = bool(args.get("rebuild")), args.get("ignore_file")
        path = Path(root).resolve()
        if args.get("prime"):
            if path not in self.primings:
                self.primings[path] = Priming(self.graph_builder, path, [], False, ignore_file)
        elif self.latest and not self.latest.ended.is_set():
            return {"error": "A refresh is already running."}
        else:
            self.latest = Run(self.graph_builder, path, changed, rebuild, ignore_file)
        return {VERBATIM: "{}"}

    def shutdown(self) -> None:
        for run in filter(None, [self.latest, *self.primings.values()]):
            run.stop()
        super().shutdown()


def install(cli: ModuleType) -> None:
    """Make `mcp start` use our server. Raises, having changed nothing of it, if cgc lacks what we need."""
    plan.check_internals()
    _ = server.CodeFinder._normalize_repo_path_filter
    encode, limit = server.encode_response, server._apply_response_token_limit
    server.encode_response = lambda result: result[VERBATIM] if VERBATIM in result else encode(result)
    server._apply_response_token_limit = lambda tool, text: text if tool in TOOLS else limit(tool, text)
    cli.MCPServer = Server
    plan.speed_up()
