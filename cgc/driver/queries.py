"""Queries that can be cancelled, and that let others go first when they are slow.

Each backend needs its own means. A statement that belongs to no query, such as a run's, is never cut short.
"""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from typing import Any

import embedded

TIME_SLICE = 1.0  # Seconds for which a query's statement may keep others waiting.
IDLE_TIME = 0.2  # A statement that has used up its slice runs again once the database has been idle for this long.
POLL = 0.02


class Cancelled(BaseException):
    """Not an Exception, which cgc's tools would swallow and go on."""


class Query:
    """One call of a tool that only reads."""

    def __init__(self) -> None:
        self.id = uuid.uuid4().hex
        self.cancelled = threading.Event()

    def raise_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled


current: ContextVar[Query | None] = ContextVar("query", default=None)


class Traffic:
    """Counts the statements that are waiting or running, apart from those that were interrupted and will run again."""

    def __init__(self) -> None:
        self.lock, self.count, self.last = threading.Lock(), 0, 0.0

    @contextmanager
    def counting(self) -> Iterator[None]:
        with self.lock:
            self.count += 1
        try:
            yield
        finally:
            with self.lock:
                self.count, self.last = self.count - 1, time.monotonic()

    def wait_until_idle(self, query: Query) -> None:
        while self.count or time.monotonic() - self.last < IDLE_TIME:
            query.raise_if_cancelled()
            time.sleep(POLL)
        query.raise_if_cancelled()


traffic = Traffic()


@contextmanager
def stop_when(when: Callable[[], bool], stop: Callable[[], None]) -> Iterator[threading.Event]:
    """Call stop while the condition holds, and set the event. A stop that comes before its statement is lost."""
    ended, stopped = threading.Event(), threading.Event()

    def watch() -> None:
        while not ended.wait(POLL):
            if when():
                stopped.set()
                stop()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield stopped
    finally:
        ended.set()
        watcher.join()  # A late stop would hit the connection's next statement.


def share_kuzu() -> None:
    """cgc runs one statement at a time. A slow one is interrupted when another waits, and starts again later."""
    session_class = embedded.session_class()
    run = session_class.run

    def attempt(session: Any, query: Query, own: int, text: str, parameters: dict[str, Any]) -> Any:
        """Return None if the statement was interrupted. own is 1 if the traffic counts this statement, else 0."""
        while not session._write_lock.acquire(timeout=POLL):
            query.raise_if_cancelled()
        try:
            slice_ends = time.monotonic() + TIME_SLICE * own

            def should_stop() -> bool:
                return query.cancelled.is_set() or (traffic.count > own and time.monotonic() > slice_ends)

            with stop_when(should_stop, session.conn.interrupt) as stopped:
                try:
                    return run(session, text, **parameters)
                except Exception:
                    if not stopped.is_set():
                        raise
                    return None
        finally:
            session._write_lock.release()

    def run_in_turn(session: Any, text: str, /, **parameters: Any) -> Any:
        with traffic.counting():
            if not (query := current.get()):
                return run(session, text, **parameters)
            query.raise_if_cancelled()
            result = attempt(session, query, 1, text, parameters)
        while result is None:
            traffic.wait_until_idle(query)
            result = attempt(session, query, 0, text, parameters)
        return result

    session_class.run = run_in_turn


def share_falkordb() -> None:
    """FalkorDB cannot be told to stop a read, which blocks writes. So a read gets a timeout, doubled at each try."""
    graph_class = import_module("falkordb").Graph
    run = graph_class._query

    def run_in_turns(graph: Any, text: str, params: Any = None, timeout: Any = None, read_only: bool = False) -> Any:
        if not (query := current.get()):
            with traffic.counting():
                return run(graph, text, params, timeout, read_only)
        turn = TIME_SLICE
        while True:
            query.raise_if_cancelled()
            try:
                return run(graph, text, params, int(turn * 1000), read_only)
            except Exception as error:
                if "TIMEOUT_MAX" in str(error):  # The server has a lower limit of its own.
                    return run(graph, text, params, timeout, read_only)
                if "Query timed out" not in str(error):
                    raise
            turn *= 2
            traffic.wait_until_idle(query)

    graph_class._query = run_in_turns


def share_neo4j(driver: Any) -> None:
    """Neo4j runs statements side by side. A query's are tagged, so that they can be found and terminated."""
    neo4j = import_module("neo4j")
    run = neo4j.Session.run

    def terminate(query: Query) -> None:
        with suppress(Exception), driver.session() as session:  # Without the right to, the statement runs to its end.
            find = "SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.agent_hud = $id RETURN transactionId"
            if found := session.run(find, id=query.id).value():
                session.run("TERMINATE TRANSACTIONS $found", found=found).consume()

    def run_tagged(session: Any, text: Any, /, *args: Any, **parameters: Any) -> Any:
        if not (query := current.get()) or not isinstance(text, str):
            return run(session, text, *args, **parameters)
        query.raise_if_cancelled()
        with stop_when(query.cancelled.is_set, lambda: terminate(query)):
            result = run(session, neo4j.Query(text, metadata={"agent_hud": query.id}), *args, **parameters)
            result._buffer_all()  # The work is done as the rows are fetched.
            return result

    neo4j.Session.run = run_tagged


def install(db_manager: Any) -> None:
    backend = db_manager.get_backend_type()
    if backend in embedded.BACKENDS:
        share_kuzu()
    elif backend.startswith("falkordb"):
        share_falkordb()
    elif backend == "neo4j":
        share_neo4j(db_manager.get_driver())
