"""The real window, with a clock on each action: to its finished picture, and for its freezes."""

import os
import time
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from benchmarks.harness import Peak, in_words
from workbench.gui.app import share_the_interpreter
from workbench.gui.jobs import Runner, wind_down
from workbench.gui.window import Window


class Stopwatch:
    def __init__(self, folder, tell):
        """`tell` takes an action's name and its figures."""
        os.environ["XDG_CONFIG_HOME"] = str(folder)
        self.folder, self.tell, self.beats, self.peak = folder, tell, [], Peak()
        self.app = QApplication([])
        self.window = Window()
        share_the_interpreter(self.app, self.window)
        self.window.show()
        self.timer = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(lambda: self.beats.append(time.perf_counter()))
        self.timer.start()

    @property
    def desk(self):
        return self.window.desk

    def pause(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def wait_for(self, condition):
        """It looks ever less often, so as not to slow what it waits for."""
        start = time.perf_counter()
        while not condition():
            self.pause(min(1 + int(20 * (time.perf_counter() - start)), 20))

    def settle(self):
        """Until no job is left but the copy that is kept in case of a crash."""
        self.wait_for(lambda: self.desk and not self.window.restyler.isActive())
        self.pause(1)
        while busy := [
            runner
            for runner in self.window.findChildren(Runner)
            if runner.busy and runner is not self.window.keeper.sparer
        ]:
            self.wait_for(lambda: not any(runner.busy for runner in busy))
            self.pause(1)

    def go(self, tab):
        self.window.go_to(tab)
        return self.desk.tab

    def answering(self, name, action):
        """The action, with a file's name as the answer to its dialog."""

        def answer(dialog):
            dialog.selectedFiles = lambda: [str(self.folder / name)]
            return True

        QFileDialog.exec = answer
        return action

    def measure(self, action, until=None):
        """The seconds that it took, and the longest gap of the timer."""
        self.peak.megabytes()
        self.beats = [start := time.perf_counter()]
        action()
        self.wait_for(until) if until else self.settle()
        self.beats.append(time.perf_counter())
        return self.beats[-1] - start, max(b - a for a, b in pairwise(self.beats))

    def time(self, name, action):
        seconds, held = self.measure(action)
        if self.desk.tab.error.isVisible():
            self.tell(name, "refused")
            self.desk.tab.error.hide()
        else:
            self._tell(name, in_words(round(seconds, 3)), held)

    def time_stop(self, name, action, after=300):
        """Until the workers have ended. The button and the window come back at once."""
        action()
        self.pause(after)
        if self.desk.tab.is_busy or self.desk.workspace.saver.busy:
            start = time.perf_counter()
            self.window.keeper.sparer.stop()
            self.desk.stop()
            wind_down(30)
            self.tell(f"Stop {name}", in_words(round(time.perf_counter() - start, 3)))
        self.settle()

    def time_frames(self, name, step, frames=40):
        def play():
            for frame in range(frames):
                step(frame)
                self.pause(1)

        seconds, held = self.measure(play)
        self._tell(name, f"{frames / seconds:.0f} a second", held)

    def _tell(self, name, took, held):
        self.tell(name, took, f"{1000 * held:.0f} ms", f"{self.peak.megabytes():,} MB")
        self.pause(60)
