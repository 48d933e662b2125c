"""Starting and ending the program."""

import gc
import os
import signal
import sys
from types import TracebackType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from workbench.gui.window import Window

_COLLECT_EVERY_MS = 1000
_COLLECT_AFTER = (700, 10, 10)  # new objects, and then collections of the generation before


def open_window(path: str | None = None) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(
        os.environ
    ):
        print("There is no display to open the window on. See workbench --help.", file=sys.stderr)
        return 1
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        print(f"Qt can't start ({error}). The README lists the system libraries.", file=sys.stderr)
        return 1
    from workbench.gui.jobs import sentence_for, wind_down
    from workbench.gui.window import Window

    app = QApplication(["Mining Workbench"])
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    share_the_interpreter(app, window)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        window.show_error(sentence_for(error))

    sys.excepthook = report
    window.show()
    window.warmer.compile_if_new()
    if path:
        window.open_path(path)
    code = app.exec()
    if not wind_down(seconds=1):
        os._exit(code)  # a kernel is being compiled, which can't be interrupted
    return code


def share_the_interpreter(app: "QApplication", window: "Window") -> None:
    """Keep the workers from holding up the window's thread, or tidying up behind its back."""
    from PySide6.QtCore import QTimer

    # The window's thread takes the GIL at each Python call from Qt, and waits this long for it.
    sys.setswitchinterval(0.0002)
    # Left to itself, the cycle collector could destroy a Qt object on a worker thread.
    gc.disable()
    collector = QTimer(app, interval=_COLLECT_EVERY_MS)
    # What the libraries make as they load is there to stay, and too much to go through again.
    collector.timeout.connect(lambda: _collect() if window.warmer.is_finished else gc.freeze())
    collector.start()
    window.warmer.finished.connect(gc.freeze)


def _collect() -> None:
    due = [age for age, number in enumerate(gc.get_count()) if number > _COLLECT_AFTER[age]]
    if due:
        gc.collect(max(due))
