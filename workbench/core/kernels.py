"""The one place for numba: its compile options, and putting off its import until a kernel runs."""

import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Arithmetic steps for one call of a kernel: some tens of milliseconds, after which Stop is seen.
WORK_A_CALL = 50_000_000

_handing_over = threading.RLock()


def kernel(function: F) -> F:
    """Compile on first use, and cache on disk."""
    return cast(F, Kernel(function))


def subkernel(function: F) -> F:
    """For one that only kernels call. It is compiled into them, and cached with them.

    Constants give it several signatures, which two processes could mix up in a cache of its own.
    """
    return cast(F, Subkernel(function))


def wake_kernels() -> None:
    """Start numba behind other work, since that takes most of a second."""
    threading.Thread(target=_nothing, name="workbench-waking").start()


class Subkernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._compiled: Any = None

    @property
    def compiled(self) -> Any:
        with _handing_over:
            self._compiled = self._compiled or self._handed_to_numba()
        return self._compiled

    @property
    def _numba_type_(self) -> Any:
        """By this, numba knows what it is when another kernel calls it."""
        return self.compiled._numba_type_

    def _handed_to_numba(self) -> Any:
        import numba

        is_called_from_python = callable(self)
        # The cache is filed by name and watches only the kernel's own file.
        self.function.__qualname__ += f"_{zlib.crc32(b''.join(self._sources())):x}"
        return numba.njit(
            self.function,
            cache=is_called_from_python,
            nogil=True,
            error_model="numpy",
            fastmath={"contract"},  # the other flags make `isnan` blind
            no_cpython_wrapper=not is_called_from_python,
            no_cfunc_wrapper=True,
        )

    def _sources(self) -> list[bytes]:
        """The other files whose kernels are compiled into this one."""
        code, sources = self.function.__code__, []
        for callee in map(self.function.__globals__.get, code.co_names):
            if isinstance(callee, Subkernel):
                path = callee.function.__code__.co_filename
                own = [] if path == code.co_filename else [Path(path).read_bytes()]
                sources += [*own, *callee._sources()]
        return sources


class Kernel(Subkernel):
    def __call__(self, *arguments: Any) -> Any:
        return (self._compiled or self.compiled)(*arguments)


@kernel
def _nothing() -> None:
    pass
