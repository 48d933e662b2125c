"""Jobs on worker threads. A timer looks in on them, so that no worker touches a Qt object."""

import sys
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.core.errors import Stopped, WorkbenchError
from workbench.core.progress import Progress

T = TypeVar("T")

UNEXPECTED = "That didn't work, through a fault in the workbench ({!r}). Your work is still here."
fault_details: dict[str, str] = {}  # of the last fault, by its sentence
_SLOWEST_POLL_MS = 10  # a new job is looked in on sooner, since most are short
_workers = ThreadPoolExecutor(16, thread_name_prefix="workbench-jobs")


@dataclass(eq=False)
class _Watch:
    done: float = 0
    stopped: bool = False

    def __call__(self, done: float) -> None:
        if self.stopped:
            raise Stopped
        self.done = max(self.done, done)


_unfinished: dict[Future[Any], _Watch] = {}


class Runner(QObject):
    """One job at a time. A new one supersedes the last, whose result is dropped."""

    busy_changed = Signal(bool)
    progressed = Signal(float)
    failed = Signal(str)
    remedied = Signal(object)  # follows `failed`, where the error has a remedy

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: tuple[Future[Any], _Watch, Callable[[Any], None]] | None = None
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._look_in)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        if self._job:
            self._job[1].stopped = True
        watch = _Watch()

        def run() -> T:
            watch(0)
            return work(watch)

        future = _workers.submit(run)
        _unfinished[future] = watch
        future.add_done_callback(_unfinished.pop)
        self._job = (future, watch, done)  # type: ignore[assignment]
        self._timer.start(1)
        self.busy_changed.emit(True)

    def stop(self) -> None:
        if self._job:
            self._job[1].stopped = True
            self._job = None
            self._timer.stop()
            self.busy_changed.emit(False)

    def _look_in(self) -> None:
        if self._job is None:
            return
        future, watch, done = self._job
        self.progressed.emit(watch.done)
        if future.done():
            self.stop()
            if error := future.exception():
                self.failed.emit(sentence_for(error))
                if isinstance(error, WorkbenchError) and error.remedy:
                    self.remedied.emit(error.remedy)
            else:
                done(future.result())
        else:
            self._timer.setInterval(min(self._timer.interval() + 1, _SLOWEST_POLL_MS))


def sentence_for(error: BaseException) -> str:
    if isinstance(error, WorkbenchError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Remove some results, or use fewer rows."
    traceback.print_exception(error)
    sentence = UNEXPECTED.format(error)
    about = f"Mining Workbench {version('mining-workbench')}, Python {sys.version}, {sys.platform}"
    fault_details.clear()
    fault_details[sentence] = "".join([about, "\n", *traceback.format_exception(error)])
    return sentence


def wind_down(seconds: float) -> bool:
    """Stop every job, and say whether they all ended in time."""
    jobs = dict(_unfinished)
    for watch in jobs.values():
        watch.stopped = True
    return not wait(jobs, seconds).not_done
