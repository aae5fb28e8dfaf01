"""Gives back what Kuzu and Ladybug hold on to, which would otherwise grow with every edit."""

import queue
from contextlib import suppress
from typing import Any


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
