"""Somebody who clicks at random, mostly without waiting, and then checks what is on the screen."""

import random
from importlib.resources import files

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QPushButton,
    QSpinBox,
    QTableView,
)

from workbench.algorithms.methods import METHODS
from workbench.data.columns import Role
from workbench.data.samples import SAMPLES
from workbench.gui.jobs import fault_details, wind_down
from workbench.gui.sheet_view import SheetView
from workbench.gui.tabs import TABS
from workbench.gui.views.base import View
from workbench.gui.window import Window
from workbench.plots.canvas import Canvas
from workbench.plots.dendrogram import Dendrogram
from workbench.plots.points import PointsCanvas
from workbench.results.clustering import Clustering
from workbench.results.scorer import Scorer

TYPED = ["", "0", "2", "0.3", "-1", "a + b", "x0 > 0", "<b>&", "=1+1", "1e999"]


def files_to_open(folder):
    draw = np.random.default_rng(0)
    slow = pd.DataFrame(draw.lognormal(size=(4_000, 4)).round(2)).add_prefix("x")
    slow.assign(kind=draw.choice([*"abc", None], len(slow))).to_csv(
        folder / "slow.csv", index=False
    )
    (folder / "tiny.csv").write_text("a,b,c\n1,2,x\n1,,y\n3,5,x\n")
    (folder / "broken.csv").write_text('a,b\n1,"2\n3,4\n')
    samples = (files("workbench.datasets") / f"{name}.csv" for name in ("penguins", "faceplate"))
    return [*samples, *(folder / f"{name}.csv" for name in ("slow", "tiny", "broken", "absent"))]


class RandomUser:
    def __init__(self, app, folder, seed):
        self.app, self.folder, self.random = app, folder, random.Random(seed)
        self.paths, self.done = files_to_open(folder), []
        self.weights = {
            self.open_a_file: 3,
            self.open_a_sample: 2,
            self.change_a_role: 4,
            self.add_a_step: 4,
            self.undo_or_redo: 3,
            self.cluster: 9,
            self.mine: 3,
            self.execute: 6,
            self.stop: 4,
            self.switch_tabs: 12,
            self.switch_views: 14,
            self.click_a_button: 12,
            self.choose_from_a_list: 7,
            self.type_something: 4,
            self.click_a_row: 6,
            self.click_a_plot: 5,
            self.remove_a_result: 2,
            self.export: 2,
            self.save_the_project: 2,
            self.open_the_project: 1,
            self.change_the_look: 0.5,
            self.close_the_window: 0.5,
            self.check: 14,
        }

    def take(self, actions):
        for act in self.random.choices(list(self.weights), self.weights.values(), k=actions):
            self.done.append(act.__name__)
            act()
            QTest.qWait(self.random.choice([0, 0, 1, 5, 20]))
            self.answer_questions()
            assert not fault_details, "\n".join([*fault_details.values(), *self.done[-20:]])
        self.check()

    @property
    def tab(self):
        return self.app.desk.tab

    def any_of(self, kind):
        shown = [each for each in self.tab.findChildren(kind) if each.isVisible()]
        return [self.random.choice(shown)] if (shown := [e for e in shown if e.isEnabled()]) else []

    def answer_questions(self):
        for dialog in self.app.window.findChildren(QDialog):
            if isinstance(dialog, QMessageBox) and dialog.isVisible():
                self.app.answer = self.folder / "work.mwb"
                self.random.choice(dialog.buttons()).click()
            elif dialog.isVisible():
                self.random.choice([dialog.accept, dialog.reject])()
        while popup := QApplication.activePopupWidget():
            popup.close()
        if not self.app.window.isVisible():
            self.start_again()

    def start_again(self):
        assert wind_down(seconds=60), "a job outlived the window"
        self.app.window.deleteLater()
        self.app.window = Window()
        self.app.window.resize(1280, 720)
        self.app.window.show()
        self.app.wait()

    def open_a_file(self):
        self.app.window.open_path(self.random.choice(self.paths))

    def open_a_sample(self):
        self.app.window.open_sample(self.random.choice(list(SAMPLES)))

    def change_a_role(self):
        if table := self.app.project.data:
            self.app.window.go_to("data")
            self.tab.columns.selectRow(self.random.randrange(len(table.columns)))
            self.tab.columns.assign(self.random.choice([*Role, Role.INPUT]))

    def add_a_step(self):
        self.app.window.go_to("transform")
        choice = self.tab.form.choice
        choice.setCurrentIndex(self.random.randrange(choice.count()))
        self.tab.execute()

    def undo_or_redo(self):
        workspace = self.app.desk.workspace
        self.random.choice([workspace.undo, workspace.redo])()

    def cluster(self):
        self.app.window.go_to("cluster")
        method, clusters = self.random.choice(list(METHODS)), self.random.randint(1, 6)
        self.tab.form.set_values({"method": method, "clusters": clusters})
        self.tab.form.iterate.setChecked(self.random.random() < 0.2)
        self.tab.execute()

    def mine(self):
        self.app.window.go_to("associate")
        self.tab.form.set_values({"max_length": 3})
        self.tab.execute()

    def execute(self):
        self.app.answer = self.random.choice(self.paths)
        self.tab.execute()

    def stop(self):
        self.app.desk.stop()

    def switch_tabs(self):
        self.app.window.go_to(self.random.choice([*TABS, "cluster", "evaluate", "evaluate"]))

    def switch_views(self):
        if (bar := getattr(self.tab, "view_bar", None)) and bar.count():
            bar.setCurrentIndex(self.random.randrange(bar.count()))

    def click_a_button(self):
        for button in self.any_of(QAbstractButton):
            if not (isinstance(button, QPushButton) and button.menu()):
                reads = button.accessibleName() in ("Open…", "Choose…", "Another file", "Execute")
                self.app.answer = self.random.choice(self.paths) if reads else self.file_to_write()
                button.click()

    def choose_from_a_list(self):
        for combo in self.any_of(QComboBox):
            if (
                combo.count()
                and combo.model().flags(
                    combo.model().index(place := self.random.randrange(combo.count()), 0)
                )
                & Qt.ItemFlag.ItemIsEnabled
            ):
                combo.setCurrentIndex(place)
                combo.activated.emit(place)

    def type_something(self):
        for box in self.any_of(QLineEdit):
            is_number = isinstance(box.parent(), QSpinBox)
            box.setFocus()
            box.selectAll()
            QTest.keyClicks(box, self.random.choice("2345" if is_number else TYPED))
            QTest.keyClick(box, Qt.Key.Key_Return)

    def click_a_row(self):
        for view in self.any_of(self.random.choice([QTableView, QListWidget])):
            self.click_in(view.viewport())

    def click_a_plot(self):
        for canvas in self.any_of(Canvas):
            self.click_in(canvas.viewport())

    def click_in(self, widget):
        across, down = (self.random.randrange(max(each, 1)) for each in widget.size().toTuple())
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(across, down))

    def remove_a_result(self):
        if results := self.app.project.results:
            self.app.desk.workspace.remove(self.random.choice(results))

    def file_to_write(self):
        return self.folder / f"out.{self.random.choice(['csv', 'png', 'json', 'parquet'])}"

    def export(self):
        self.app.answer = self.file_to_write()
        self.tab.export()

    def save_the_project(self):
        self.app.answer = self.folder / "work.mwb"
        self.app.window.keeper.save()

    def open_the_project(self):
        self.app.window.open_path(self.folder / "work.mwb")

    def change_the_look(self):
        self.app.window.set_look(self.random.choice(["light", "dark"]))

    def close_the_window(self):
        self.app.window.close()

    def check(self):
        self.app.wait()
        self.answer_questions()
        self.app.wait()
        project, tab, last = self.app.project, self.tab, self.done[-20:]
        model = tab.result and tab.result.model
        if project.data is not None:
            assert f"{len(project.data):,} row" in self.app.window.summary.text(), last
        for view in tab.findChildren(View):
            if view.isVisible() and view.result:
                assert view.result.model.settings == model.settings, last
        for table in tab.findChildren(SheetView):
            assert table.verticalHeader().count() == table.model().rowCount(), (table.name, last)
            if table.isVisible() and (sheet := table.unsorted) is not None and sheet.origin:
                assert is_of(sheet.origin[0].arguments[0], model, project), (table.name, last)
        if isinstance(model, Clustering) and hasattr(tab, "results"):
            for plot in (each for each in tab.findChildren(Canvas) if each.isVisible()):
                assert shows(plot, model), (plot.accessibleName(), last)


def is_of(subject, model, project):
    """Whether a table was made from the result or the data that is current."""
    if isinstance(subject, Clustering):
        return subject.codes is model.codes and subject.naming == model.naming
    if isinstance(subject, Scorer):
        return subject is model
    table = getattr(subject, "table", subject)
    sources = [each.source for each in (project.data, model and model.fitted_table) if each]
    return not hasattr(table, "source") or table.source in sources


def shows(plot, model):
    if isinstance(plot, Dendrogram):
        return plot.branches.growth is model.growth
    if isinstance(plot, PointsCanvas) and not model.is_soft:
        return all(np.array_equal(each.cloud.codes, model.codes + 1) for each in plot.layers)
    return True
