"""How much memory the server holds."""

import resource
from pathlib import Path


def resident() -> int:
    """In bytes. macOS has no /proc, so there it is the most that the server has ever held."""
    try:
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
