"""Edges between symbols, as the rows that cgc passes to its writer. A row's owner is the file where its edge starts."""

from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]
OwnedRows = list[tuple[int, Row]]  # Each row with the index of the writer's argument that held it.
Rows = dict[str, dict[str, OwnedRows]]  # By writer method, in the pipeline's order, then by owner.

CALLS, INHERITANCE = "write_function_call_groups", "write_inheritance_links"
TABLES, SPRING_DATA = "write_orm_mappings", "write_spring_data_repo_links"
DECORATORS = "write_decorated_by_links"
NO_OWNER = ""

# For each writer method, the row key that names the owner, and the edge types that it writes.
WRITERS: dict[str, tuple[str, tuple[str, ...]]] = {
    CALLS: ("caller_file_path", ("CALLS", "HEURISTIC_CALLS")),
    INHERITANCE: ("path", ("INHERITS", "IMPLEMENTS")),
    "write_implements_links": ("path", ("IMPLEMENTS",)),
    "write_embeds_links": ("path", ("EMBEDS",)),
    "write_companion_of_links": ("companion_path", ("COMPANION_OF",)),
    "write_partial_of_links": ("path", ("PARTIAL_OF",)),
    "write_part_of_links": ("child_path", ("PART_OF",)),
    "write_metaclass_links": ("path", ("METACLASS",)),
    DECORATORS: ("decorated_path", ("DECORATED_BY",)),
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
    owned, key = rows.setdefault(method, {}), WRITERS[method][0]
    if method == INHERITANCE:
        args = (args[0], [csharp_row(data) for data in args[1]])
    for position, batch in enumerate(args):
        for row in batch:
            # The three ORM methods get the same list, and each skips the others' rows.
            if key == NO_OWNER or row.get(key):
                owned.setdefault(row.get(key, NO_OWNER), []).append((position, row))


def csharp_row(data: Row) -> Row:
    """Reduce a parsed C# file to the fields that the inheritance writer reads."""
    types = {kind: [{"name": t["name"], "bases": t.get("bases")} for t in data.get(kind, [])] for kind in TYPE_LISTS}
    bases = [base.split("<")[0].strip() for group in types.values() for t in group for base in t["bases"] or ()]
    return {"path": data["path"], "lang": data["lang"], "base_names": bases, **types}


def type_names(files: Iterable[Row]) -> set[str]:
    return {item["name"] for data in files for kind in TYPE_LISTS for item in data.get(kind, [])}


def ends_of(row: Row) -> list[str]:
    if "called_file_path" in row:
        return [row["called_file_path"]]
    return [value for key, value in row.items() if key.endswith("path")]


def ends_in(row: Row, paths: set[str]) -> bool:
    return not paths.isdisjoint(ends_of(row))


def refers_to_type(row: Row, names: set[str]) -> bool:
    """Whether the row refers to one of these types. C#, Spring and MyBatis rows do so by name, with no path."""
    named = (row.get("injected_class"), row.get("entity_class"), row.get("class_name"), *row.get("base_names", ()))
    return not names.isdisjoint(named)


def changed_owners(old: Rows, new: Rows, replaced: set[str]) -> set[str]:
    """Return the owners whose edges differ. Edges into replaced files do not count: they are rewritten anyway."""

    def surviving(owned: OwnedRows) -> list[str]:
        return sorted(repr(item) for item in owned if not ends_in(item[1], replaced))

    # A Spring Data row names an entity, but its edge ends in the entity's table.
    owners = set(new.get(SPRING_DATA, ())) if old.get(TABLES) != new.get(TABLES) else set()
    for method in WRITERS:
        before, after = old.get(method, {}), new.get(method, {})
        for owner in (before.keys() | after.keys()) - replaced:
            was, now = before.get(owner, []), after.get(owner, [])
            if was is not now and was != now and surviving(was) != surviving(now):
                owners.add(owner)
    return owners


def write(writer: Any, method: str, rows: OwnedRows) -> None:
    batches: list[list[Row]] = [[] for _ in range(max(position for position, _ in rows) + 1)]
    for position, row in rows:
        batches[position].append(row)
    if method == INHERITANCE:
        writer.write_inheritance_links(batches[0], batches[1] if len(batches) > 1 else [], {})
        return
    try:
        getattr(writer, method)(*batches)
    except RuntimeError as error:
        # cgc's Kuzu schema lacks a column for these edges, so cgc's own index omits them too.
        if method != SPRING_DATA or "Binder exception" not in str(error):
            raise


def follow(calls: OwnedRows, moves: dict[str, dict[tuple[str, int], int]]) -> OwnedRows:
    """Point calls at the new lines of their targets. Raise KeyError if a target's new line is unknown."""

    def moved(row: Row) -> Row:
        lines, line = moves.get(row["called_file_path"]), row.get("called_line_number")
        return row if lines is None or not line else {**row, "called_line_number": lines[row["called_name"], line]}

    return [(position, moved(row)) for position, row in calls]
