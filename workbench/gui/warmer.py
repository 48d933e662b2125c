"""Taking the steps of the warm-up in turn, with a line in the status bar when they take long."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLabel, QWidget

from workbench.gui import warmup
from workbench.gui.dialogs import preferences
from workbench.gui.jobs import Runner

_USUAL_MS = 5000


class Warmer(QLabel):
    tabs_imported = Signal()
    finished = Signal()
    failed = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__("Compiling, once after installing. Runs are slower until then.", parent)
        self.setObjectName("faint")
        self.hide()
        self._loader, self._compiler = Runner(self), Runner(self)
        self._loader.failed.connect(self.failed)
        self._compiler.failed.connect(self._load_the_rest)
        self._slow = QTimer(self, singleShot=True, interval=_USUAL_MS)
        self._slow.timeout.connect(self.show)
        self._has_tabs = self.is_finished = False
        QTimer.singleShot(0, self, lambda: self._loader.start(warmup.import_tabs, self._load_first))

    def compile_if_new(self) -> None:
        if preferences().value("compiled") != warmup.installation():
            self._compiler.start(warmup.compile_apart, lambda _: self._load_the_rest())
            self.show()

    def _load_first(self, _: None) -> None:
        self._loader.start(warmup.load_first_kernels, lambda _: self._load_the_rest())
        self._has_tabs = True
        self._slow.start()
        self.tabs_imported.emit()

    def _load_the_rest(self) -> None:
        """Not while the other process is at work, or a run would have to queue for the compiler."""
        if self._has_tabs and not (self._loader.busy or self._compiler.busy):
            self._loader.start(warmup.load_kernels, self._finish)

    def _finish(self, _: None) -> None:
        preferences().setValue("compiled", warmup.installation())
        self._slow.stop()
        self.hide()
        self.is_finished = True
        self.finished.emit()
