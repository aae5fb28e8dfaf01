"""Workarounds for Kuzu and Ladybug: a filter that picks the wrong row, and memory that grows with every edit."""

import queue
import re
from contextlib import suppress
from importlib import import_module
from typing import Any

BACKENDS = ("kuzudb", "ladybugdb")
MEMBERSHIP = re.compile(r"\b(WHERE|AND|OR) (\w+\.\w+ IN \$\w+)")


def correct_filters() -> None:
    """When a scan yields a batch of one row, the filter for IN picks another row. That for = does not."""
    session_class = import_module("codegraphcontext.core.database_embedded_kuzu").EmbeddedSessionWrapper
    translate = session_class._translate_query
    session_class._translate_query = lambda session, text, parameters: translate(
        session, MEMBERSHIP.sub(r"\1 (\2) = true", text), parameters
    )


def reconnect(manager: Any) -> None:
    """Replace the idle connections. Each keeps every statement that it has prepared, and cgc pools them for life."""
    if not isinstance(pool := getattr(manager, "_pool", None), queue.Queue):
        return
    for _ in range(pool.qsize()):
        with suppress(queue.Empty):
            used = pool.get_nowait()
            pool.put(type(used)(used.database))
            used.close()


def checkpoint(manager: Any) -> None:
    """Write changes through to the file. Until then every version of a changed row stays in memory."""
    if hasattr(manager, "_pool"):
        # It fails while a query is under way, and the next one makes up for that.
        with suppress(RuntimeError), manager.get_driver().session() as session:
            session.run("CHECKPOINT")
