"""`cgc mcp start`, with two more tools that refresh a repository's graph in place."""

import atexit
import os
import signal
import sys
from importlib.metadata import version

from codegraphcontext.cli import main as cli

interrupted = False


def interrupt(*_: object) -> None:
    global interrupted
    interrupted = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second interrupt must not stop the database from closing.
    raise KeyboardInterrupt


try:
    if version("codegraphcontext").startswith("0.6."):
        import extension

        extension.install(cli)
except (ImportError, AttributeError, KeyError):
    pass  # This cgc's internals differ. The caller sees that our tools are not listed, and uses cgc's commands.

signal.signal(signal.SIGINT, interrupt)
sys.argv = ["cgc", "mcp", "start"]
try:
    cli.app(prog_name="cgc")
except SystemExit as exit_request:
    if not interrupted:
        raise
    # A normal exit would wait for cgc's thread that reads stdin.
    atexit._run_exitfuncs()
    os._exit(1 if isinstance(exit_request.code, str) else exit_request.code or 0)
