"""Usage: python.py ROOT COUNT. Prints a Python project's corpus.Truth, as ast and jedi see it.

jedi is slow, so this goes through the definitions in a seeded order, and stops once COUNT of them have a call.
"""

import ast
import json
import random
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import jedi
import parso.cache

ROOT = Path(sys.argv[1]).resolve()
# The project comes first, since this Python may have another copy of it installed.
PROJECT = jedi.Project(ROOT, sys_path=[str(ROOT / "src"), *sys.path[1:]])
Reference = ast.Name | ast.Attribute
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

# These would guess a parameter's type from some of the calls of its function.
jedi.settings.dynamic_params = jedi.settings.dynamic_params_for_other_modules = False
jedi.settings.cache_directory = "cache"
# Past 600 modules the parser drops trees that jedi still needs.
parso.cache._CACHED_SIZE_TRIGGER = sys.maxsize

definitions: dict[str, dict[str, Any]] = {}
bases: dict[str, list[ast.expr]] = {}
sites: dict[str, list[tuple[str, Reference]]] = defaultdict(list)  # by the name that is called
aliases: dict[str, set[str]] = defaultdict(set)
# jedi takes super(C, self) for super(), which is wrong where C is not the enclosing class.
skipping_supers: set[ast.expr] = set()


def name_of(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def collect(path: str, node: ast.AST, owner: str) -> None:
    callees = [node.func] if isinstance(node, ast.Call) else []
    if isinstance(node, ast.alias) and node.asname:
        aliases[node.name].add(node.asname)
    if isinstance(node, Definition):
        callees = node.decorator_list
        is_class = isinstance(node, ast.ClassDef)
        key = f"{path}:{'' if is_class else owner}{node.name}"
        # To call what a property returns is not to call the property.
        if not any(name_of(d).endswith(("property", "setter", "deleter")) for d in node.decorator_list):
            definitions.setdefault(key, {"id": key, "lines": []})["lines"].append(node.lineno)
        if isinstance(node, ast.ClassDef):
            bases[key] = node.bases
            for call in ast.walk(node):
                if isinstance(call, ast.Call) and name_of(call.func) == "super" and call.args:
                    (skipping_supers.discard if name_of(call.args[0]) == node.name else skipping_supers.add)(call)
        owner = node.name + "." if is_class else ""
    for callee in callees:
        if isinstance(callee, Reference):
            sites[name_of(callee)].append((path, callee))
    for child in ast.iter_child_nodes(node):
        collect(path, child, owner)


@cache
def script(path: str) -> tuple[Any, list[bytes]]:
    return jedi.Script(path=ROOT / path, project=PROJECT), (ROOT / path).read_bytes().splitlines()


@cache
def targets(path: str, node: Reference) -> list[str]:
    if isinstance(node, ast.Attribute) and node.value in skipping_supers:
        return []
    checker, lines = script(path)
    line = node.end_lineno or node.lineno
    column = len(lines[line - 1][: node.end_col_offset].decode())  # ast counts bytes
    found = set()
    for name in checker.goto(line, column - 1, follow_imports=True):
        if name.type == "param":
            return ["parameter"]
        if name.type not in ("function", "class"):
            return []
        parent = name.parent()
        owner = parent.name + "." if name.type == "function" and parent and parent.type == "class" else ""
        found.add(f"{str(name.module_path).removeprefix(f'{ROOT}/')}:{owner}{name.name}")
    return sorted(found)


def ancestors(key: str, seen: set[str]) -> set[str]:
    for base in bases.get(key, []):
        named = base.value if isinstance(base, ast.Subscript) else base
        if isinstance(named, Reference):
            for parent in set(targets(key.partition(":")[0], named)) - seen:
                seen.add(parent)
                ancestors(parent, seen)
    return seen


def main() -> None:
    for file in sorted(ROOT.rglob("*.py")):
        collect(str(file.relative_to(ROOT)), ast.parse(file.read_bytes()), "")
    order = sorted(definitions)
    random.Random(1).shuffle(order)
    sample: list[dict[str, Any]] = []
    checked: set[tuple[str, Reference]] = set()
    for key in order:
        owner, _, name = key.partition(":")[2].rpartition(".")
        calls = [site for called in (name, *aliases[name]) for site in sites[called]]
        if not any(targets(*site) == [key] for site in calls):
            continue
        if owner:
            cls = key.removesuffix("." + name)
            definitions[key]["through"] = [f"{base}.{name}" for base in sorted(ancestors(cls, set()))]
            if name in ("__init__", "__new__"):
                definitions[key]["through"].append(cls)
                calls += sites[owner]
        checked.update(calls)
        sample.append(definitions[key])
        if len(sample) == int(sys.argv[2]):
            break
    rows = [
        {"path": path, "line": n.end_lineno, "start": n.lineno, "name": name_of(n), "targets": targets(path, n)}
        for path, n in sorted(checked, key=lambda site: (site[0], site[1].lineno, site[1].col_offset))
    ]
    json.dump({"definitions": sample, "calls": rows}, sys.stdout)


main()
