"""How much memory the server holds, and how it gives back what it has freed."""

import ctypes
import gc
import resource
from pathlib import Path

LIBC = ctypes.CDLL(None)
M_MMAP_THRESHOLD, LARGE_BLOCK = -3, 1 << 20


def resident() -> int:
    """In bytes. macOS has no /proc, so there it is the most that the server has ever held."""
    try:
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def release() -> None:
    """Give back what a run has left. Python would put off collecting its cycles, and glibc keeps what is freed."""
    gc.collect(1)  # The oldest generation is mostly parses, which take long to visit.
    if trim := getattr(LIBC, "malloc_trim", None):
        trim(0)


def unmap_large_blocks() -> None:
    """Once Kuzu has freed a large block, glibc would put the next ones in each thread's heap, and keep those large."""
    if mallopt := getattr(LIBC, "mallopt", None):
        mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK)
