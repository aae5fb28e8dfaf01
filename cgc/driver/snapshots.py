"""What each repository's last run leaves for the next: in memory, and on disk while no server runs."""

from dataclasses import dataclass, field
from pathlib import Path

from cache import Cache
from listing import Listing
from plan import Plan

MAX_IN_MEMORY = 3


@dataclass
class Snapshot:
    # The graph with this indexed_at holds what the plan says. For any other graph, only the parses are of use.
    indexed_at: str | None = None
    plan: Plan = field(default_factory=lambda: Plan({}))
    listing: Listing = field(default_factory=Listing)


class Snapshots:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.held: dict[Path, Snapshot] = {}  # Oldest first.
        self.unsaved: set[Path] = set()

    def has_room_for(self, root: Path) -> bool:
        return root not in self.held and len(self.held) < MAX_IN_MEMORY

    def get(self, root: Path) -> Snapshot:
        snapshot = self.held.pop(root) if root in self.held else self.cache.load(str(root))
        self.held[root] = snapshot or Snapshot()
        while len(self.held) > MAX_IN_MEMORY:
            oldest = next(iter(self.held))
            self.save(oldest)
            del self.held[oldest]
        return self.held[root]

    def put(self, root: Path, snapshot: Snapshot) -> None:
        self.held[root] = snapshot
        self.unsaved.add(root)

    def save(self, root: Path) -> None:
        if root in self.unsaved:
            self.unsaved.remove(root)
            self.cache.save(str(root), self.held[root])

    def save_all(self) -> None:
        for root in list(self.unsaved):
            self.save(root)
