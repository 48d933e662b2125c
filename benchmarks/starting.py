"""Starting the program: to a visible window, and to a first result with nothing compiled."""

import os

from benchmarks.harness import heading, process, race, row
from benchmarks.tables import scratch

_VISIBLE = """
import os
from PySide6.QtWidgets import QApplication
from workbench.cli import main

def until_painted(app):
    (window,) = (each for each in app.topLevelWindows() if each.isVisible())
    while not window.isExposed():
        app.processEvents()
    app.processEvents()
    os._exit(0)

QApplication.exec = until_painted
main()
"""
# It clicks as soon as the window allows, which is sooner than anybody could.
_FIRST_EXECUTE = """
import os, sys, time
start = time.perf_counter()
from benchmarks.stopwatch import Stopwatch

watch, finished = Stopwatch(sys.argv[1], print), []
window = watch.window
window.warmer.finished.connect(lambda: finished.append(time.perf_counter()))
window.warmer.compile_if_new()
window.open_sample("wholesale")
watch.wait_for(lambda: watch.desk and watch.desk.workspace.project.data)
opened, tab = time.perf_counter() - start, watch.go("cluster")
is_drawn = lambda: tab.view.has_content and not tab.view.runner.busy
executed, held = watch.measure(tab.execute, is_drawn)
later = watch.measure(lambda: None, lambda: finished)[1]
print(opened, executed, max(held, later), finished[0] - start, flush=True)
window.close_unasked()
"""


def kernels_in(folder):
    return len(list(folder.rglob("*.nbc")))


if __name__ == "__main__":
    with scratch() as folder:
        os.environ |= {"XDG_CONFIG_HOME": str(folder), "NUMBA_CACHE_DIR": str(folder / "kernels")}
        heading("Starting", "`import pandas, pyqtgraph`")
        for name in ("after installing", "on a later start"):
            before = kernels_in(folder)
            printed = process("-c", _FIRST_EXECUTE, folder)().stdout
            opened, executed, held, ready = map(float, printed.split())
            row(f"A sample is open, {name}", opened)
            row(f"First Execute, {name}", executed, said=f"longest freeze {1000 * held:.0f} ms")
            row(f"All is ready, {name}", ready, said=f"{kernels_in(folder) - before} compiled")
        peer = process("-c", "import pandas, pyqtgraph")
        race("To a visible window", process("-c", _VISIBLE), peer, rounds=5)
