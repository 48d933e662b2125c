"""Library calls that can't be interrupted or that hold the GIL, in processes that can be killed.

`multiprocessing` would run the user's script again in each process, so these are plain
subprocesses that take pickled calls on a pipe.
"""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress

T = TypeVar("T")

_POLL_SECONDS = 0.02
_LEFT_WHEN_DUE = 0.3  # of the progress bar, so that it still moves after the guessed time
# One thread, so that the number of cores can't change a library's result.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"

_idle: deque["_Worker"] = deque()
_alive: set["_Worker"] = set()


class Ended(WorkbenchError):
    """The process ended before it answered."""


def isolated(function: Callable[..., T], *arguments: Any, progress: Progress, seconds: float) -> T:
    """Call a module's function in another process. `seconds` is a guess, for the progress bar."""
    progress(0)
    worker, start = _free_worker(), time.monotonic()
    with ThreadPoolExecutor(1, "workbench-pipe") as courier:
        answer = courier.submit(worker.ask, (function, arguments))
        try:
            while not wait([answer], _POLL_SECONDS).done:
                progress(1 - _LEFT_WHEN_DUE ** ((time.monotonic() - start) / max(seconds, 1)))
            failure, result = answer.result()
        except BaseException:
            worker.end()
            raise
    _idle.append(worker)
    if failure:
        raise failure
    return result  # type: ignore[no-any-return]


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl+C is for the program, which then ends this
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _alive.add(self)

    def ask(self, call: object) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(call, self.process.stdin, pickle.HIGHEST_PROTOCOL)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Ended(
                "The calculation was ended from outside, most likely for lack of memory. "
                "Use fewer rows or columns."
            ) from None

    def end(self) -> None:
        _alive.discard(self)
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes, and waits
            pass


def _free_worker() -> _Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:  # asking first would race with other threads
            return _Worker()
        if worker.process.poll() is None:
            return worker
        worker.end()


@atexit.register
def _end_workers() -> None:
    for worker in list(_alive):
        worker.end()


def _serve() -> None:
    """Answer calls until the program closes the pipe."""
    calls, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    sys.stdout = sys.stderr
    while calls.peek(1):  # type: ignore[union-attr]
        answers.write(pickle.dumps(_answer(*pickle.load(calls)), pickle.HIGHEST_PROTOCOL))
        answers.flush()


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Any]:
    try:
        return None, function(*arguments)
    except Exception as failure:
        return failure, None
