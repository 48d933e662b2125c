"""How much memory there is to work with."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

if sys.platform == "linux":
    import resource


def free_memory() -> int:
    free = psutil.virtual_memory().available
    if sys.platform == "linux" and (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) > 0:
        return min(free, cap - psutil.Process().memory_info().vms)
    return free


@contextmanager
def memory_capped() -> Iterator[None]:
    """For a process of its own: fail at once where Linux would promise more than is free."""
    if sys.platform != "linux":
        yield
        return
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(
        resource.RLIMIT_AS, (psutil.Process().memory_info().vms + free_memory(), before[1])
    )
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
