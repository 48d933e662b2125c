"""All that a window shows, view by view. As a script, it opens a project and writes that down."""

import gc
import json
import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QPushButton

from workbench.gui.jobs import Runner
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs import TABS
from workbench.gui.views.profile import ProfileView
from workbench.gui.window import Window
from workbench.plots.canvas import Canvas


def settle(window):
    calm = 0
    while calm < 3:
        QTest.qWait(3)
        time.sleep(0.002)
        busy = not window.desk or any(each.busy for each in window.findChildren(Runner))
        calm = 0 if busy else calm + 1


def seen(page):
    found = [each.text() for each in page.findChildren(QLabel) if each.isVisible()]
    found += [each.toPlainText() for each in page.findChildren(QPlainTextEdit) if each.isVisible()]
    for table in page.findChildren(SheetView):
        if table.isVisible() and (sheet := table.cells.sheet) is not None:
            found.append(
                [[each.shown(row) for each in sheet.columns] for row in sheet.row_numbers()[:400]]
            )
    return [
        *found,
        *(each.accessibleName() for each in page.findChildren(Canvas) if each.isVisible()),
    ]


def tour(window, visit=None):
    desk = window.desk
    for name in TABS:  # only those that are built have options, and idle moments build more
        desk.tab_named(name)
    views = {"start": [window.tab_bar.currentIndex(), json.dumps(desk.options())]}

    def look(name, page):
        settle(window)
        views[name] = (visit or seen)(page)

    for number, result in enumerate(desk.workspace.project.results):
        desk.workspace.show(result)
        for name in TABS:
            if name == "learn" or (
                number and name in ("data", "explore", "transform", "associate")
            ):
                continue
            window.go_to(name)
            tab = desk.tab
            look(f"{number} {name}", tab)
            for index in range(tab.view_bar.count() if hasattr(tab, "view_bar") else 0):
                tab.view_bar.setCurrentIndex(index)
                look(f"{number} {name} {tab.view.title}", tab)
                switches = (
                    tab.view.findChildren(QPushButton) if isinstance(tab.view, ProfileView) else []
                )
                for switch in (each for each in switches if each.isCheckable()):
                    switch.click()
                    look(f"{number} {switch.text()}", tab)
    return views


if __name__ == "__main__":
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, f"{sys.argv[2]}/other")
    gc.disable()
    application, opened = QApplication([]), Window()
    opened.resize(1280, 720)
    opened.show()
    opened.open_path(sys.argv[1])
    settle(opened)
    Path(sys.argv[2], "tour.json").write_text(json.dumps(tour(opened)), "utf-8")
    os._exit(0)
