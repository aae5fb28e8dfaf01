"""Notices a second run on one repository. A database server has no lock, and other machines may write to it."""

import time
import uuid
from typing import Any

# commit_hash starts with this while a run writes, and after one that was cut short. Kuzu has no spare column.
UNFINISHED = "unfinished"
CHECK_INTERVAL = 0.25  # Seconds.


def finished_at(row: dict[str, Any]) -> str | None:
    """The stamp of a repository's last run, unless another has begun since."""
    return None if (row["head"] or "").startswith(UNFINISHED) else row["stamp"]


class ConcurrentWrite(RuntimeError):
    def __init__(self) -> None:
        super().__init__("another program wrote to this project's graph during the run")


class Claim:
    """A run's mark on its repository. When two runs overlap, neither finishes: each may have undone the other."""

    def __init__(self, driver: Any, root: str) -> None:
        self.driver, self.root = driver, root
        self.mark = f"{UNFINISHED} {uuid.uuid4().hex}"
        self.checked_at: float | None = None  # None before the mark is written, and after the run has finished.
        self.lost = False

    def query(self, rest: str, **parameters: Any) -> list[dict[str, Any]]:
        with self.driver.session() as session:
            text = "MATCH (r:Repository {path: $root}) " + rest
            return list(session.run(text, root=self.root, **parameters).data())

    def read(self) -> list[dict[str, Any]]:
        return self.query("RETURN r.indexed_at AS stamp, r.commit_hash AS head")

    def expect(self, stamp: str | None) -> None:
        """Raise if the graph is no longer the one that the run was planned against."""
        if stamp and [finished_at(row) for row in self.read()] != [stamp]:
            raise ConcurrentWrite

    def mark_seen(self) -> None:
        self.checked_at = time.monotonic()

    def check(self) -> None:
        """Once it has raised it always does, since cgc's writer swallows errors."""
        if self.lost:
            raise ConcurrentWrite
        if self.checked_at is not None and time.monotonic() - self.checked_at > CHECK_INTERVAL:
            if [row["head"] for row in self.read()] != [self.mark]:
                self.give_up()
            self.mark_seen()

    def finish(self, head: str | None, stamp: str) -> None:
        self.check()
        text = "WHERE r.commit_hash = $mark SET r.commit_hash = $head, r.indexed_at = $stamp RETURN r.path"
        if not self.query(text, mark=self.mark, head=head, stamp=stamp):
            self.give_up()
        self.checked_at = None

    def give_up(self) -> None:
        self.lost = True
        self.query("SET r.commit_hash = $head", head=UNFINISHED)  # Our writes may have spoilt the other run's graph.
        raise ConcurrentWrite
