"""What the driver keeps on disk between runs of the server. All of it can be made again."""

import gc
import hashlib
import os
import pickle
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from codegraphcontext.cli.config_manager import get_config_value
from patching import INDEXER

MAX_FILES, MAX_AGE_SECONDS = 12, 30 * 24 * 3600
SETTINGS = ("INDEX_SOURCE", "SKIP_EXTERNAL_RESOLUTION")  # Those that change a parse or a plan.


def fingerprint() -> bytes:
    """Hash what a cached value depends on: this program, Python, the installed packages and cgc's settings."""
    program = [source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py"))]
    # Installing or removing a package, such as a grammar, changes the time of its directory.
    installed = [os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    facts = (program, sys.version, sys.prefix, INDEXER, installed, [get_config_value(key) for key in SETTINGS])
    return hashlib.sha256(repr(facts).encode()).digest()


class Cache:
    """Each file is a hash of the fingerprint and the content, then a pickle. With no directory, nothing is kept."""

    def __init__(self, directory: str | None) -> None:
        self.directory, self.fingerprint = directory and Path(directory), fingerprint()

    def header(self, key: str, body: bytes) -> bytes:
        return hashlib.sha256(self.fingerprint + os.fsencode(key) + b"%d" % zlib.crc32(body)).digest()

    def path(self, key: str) -> Path:
        return Path(self.directory or "", hashlib.sha256(os.fsencode(key)).hexdigest()[:16])

    def load(self, key: str) -> Any:
        """Return None if the file is damaged, has another fingerprint, or can be written by another user."""
        if not self.directory or not self.path(key).is_file():
            return None
        with suppress(OSError), self.path(key).open("rb", buffering=0) as file:
            stat = os.fstat(file.fileno())
            header, body = file.read(32), file.read()
            if stat.st_uid == os.getuid() and not stat.st_mode & 0o022 and header == self.header(key, body):
                gc.disable()  # It would visit the new objects over and over.
                try:
                    return pickle.loads(body)
                finally:
                    gc.freeze()
                    gc.enable()
        return None

    def save(self, key: str, value: object) -> None:
        if not self.directory:
            return
        body = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with suppress(OSError):  # A full disk only makes the next start slower.
            self.directory.mkdir(0o700, parents=True, exist_ok=True)
            newest_first = sorted(self.directory.iterdir(), key=os.path.getmtime, reverse=True)
            for rank, path in enumerate(newest_first):
                if rank >= MAX_FILES or time.time() - os.path.getmtime(path) > MAX_AGE_SECONDS:
                    path.unlink()
            with tempfile.NamedTemporaryFile(dir=self.directory) as file:
                file.writelines((self.header(key, body), body))
                file.flush()
                self.path(key).unlink(missing_ok=True)
                os.link(file.name, self.path(key))
