"""Edges that resolution makes, as the rows that cgc hands to its writer. A row's owner is the file where it starts."""

from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]
Owned = list[tuple[int, Row]]  # Each row with the position of the writer's argument that it came in.
Rows = dict[str, dict[str, Owned]]  # By writer method, in the pipeline's order, then by owner.

CALLS, INHERITANCE = "write_function_call_groups", "write_inheritance_links"
TABLES, SPRING_DATA = "write_orm_mappings", "write_spring_data_repo_links"
NO_OWNER = ""

# For each writer method, the key of a row's owner and the edges that it makes.
KINDS: dict[str, tuple[str, tuple[str, ...]]] = {
    CALLS: ("caller_file_path", ("CALLS", "HEURISTIC_CALLS")),
    INHERITANCE: ("path", ("INHERITS", "IMPLEMENTS")),
    "write_implements_links": ("path", ("IMPLEMENTS",)),
    "write_embeds_links": ("path", ("EMBEDS",)),
    "write_companion_of_links": ("companion_path", ("COMPANION_OF",)),
    "write_partial_of_links": ("path", ("PARTIAL_OF",)),
    "write_part_of_links": ("child_path", ("PART_OF",)),
    "write_metaclass_links": ("path", ("METACLASS",)),
    "write_decorated_by_links": ("decorated_path", ("DECORATED_BY",)),
    "write_binds_links": ("source_path", ("BINDS",)),
    "write_previews_links": ("preview_path", ("PREVIEWS",)),
    "write_spring_inject_links": ("injector_path", ("INJECTS",)),
    "write_spring_endpoint_properties": ("path", ()),
    TABLES: ("class_path", ("MAPS_TO",)),
    "write_query_links": ("method_path", ("READS", "WRITES")),
    SPRING_DATA: ("method_path", ("READS", "WRITES")),
    "write_mybatis_links": (NO_OWNER, ("READS", "WRITES")),
}
TYPE_LISTS = ("classes", "structs", "records", "interfaces", "mixins", "extensions")


def record(rows: Rows, method: str, args: tuple[Any, ...]) -> None:
    owned, key = rows.setdefault(method, {}), KINDS[method][0]
    if method == INHERITANCE:
        args = (args[0], [csharp_row(data) for data in args[1]])
    for position, batch in enumerate(args):
        for row in batch:
            # The three ORM methods are all given one list, and each passes over the others' rows.
            if key == NO_OWNER or row.get(key):
                owned.setdefault(row.get(key, NO_OWNER), []).append((position, row))


def csharp_row(data: Row) -> Row:
    """The writer is given whole C# files, of which it reads this much."""
    types = {kind: [{"name": t["name"], "bases": t.get("bases")} for t in data.get(kind, [])] for kind in TYPE_LISTS}
    bases = [base.split("<")[0].strip() for group in types.values() for t in group for base in t["bases"] or ()]
    return {"path": data["path"], "lang": data["lang"], "base_names": bases, **types}


def type_names(files: Iterable[Row]) -> set[str]:
    return {item["name"] for data in files for kind in TYPE_LISTS for item in data.get(kind, [])}


def ends_in(row: Row, paths: set[str]) -> bool:
    if "called_file_path" in row:
        return row["called_file_path"] in paths
    return any(value in paths for key, value in row.items() if key.endswith("path"))


def names_one_of(row: Row, names: set[str]) -> bool:
    """C#, Spring and MyBatis rows find a type by name alone, in whichever file."""
    named = (row.get("injected_class"), row.get("entity_class"), row.get("class_name"), *row.get("base_names", ()))
    return not names.isdisjoint(named)


def outdated(old: Rows, new: Rows, replaced: set[str]) -> set[str]:
    """Owners whose edges differ, other than the edges that go anyway with the nodes of replaced files."""

    def lasting(owned: Owned) -> list[str]:
        return sorted(repr(item) for item in owned if not ends_in(item[1], replaced))

    # A Spring Data row names an entity, but its edge ends in the entity's table.
    owners = set(new.get(SPRING_DATA, ())) if old.get(TABLES) != new.get(TABLES) else set()
    for method in KINDS:
        before, after = old.get(method, {}), new.get(method, {})
        for owner in (before.keys() | after.keys()) - replaced:
            was, now = before.get(owner, []), after.get(owner, [])
            if was != now and lasting(was) != lasting(now):
                owners.add(owner)
    return owners


def write(writer: Any, method: str, rows: Owned) -> None:
    batches: list[list[Row]] = [[] for _ in range(max(position for position, _ in rows) + 1)]
    for position, row in rows:
        batches[position].append(row)
    if method == INHERITANCE:
        writer.write_inheritance_links(batches[0], batches[1] if len(batches) > 1 else [], {})
        return
    try:
        getattr(writer, method)(*batches)
    except RuntimeError as error:
        # cgc's Kuzu schema lacks a column for these edges, so no index has them.
        if method != SPRING_DATA or "Binder exception" not in str(error):
            raise
