"""The one place for numba's compile options."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Arithmetic steps for one call of a kernel: some tens of milliseconds, after which Stop is seen.
WORK_A_CALL = 50_000_000


def kernel(function: F) -> F:
    """Compile on first use and cache on disk.

    Of the fast-math flags only fused multiply-add is safe: the others make `isnan` blind.
    """
    # The cache is filed by name and watches only the kernel's own file, so the name carries a
    # checksum of every other file whose kernels are compiled into this one.
    for name in function.__code__.co_names:
        callee = getattr(function.__globals__.get(name), "py_func", None)
        if callee and callee.__module__ != function.__module__:
            source = Path(callee.__code__.co_filename).read_bytes()
            function.__qualname__ += f"_{zlib.crc32(source + callee.__qualname__.encode()):x}"
    compiler = numba.njit(
        cache=True, nogil=True, error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True
    )
    return cast(F, compiler(function))
