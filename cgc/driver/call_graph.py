"""Transitive callers, callees and call chains. On Kuzu, cgc's own queries for these fail or are off by one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from codegraphcontext.tools.code_finder import CodeFinder

EDGE_LIMIT, DEPTH_LIMIT = 500, 20  # As in cgc.
CALLS = (
    "MATCH (a:Function)-[r:CALLS|HEURISTIC_CALLS]->(b:Function) WHERE {end}.name IN $names "
    "RETURN DISTINCT a.name AS an, a.path AS ap, a.line_number AS al, "
    "b.name AS bn, b.path AS bp, b.line_number AS bl, r.line_number AS line"
)


class Function(NamedTuple):
    name: str
    path: str
    line_number: int


class Call(NamedTuple):
    caller: Function
    callee: Function
    line: int


class Finder(CodeFinder):
    def walk(self, name: str, path: str | None, repo_path: str | None, depth: int, forward: bool) -> Iterator[Call]:
        """Yield the calls that lead from a function, or to it, breadth first."""
        prefix = self._normalize_repo_path_filter(repo_path) or ""
        names = {name}
        frontier: set[Function] | None = None
        seen: set[Function] = set()
        for _ in range(min(depth, DEPTH_LIMIT)):
            with self.driver.session() as session:
                rows = session.run(CALLS.format(end="a" if forward else "b"), names=sorted(names)).data()
            calls = {
                Call(Function(r["an"], r["ap"], r["al"]), Function(r["bn"], r["bp"], r["bl"]), r["line"]) for r in rows
            }
            reached = set()
            for call in sorted(calls, key=str):
                near, far = (call.caller, call.callee) if forward else (call.callee, call.caller)
                wanted = path in (None, "", near.path) if frontier is None else near in frontier
                if wanted and call.caller.path.startswith(prefix):
                    seen.add(near)
                    reached.add(far)
                    yield call
            frontier = reached - seen
            if not (names := {function.name for function in frontier}):
                return

    def edges(self, calls: Iterator[Call]) -> list[dict[str, Any]]:
        return [
            {"caller_name": a.name, "caller_path": a.path, "callee_name": b.name, "callee_path": b.path, "line": line}
            for _, (a, b, line) in zip(range(EDGE_LIMIT), calls, strict=False)
        ]

    def find_all_callers(
        self, function_name: str, path: str | None = None, repo_path: str | None = None, depth: int = 3
    ) -> list[dict[str, Any]]:
        return self.edges(self.walk(function_name, path, repo_path, depth, forward=False))

    def find_all_callees(
        self, function_name: str, path: str | None = None, repo_path: str | None = None, depth: int = 3
    ) -> list[dict[str, Any]]:
        return self.edges(self.walk(function_name, path, repo_path, depth, forward=True))

    def find_function_call_chain(
        self, start: str, end: str, max_depth: int = 5, repo_path: str | None = None, limit: int | None = None
    ) -> list[dict[str, Any]]:
        """For each call of end, return the shortest chain that leads to it."""
        routes: dict[Function, list[Call]] = {}
        chains = []
        for call in self.walk(start, None, repo_path, max_depth, forward=True):
            route = [*routes.setdefault(call.caller, []), call]
            routes.setdefault(call.callee, route)
            if call.callee.name == end:
                functions = [route[0].caller, *(step.callee for step in route)]
                chains.append(
                    {
                        "function_chain": [function._asdict() for function in functions],
                        "call_details": [{"call_line": step.line} for step in route],
                        "chain_length": len(route),
                    }
                )
        return chains[:limit]
