"""An untested version of cgc must index a tiny project correctly before the driver writes a user's graph with it."""

import tempfile
from pathlib import Path
from typing import Any

from cache import Cache
from graph import Graph
from refresh import Request, Run
from snapshots import Snapshots

PRICES = "class Price:\n    pass\n\ndef total(items):\n    return 0\n"
CART = (
    "from prices import Price, total\n\nclass Cart(Price):\n    pass\n\ndef checkout(cart):\n    return total(cart)\n"
)
EDGES = {
    ("prices.py", "CONTAINS", "total"),
    ("total", "HAS_PARAMETER", "items"),
    ("Cart", "INHERITS", "Price"),
    ("checkout", "CALLS", "total"),
}


def passes(builder: Any, cache: Cache) -> bool:
    """A pass is remembered until cgc changes. A failure is not, since a missing grammar may be the cause."""
    key = "self-test on " + builder.db_manager.get_backend_type()
    if cache.load(key):
        return True
    try:
        with tempfile.TemporaryDirectory(prefix="agent-hud-") as scratch:
            passed = indexes_correctly(builder, Path(scratch).resolve())
    except Exception:
        return False
    if passed:
        cache.save(key, True)
    return passed


def indexes_correctly(builder: Any, root: Path) -> bool:
    """Index the project, move a function and sync. The project is in the database only meanwhile."""
    graph, snapshots = Graph(builder, root, lambda: None), Snapshots(Cache(None))
    (root / "cart.py").write_text(CART)
    try:
        for prices, changed in ((PRICES, None), ("\n" + PRICES, ["prices.py"])):
            (root / "prices.py").write_text(prices)
            run = Run(builder, snapshots, Request(root, changed))
            run.ended.wait()
            if run.failure or not all(count(graph, *edge) == 1 for edge in EDGES):
                return False
        return True
    finally:
        graph.drop()


def count(graph: Graph, start: str, kind: str, end: str) -> int:
    text = f"MATCH (a)-[:`{kind}`]->(b) WHERE a.path STARTS WITH $prefix AND a.name = $a AND b.name = $b RETURN b.path"
    return len(graph.query(text, a=start, b=end))
