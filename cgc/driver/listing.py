"""The files that cgc would index, less nested worktrees. Only directories that have changed are read again."""

import os
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from codegraphcontext.cli.config_manager import get_config_value
from codegraphcontext.core import cgcignore
from codegraphcontext.tools.indexing import discovery
from patching import with_globals

# The coarsest grain of a file system's times. What changed so recently can change again and keep its version.
CLOCK_TICK_NS = 2 * 10**9


def version_of(stat: os.stat_result) -> tuple[int, ...]:
    return stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino


class Rules(NamedTuple):
    matcher: Any
    ignored_directories: set[str]
    extensions: set[str]

    def keeps_directory(self, name: str, relative: str) -> bool:
        return name.lower() not in self.ignored_directories and not self.matcher.match_file(relative + "/")

    def keeps_file(self, name: str, relative: str) -> bool:
        indexed = Path(name).suffix in self.extensions or name in discovery._GENERIC_FILENAMES
        return indexed and not self.matcher.match_file(relative)


def read_rules(root: Path, ignore_file: str | None, parsed_extensions: set[str], may_write: bool) -> Rules:
    """cgc creates a missing .cgcignore, which only may_write allows."""
    defaults = discovery.DEFAULT_IGNORE_PATTERNS
    matcher = None
    if may_write or cgcignore.find_cgcignore(root):
        with suppress(OSError):  # The project is read-only.
            matcher = cgcignore.build_ignore_spec(root, defaults, ignore_file)[0]
    if not matcher:
        with tempfile.TemporaryDirectory() as scratch:
            default = Path(scratch, ".cgcignore")
            cgcignore.ensure_default_cgcignore(default, defaults)
            build = with_globals(cgcignore.build_ignore_spec, find_cgcignore=lambda *_, **__: default)
            matcher = build(root, defaults, ignore_file)[0]
    directories = {name.strip().lower() for name in (get_config_value("IGNORE_DIRS") or "").split(",")}
    return Rules(matcher, directories, parsed_extensions | discovery._GENERIC_EXTENSIONS)


def is_worktree(directory: str) -> bool:
    """A submodule has a .git file too, but only a linked worktree's leads to a commondir."""
    marker = os.path.join(directory, ".git")
    with suppress(OSError):
        if os.path.isfile(marker):
            with open(marker, "rb") as file:
                git_dir = os.fsdecode(file.read(4096)).removeprefix("gitdir:").strip()
            return os.path.exists(os.path.join(directory, git_dir, "commondir"))
    return False


class Directory(NamedTuple):
    version: tuple[int, ...]  # Empty if it must be read again.
    directories: list[str]
    files: list[str]
    symlinks: list[str]
    has_git: bool


@dataclass
class Listing:
    rules_key: object = None
    directories: dict[str, Directory] = field(default_factory=dict)

    def update(self, root: Path, rules: Rules) -> dict[str, str]:
        """Return each file in cgc's order, with its target: cgc stores a symlink under its target's path."""
        key = (rules.matcher.rules, rules.ignored_directories, rules.extensions)
        known = self.directories if key == self.rules_key else {}
        directories = {}
        top, settled = str(root), time.time_ns() - CLOCK_TICK_NS
        found: dict[str, str] = {}
        pending = [top]
        while pending:
            path = pending.pop()
            try:
                version = version_of(os.stat(path))
                directory = known.get(path)
                if not directory or directory.version != version:
                    directory = read_directory(top, path, version if version[0] < settled else (), rules)
            except OSError:
                continue  # cgc also passes over a directory that it cannot read.
            directories[path] = directory
            if directory.has_git and path != top and is_worktree(path):
                continue
            pending += directory.directories
            for file in directory.files:
                found[file] = file
            for link in filter(os.path.isfile, directory.symlinks):
                found[link] = os.path.realpath(link)
        self.rules_key, self.directories = key, directories
        return {path: found[path] for path in sorted(found)}


def read_directory(root: str, path: str, version: tuple[int, ...], rules: Rules) -> Directory:
    entries = list(os.scandir(path))
    directory = Directory(version, [], [], [], any(entry.name == ".git" for entry in entries))
    for entry in entries:
        relative = entry.path[len(root) :].lstrip("/")
        if entry.is_dir(follow_symlinks=False):
            if rules.keeps_directory(entry.name, relative):
                directory.directories.append(entry.path)
        elif rules.keeps_file(entry.name, relative):
            if entry.is_symlink():
                directory.symlinks.append(entry.path)
            elif entry.is_file():
                directory.files.append(entry.path)
    return directory
