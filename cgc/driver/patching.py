"""Changes to how cgc's code runs, none of which changes a result."""

import gc
import hashlib
from functools import cached_property, lru_cache, partial
from importlib import import_module
from pathlib import Path, PosixPath
from types import FunctionType
from typing import Any

from codegraphcontext.tools.indexing import pipeline
from codegraphcontext.tools.indexing.resolution import calls, inheritance
from codegraphcontext.utils import debug_log, tree_sitter_manager

INDEXER_SOURCES = sorted(Path(pipeline.__file__).parent.rglob("*.py"))
INDEXER = hashlib.sha256(b"".join(source.read_bytes() for source in INDEXER_SOURCES)).hexdigest()[:16]
# Whether the indexer is that of 0.6.13, whose source was read and which the tests run. A fork may keep the number.
TESTED_VERSION = INDEXER == "ed9b8cbabb26df67"


def with_globals(function: Any, **names: Any) -> Any:
    """Copy a function with some of its globals replaced, so that cgc's own tools keep the original."""
    if missing := names.keys() - set(function.__code__.co_names):
        raise KeyError(missing)
    return FunctionType(function.__code__, {**function.__globals__, **names}, argdefs=function.__defaults__)


class KnownPath(PosixPath):
    """A path that asks the file system only once where it leads."""

    @cached_property
    def resolved(self) -> Any:
        return Path(self).resolve()

    def resolve(self, strict: bool = False) -> Any:
        return self.resolved


known_path = lru_cache(100_000)(KnownPath)


def speed_up() -> None:
    """Patch out repeated work in cgc."""
    # Resolution makes millions of objects that live until it ends, and the collector would visit them over and over.
    gc.freeze()
    gc.set_threshold(200_000)
    # These are called with the same few arguments for every call site, or for every query.
    for module, name in (
        (calls, "detect_lang_from_path"),
        (calls, "strip_type_modifiers"),
        (debug_log, "_get_config_value"),
    ):
        if hasattr(module, name):
            setattr(module, name, lru_cache(4096)(getattr(module, name)))
    if TESTED_VERSION:
        calls.Path = inheritance.Path = known_path
        # Each edit writes all of its file's symbols again, and each of their texts is searched for secrets.
        scanner: Any = import_module("codegraphcontext.utils.secret_scanner")
        scanner.is_likely_secret = lru_cache(4096)(scanner.is_likely_secret)
    # cgc compiles every tree-sitter query anew for every file, which takes longer than the parse.
    if execute := getattr(tree_sitter_manager, "_execute_query_locked", None):
        compile_query = lru_cache(512)(lambda query_class, *args: query_class(*args))
        tree_sitter_manager._execute_query_locked = lambda query_class, *rest: execute(
            partial(compile_query, query_class), *rest
        )
