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
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second one must not cut short the closing of the database.
    raise KeyboardInterrupt


try:
    if version("codegraphcontext").startswith("0.6."):
        import extension

        extension.install(cli)
except (ImportError, AttributeError, KeyError):
    pass  # Not the cgc that we know. The caller sees that the tools are not listed.

signal.signal(signal.SIGINT, interrupt)
sys.argv = ["cgc", "mcp", "start"]
try:
    cli.app(prog_name="cgc")
except SystemExit as end:
    if not interrupted:
        raise
    # An ordinary exit would wait for the thread in which cgc reads stdin.
    atexit._run_exitfuncs()
    os._exit(end.code or 0)
