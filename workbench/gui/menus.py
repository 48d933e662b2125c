"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from operator import methodcaller
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from workbench.data.samples import SAMPLES
from workbench.gui.recent import recent_files
from workbench.gui.style import LOOKS
from workbench.gui.widgets import Shortcut, action, without_shortcuts
from workbench.lessons.guides import GUIDES

if TYPE_CHECKING:
    from workbench.gui.desk import Desk
    from workbench.gui.window import Window

_Key = QKeySequence.StandardKey


def add_menus(window: "Window") -> None:
    def on_desk(
        menu: QMenu, text: str, act: Callable[["Desk"], object], shortcut: Shortcut = ""
    ) -> None:
        action(menu, text, partial(window.with_desk, act), shortcut)

    bar = window.menuBar()
    file = bar.addMenu("&File")
    on_desk(file, "&New Project", lambda _: window.keeper.new(), _Key.New)
    action(file, "&Open…", window.browse, _Key.Open)
    recent = file.addMenu("Open &Recent")
    file.aboutToShow.connect(partial(_fill_recent, recent, window))
    samples = file.addMenu("Open S&ample")
    for name, sample in SAMPLES.items():
        action(samples, sample.title, partial(window.open_sample, name))
    on_desk(file, "Open &Database…", lambda desk: desk.browse_for_database())
    paste = action(file, "&Paste a Table", window.paste, _Key.Paste)
    # On another tab, a stray Ctrl+V must not replace the data.
    window.tab_bar.currentChanged.connect(
        lambda index: paste.setShortcut(QKeySequence() if index else QKeySequence(_Key.Paste))
    )
    file.addSeparator()
    on_desk(file, "&Save Project", lambda _: window.keeper.save(), _Key.Save)
    on_desk(file, "Save Pro&ject As…", lambda _: window.keeper.save_as(), "Ctrl+Shift+S")
    file.addSeparator()
    on_desk(file, "Open &Model…", lambda desk: desk.browse_for_model())
    on_desk(file, "Save Mode&l…", lambda desk: desk.save_model())
    on_desk(file, "Export S&QL…", lambda desk: desk.export_model(as_sql=True))
    on_desk(file, "E&xport PMML…", lambda desk: desk.export_model(as_sql=False))
    file.addSeparator()
    on_desk(file, "Open S&teps…", lambda desk: desk.browse_for_steps())
    on_desk(file, "Sa&ve Steps…", lambda desk: desk.workspace.saver.save_steps(window))
    file.addSeparator()
    on_desk(file, "&Export…", lambda desk: desk.tab.export(), "Ctrl+E")
    on_desk(file, "Save Report…", lambda desk: desk.evaluate_tab.save_report(), "Ctrl+R")
    on_desk(file, "Export Sele&cted Rows…", lambda desk: desk.export_selected(), "Ctrl+Shift+E")
    file.addSeparator()
    action(file, "Q&uit", window.close, "Ctrl+Q")

    edit = bar.addMenu("&Edit")
    on_desk(edit, "&Undo Step", lambda desk: desk.workspace.undo(), _Key.Undo)
    on_desk(edit, "&Redo Step", lambda desk: desk.workspace.redo(), _Key.Redo)
    edit.addSeparator()
    on_desk(edit, "&Keep Selected Rows", lambda desk: desk.keep_selected())
    on_desk(edit, "Add &Clusters as a Column", lambda desk: desk.add_clusters())

    run = bar.addMenu("&Run")
    on_desk(run, "&Execute", lambda desk: desk.tab.execute(), "F2")
    on_desk(run, "&Stop", window.stop, "Esc")

    view = bar.addMenu("&View")
    for index in range(window.tab_bar.count()):
        go = partial(window.tab_bar.setCurrentIndex, index)
        action(view, window.tab_bar.tabText(index), go, f"Ctrl+{index + 1}")
    view.addSeparator()
    on_desk(
        view, "&Clear Selection", lambda desk: desk.workspace.select(None, None), "Ctrl+Shift+A"
    )
    view.addSeparator()
    action(view, "&Presentation Mode", window.present, "F11")
    larger = action(view, "Lar&ger", partial(window.enlarge, 0.15))
    larger.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
    action(view, "S&maller", partial(window.enlarge, -0.15), "Ctrl+-")
    view.addSeparator()
    looks = QActionGroup(view)
    for look, text in LOOKS.items():
        choice = looks.addAction(action(view, text, partial(window.set_look, look)))
        choice.setCheckable(True)
        choice.setChecked(look == window.look)

    help = bar.addMenu("&Help")
    on_desk(help, "&Manual", lambda desk: desk.show_manual(), "F1")
    guides = help.addMenu("&Guided Examples")
    for title in GUIDES:
        on_desk(guides, title, methodcaller("open_guide", title))
    about = f"Mining Workbench {version('mining-workbench')}\nFree software under the MIT license."
    action(help, "&About", lambda: QMessageBox.about(window, "Mining Workbench", about))


def _fill_recent(menu: QMenu, window: "Window") -> None:
    menu.clear()
    for path in recent_files():
        action(menu, without_shortcuts(str(path)), partial(window.open_path, path))
    menu.setEnabled(not menu.isEmpty())
