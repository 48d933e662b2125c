"""The main window. It imports nothing heavy, so it shows at once and the tabs follow."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QChildEvent, QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QFrame,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QProgressBar,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from workbench.core.files import PathLike
from workbench.data.addresses import Address, is_address
from workbench.gui.dialogs import OPENABLE, PROJECT_SUFFIX, ask_to_open, preferences
from workbench.gui.jobs import Runner
from workbench.gui.menus import add_menus
from workbench.gui.shield import shield_overrides
from workbench.gui.style import choose_look, dress, icon
from workbench.gui.tab_order import follow_the_layout
from workbench.gui.tabs import TABS
from workbench.gui.warmer import Warmer
from workbench.gui.welcome import Welcome
from workbench.gui.widgets import ElidedLabel, button, column, holder, label, row

if TYPE_CHECKING:
    from workbench.gui.desk import Desk
    from workbench.gui.keeper import Keeper
    from workbench.project import Project

_PRESENTING, _MOST_ZOOM = 1.3, 2.5
_OWN_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly
_FRAME = QSize(16, 48)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.desk: Desk | None = None
        self.keeper: Keeper
        self._guided: object = None  # the rows that the guide speaks of
        self._may_close = False
        self._waiting: list[Callable[[Desk], object]] = []
        self.zoom, self._is_presenting = 1.0, False
        self.look = str(preferences().value("look", "system"))
        choose_look(self.look)
        # The tab takes a new look in a turn of its own, after the frame.
        self.restyler = QTimer(self, singleShot=True, interval=15)
        self.restyler.timeout.connect(lambda: self.desk and self.desk.tab.restyle())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._follow_focus)
        self.setWindowTitle("Mining Workbench")
        self.setWindowIcon(icon())
        self.setAcceptDrops(True)
        # Set outright, or enlarged tabs, even hidden ones, would push it past a projector's edge.
        self.setMinimumSize(1120, 600)

        self.tab_bar = QTabBar(expanding=False)
        self.tab_bar.setAccessibleName("Tabs")
        self.tab_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in TABS:
            self.tab_bar.addTab(name.title())
        self.tab_bar.currentChanged.connect(lambda: self.with_desk(self._show_tab))
        self.summary, self.status, self.selected = ElidedLabel(), ElidedLabel(), ElidedLabel()
        self.warmer = Warmer(self)
        self.saving = QProgressBar(textVisible=False)
        self.saving.setFixedWidth(160)
        self.pages = QStackedWidget()
        welcome, header = Welcome(self.browse, self.open_path, self.open_sample), self._header()
        self.pages.addWidget(welcome)
        self.setCentralWidget(holder(column(header, self._guide_bar(), self.pages, gap=0)))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(10, 1, 10, 1)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().addPermanentWidget(self.warmer)
        self.statusBar().addPermanentWidget(self.saving)
        self.statusBar().addPermanentWidget(self.selected)
        self.saving.hide()
        add_menus(self)
        self._frame = (self.menuBar(), header, self.guide_bar, welcome, self.statusBar())
        self._dress_the_frame()
        self.pages.setFocus()

        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(QSize(1366, 820).boundedTo(self.screen().availableSize() - _FRAME))
        self.warmer.failed.connect(self.show_error)
        self.warmer.finished.connect(lambda: self.with_desk(lambda desk: desk.build_ahead()))
        self.warmer.tabs_imported.connect(self._add_desk)

    def with_desk(self, act: Callable[["Desk"], object]) -> None:
        """Act now, or as soon as the tabs are there."""
        if self.desk:
            act(self.desk)
        else:
            self._waiting.append(act)

    def browse(self) -> None:
        if path := ask_to_open(self, "Open a table or a project", OPENABLE):
            self.open_path(path)

    def open_path(self, path: PathLike) -> None:
        if is_address(path):
            self.with_desk(lambda desk: desk.browse_for_database(Address.of(str(path))))
        elif (file := Path(path).absolute()).suffix.lower() == PROJECT_SUFFIX:
            self.with_desk(lambda _: self.keeper.open(file))
        else:
            self.with_desk(lambda desk: desk.open_path(file))

    def open_sample(self, name: str) -> None:
        self.with_desk(lambda desk: desk.open_sample(name))

    def paste(self) -> None:
        self.with_desk(lambda desk: desk.paste())

    def set_look(self, look: str) -> None:
        self.look = look
        preferences().setValue("look", look)
        choose_look(look, self.zoom)
        self._dress_the_frame()
        self.restyler.start()

    def enlarge(self, by: float) -> None:
        self.zoom = min(max(round(self.zoom + by, 2), 1), _MOST_ZOOM)
        self.set_look(self.look)

    def present(self) -> None:
        """Into presentation mode, or out of it."""
        self._is_presenting, full = not self._is_presenting, Qt.WindowState.WindowFullScreen
        self.enlarge((_PRESENTING if self._is_presenting else 1) - self.zoom)
        self.setWindowState(
            self.windowState() | full if self._is_presenting else self.windowState() & ~full
        )

    def stop(self, desk: "Desk") -> None:
        """With nothing to stop or clear, Esc leaves presentation mode."""
        workspace = desk.workspace
        is_idle = not (workspace.saver.busy or desk.tab.is_busy or workspace.project.selection)
        if self._is_presenting and is_idle:
            self.present()
        else:
            desk.stop()

    def show_error(self, sentence: str) -> None:
        if self.desk:
            self.desk.workspace.failed.emit(sentence)
        else:
            self.status.setText(sentence)

    def event(self, event: QEvent) -> bool:
        """Painting starts here. From Python it keeps the GIL, and doesn't queue at each cell."""
        is_child = isinstance(event, QChildEvent) and event.polished()
        if is_child and isinstance(dialog := cast(QChildEvent, event).child(), QDialog):
            dress(dialog)
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """On X11 a text box would take Ctrl+E for "end of line"."""
        overriding = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        return overriding and QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+E")  # type: ignore[attr-defined]

    def focusNextPrevChild(self, forward: bool) -> bool:
        follow_the_layout(self.centralWidget())
        return super().focusNextPrevChild(forward)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit | QAbstractSpinBox | QPlainTextEdit):
            new.installEventFilter(self)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_path(
            next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.desk and not self._may_close:
            self.desk.commit()
            if self.keeper.is_modified or self.desk.workspace.saver.busy:
                event.ignore()
                self.keeper.once_safe(self.close_unasked)
                return
        if not self._is_presenting:
            preferences().setValue("geometry", self.saveGeometry())
        for runner in self.findChildren(Runner):
            runner.stop()
        if self.desk:
            self.keeper.close()

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def _dress_the_frame(self) -> None:
        for part in (*self._frame, *self.findChildren(QDialog, options=_OWN_CHILDREN)):
            dress(part)

    def _header(self) -> QFrame:
        header = QFrame()
        header.setObjectName("header")
        export = partial(self.with_desk, lambda desk: desk.tab.export())
        line = row(
            self.tab_bar,
            None,
            self.summary,
            button("Open", self.browse, "link", "Opens a table or a project."),
            button("Export", export, "link", "Saves the main result of this tab."),
        )
        line.setContentsMargins(8, 0, 12, 1)
        header.setLayout(line)
        return header

    def _guide_bar(self) -> QFrame:
        self.guide_bar, self.guide = QFrame(), label(wrap=True)
        self.guide_bar.setObjectName("guide")
        line = row(self.guide, button("Close", self.guide_bar.hide, "link", "Hides these lines."))
        line.setContentsMargins(16, 7, 10, 7)
        line.setStretch(0, 1)
        self.guide_bar.setLayout(line)
        self.guide_bar.hide()
        return self.guide_bar

    def _show_guide(self, text: str) -> None:
        assert self.desk and self.desk.workspace.project.data
        self._guided = self.desk.workspace.project.data.source
        self.guide.setText(text)
        self.guide_bar.show()

    def _follow_data(self) -> None:
        table = self.desk and self.desk.workspace.project.data
        if not table or table.source is not self._guided:
            self.guide_bar.hide()

    def _follow_system(self) -> None:
        self.set_look(self.look)

    def _show_tab(self, desk: "Desk") -> None:
        name = TABS[self.tab_bar.currentIndex()]
        desk.show_tab(name)
        if name == "learn":
            self.guide_bar.hide()
        at_the_start = name == "data" and not desk.data_tab.has_begun and desk.tab.error.isHidden()
        self.pages.setCurrentIndex(0 if at_the_start else 1)

    def show_project(self, project: "Project") -> "Desk":
        """Each project gets new tabs, so that nothing of the last one lingers."""
        from workbench.gui.desk import Desk

        if old := self.desk:
            self.pages.removeWidget(old)
            old.hide()
            old.take_down()
        for each in (self.summary, self.status, self.selected):
            each.clear()
        self.desk = desk = Desk(project)
        self.pages.addWidget(desk)
        desk.tab_wanted.connect(self.go_to)
        self._follow_data()
        desk.guide_shown.connect(self._show_guide)
        desk.workspace.data_changed.connect(self._follow_data)
        desk.summary_changed.connect(self.summary.setText)
        desk.selection_told.connect(self.selected.setText)
        desk.workspace.told.connect(self.status.setText)
        desk.workspace.saver.busy_changed.connect(self.saving.setVisible)
        desk.workspace.saver.progressed.connect(lambda done: self.saving.setValue(int(100 * done)))
        desk.workspace.failed.connect(lambda: self._show_tab(desk))
        if old:
            self.pages.setFocus()
            desk.show_project()
            QTimer.singleShot(1000, desk, desk.build_ahead)
        return desk

    def _add_desk(self) -> None:
        from workbench.gui.keeper import Keeper
        from workbench.project import Project

        shield_overrides()
        self.keeper, desk = Keeper(self), self.show_project(Project())
        self.keeper.watch(desk)
        self.keeper.offer_recovery()
        while self._waiting:
            self._waiting.pop(0)(desk)

    def go_to(self, name: str) -> None:
        self.tab_bar.setCurrentIndex(TABS.index(name))
        self.with_desk(self._show_tab)
