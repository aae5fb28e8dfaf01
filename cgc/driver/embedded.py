"""Workarounds for Kuzu and Ladybug: a filter that picks the wrong row, and memory that grows with every edit."""

import os
import queue
import re
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from patching import TESTED_VERSION

BACKENDS = ("kuzudb", "ladybugdb")
CONNECTIONS = 10  # In cgc's pool.
LOG_LIMIT = 64 << 20  # Bytes. An edit of a large project logs about 1 MiB.
QUERY_WAIT_SECONDS = 0.2  # Enough for a query that the checkpoint held up. A slow one puts off the reopening.
MEMBERSHIP = re.compile(r"\b(WHERE|AND|OR) (\w+\.\w+ IN \$\w+)")


def session_class() -> Any:
    """cgc's session for both backends. The module is imported late, since other backends do not need it."""
    return import_module("codegraphcontext.core.database_embedded_kuzu").EmbeddedSessionWrapper


def correct_filters() -> None:
    """When a scan yields a batch of one row, the filter for IN picks another row. That for = does not."""
    translate = session_class()._translate_query
    session_class()._translate_query = lambda session, text, parameters: translate(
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


def put_off_checkpoints(manager: Any) -> None:
    """Kuzu's own come every 16 MiB of log. Each takes a second, and keeps the old pages in memory."""
    if manager.get_backend_type() == "kuzudb":
        with manager.get_driver().session() as session:
            session.run(f"CALL checkpoint_threshold={LOG_LIMIT}")


def checkpoint(manager: Any) -> None:
    """Write changes through to the file. Until then every version of a changed row stays in memory."""
    if hasattr(manager, "_pool"):
        # It fails while a query is under way, and the next one makes up for that.
        with suppress(RuntimeError), manager.get_driver().session() as session:
            session.run("CHECKPOINT")


def reopen(manager: Any) -> None:
    """Empty Kuzu's buffer pool, which keeps every page until it is full. A small pool would fail large queries."""
    if not TESTED_VERSION or manager.get_backend_type() != "kuzudb" or not os.path.exists(manager.db_path):
        return
    idle: list[Any] = []
    with suppress(queue.Empty):
        while len(idle) < CONNECTIONS:
            idle.append(manager._pool.get(timeout=QUERY_WAIT_SECONDS))
    if len(idle) == CONNECTIONS:  # No query is under way, and a new one waits for its connection.
        kuzu = import_module("kuzu")
        for connection in idle:
            connection.close()
        manager._db.close()
        try:
            manager._db = kuzu.Database(manager.db_path, buffer_pool_size=manager._db.buffer_pool_size)
        except RuntimeError as error:
            # Another process has taken the lock. All is written, and the keeper replaces a server that has exited.
            print(error, file=sys.stderr, flush=True)
            os._exit(1)
        idle = [kuzu.Connection(manager._db) for _ in idle]
    for connection in idle:
        manager._pool.put(connection)
