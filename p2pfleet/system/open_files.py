"""The limit on open files and sockets, which macOS sets as low as 256."""

import sys


def allow_open_files(count: int) -> None:
    """Raise the limit to that many, or as near as the system allows."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < count:
            most = count if hard == resource.RLIM_INFINITY else min(count, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
