"""The window: each action to its finished picture, and the longest that its thread is held."""

import os
import sys
import tempfile
import time
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from harness import groups
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui import app as program
from workbench.gui import reporting
from workbench.gui.jobs import Runner, wind_down
from workbench.gui.window import Window


class Stopwatch:
    def __init__(self, window):
        self.window, self.beats = window, []
        self.timer = QTimer(interval=10, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(lambda: self.beats.append(time.perf_counter()))
        self.timer.start()

    def pause(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def wait_for(self, condition):
        while not condition():
            self.pause(1)

    def settle(self):
        self.pause(1)
        runners = self.window.findChildren(Runner)
        while not self.window.desk or any(runner.busy for runner in runners):
            self.pause(2)
            if not any(runner.busy for runner in runners):
                runners = self.window.findChildren(Runner)
        self.pause(1)

    def time(self, name, action):
        self.beats = [start := time.perf_counter()]
        action()
        self.settle()
        self.beats.append(time.perf_counter())
        held = max(
            later - earlier for earlier, later in zip(self.beats, self.beats[1:], strict=False)
        )
        print(f"| {name} | {self.beats[-1] - start:.2f} s | {1000 * held:.0f} ms |", flush=True)
        self.pause(100)

    def time_stop(self, name, tab, after=300):
        tab.execute()
        self.pause(after)
        self.time(name, lambda: (tab.stop(), wind_down(10)))

    def time_frames(self, name, step, frames=40):
        self.time(
            f"{name}, {frames} frames", lambda: [(step(n), self.pause(1)) for n in range(frames)]
        )


def clustering(watch, label, folder):
    window, desk = watch.window, watch.window.desk
    tab, rows = desk.cluster_tab, desk.data_tab.rows
    window.tab_bar.setCurrentIndex(0)
    watch.time(
        f"{label}: sort the rows",
        lambda: rows.horizontalHeader().setSortIndicator(3, Qt.SortOrder.AscendingOrder),
    )
    watch.time(f"{label}: select all", rows.selectAll)
    desk.stop()
    window.tab_bar.setCurrentIndex(desk.indexOf(tab))
    for iterate, name in ((True, "Iterate"), (False, "KMeans")):
        tab.form.iterate.setChecked(iterate)
        watch.time(f"{label}: {name}", tab.execute)
    views = {view.title: view for view in tab.views}
    for title in ("Matrix", "Members", "Scatter"):
        watch.time(f"{label}: {title}", lambda title=title: tab.show_view(views[title]))
    view = views["Scatter"].scatter.view
    watch.time_frames(f"{label}: pan", lambda _: view.translateBy(x=view.viewPixelSize()[0] * 3))
    tab.view_bar.setCurrentIndex(0)
    tab.form.iterate.setChecked(True)
    watch.time_stop(f"{label}: Stop", tab)
    scoring = desk.evaluate_tab
    watch.time(f"{label}: score", lambda: window.tab_bar.setCurrentIndex(desk.indexOf(scoring)))
    watch.time(
        f"{label}: save",
        lambda: desk.workspace.write_sheet(scoring.score.scores.sheet, folder / "scored.csv"),
    )
    for view in scoring.views[1:]:
        watch.time(f"{label}: {view.title}", lambda view=view: scoring.show_view(view))
    scoring.show_view(sheet := scoring.views[2])
    watch.settle()
    watch.time(f"{label}: a click on the sheet", lambda: sheet.averages.picked.emit(1, False))
    desk.stop()
    scoring.show_view(scoring.score)
    reporting.ask_to_save = lambda *_: folder / "report.pdf"
    watch.time(f"{label}: a PDF report", scoring.save_report)


def preparing(watch, label):
    window, desk = watch.window, watch.window.desk
    explore, transform = desk.explore_tab, desk.transform_tab
    watch.time(f"{label}: Explore", lambda: window.tab_bar.setCurrentIndex(desk.indexOf(explore)))
    for view in [*explore.views[1:], explore.views[0]]:
        watch.time(f"{label}: Explore, {view.title}", lambda view=view: explore.show_view(view))
    watch.time(
        f"{label}: preview Log", lambda: window.tab_bar.setCurrentIndex(desk.indexOf(transform))
    )
    watch.time(f"{label}: add Log", transform.execute)
    watch.time(f"{label}: undo", desk.workspace.undo)


def keeping(watch, label, folder):
    window, path = watch.window, folder / f"{label}.mwb"
    log = window.desk.indexOf(window.desk.tabs["log"])
    watch.time(f"{label}: Log", lambda: window.tab_bar.setCurrentIndex(log))
    window.keeper.path = path
    watch.time(f"{label}: save the project", window.keeper.save)
    watch.time(f"{label}: open the project", lambda: window.open_path(path))
    watch.pause(2000)


def lessons(watch):
    window, tab = watch.window, watch.window.desk.tabs["learn"]
    window.tab_bar.setCurrentIndex(window.desk.indexOf(tab))
    for lesson in tab.lessons:
        tab.show_lesson(lesson)
        watch.settle()
        lesson.example.setCurrentIndex(lesson.example.count() - 1)
        watch.time(f"A million rows: the lesson {lesson.title}", lesson.load)
        watch.time_frames(f"The lesson {lesson.title}: step", lambda _: tab.step(1), 10)


def other_methods(watch, label, names):
    window, tab = watch.window, watch.window.desk.cluster_tab
    window.tab_bar.setCurrentIndex(window.desk.indexOf(tab))
    tab.form.iterate.setChecked(False)
    for name in names:
        tab.form.set_values({"method": name, "clusters": 5})
        watch.time(f"{label}: {name}", tab.execute)
    tab.form.set_values({"method": "kmeans", "clusters": 10})


def tree(watch, label):
    window, desk = watch.window, watch.window.desk
    tab = desk.cluster_tab
    window.tab_bar.setCurrentIndex(desk.indexOf(tab))
    tab.form.set_values({"clusters": 5, "linkage": "single", "method": "hierarchical"})
    watch.time_stop(f"{label}: Stop", tab)
    tab.form.set_values({"linkage": "ward"})
    watch.time(f"{label}: Ward", tab.execute)
    plot, heights = tab.view.plot, tab.result.model.heights
    watch.time(f"{label}: heat map", tab.view.heat.click)

    def frames(name, step):
        watch.time_frames(
            f"{label}: {name}",
            lambda frame: (step(frame), watch.wait_for(lambda: plot.is_up_to_date)),
        )

    plot.cut.moving = True
    frames(
        "drag the cut",
        lambda frame: (plot.cut.setValue(heights[-2 - frame]), plot.cut.sigDragged.emit(None)),
    )
    plot.cut.moving = False
    frames("zoom", lambda _: plot.view.scaleBy(x=0.9))


def rules(watch, label):
    window, desk = watch.window, watch.window.desk
    tab = desk.associate_tab
    watch.time(
        f"{label}: read the baskets", lambda: window.tab_bar.setCurrentIndex(desk.indexOf(tab))
    )
    watch.time(f"{label}: mine", tab.execute)
    print(f"| ({tab.result.model.title}) | | |")
    view = tab.rules_view
    header = view.table.horizontalHeader()
    watch.time(f"{label}: sort", lambda: header.setSortIndicator(4, Qt.SortOrder.DescendingOrder))
    watch.time(f"{label}: hide redundant", view.filters.hide_redundant.click)
    watch.time(f"{label}: fold", view.filters.fold.click)
    watch.time(f"{label}: clear filters", view.clear.click)
    bar = view.table.verticalScrollBar()
    watch.time_frames(f"{label}: scroll", lambda frame: bar.setValue(frame * bar.maximum() // 40))
    for other in tab.views[1:4]:
        watch.time(f"{label}: {other.title}", lambda other=other: tab.show_view(other))
    scoring = desk.evaluate_tab
    watch.time(
        f"{label}: recommend for all", lambda: window.tab_bar.setCurrentIndex(desk.indexOf(scoring))
    )


def main(folder):
    groups(1_000_000, 12, 10, 1.2).round(3).to_csv(folder / "million.csv", index=False)
    os.environ["XDG_CONFIG_HOME"] = str(folder)
    app = QApplication(sys.argv)
    window = Window()
    program.share_the_interpreter(app, window)
    window.show()
    watch = Stopwatch(window)
    watch.settle()
    watch.pause(1000)
    print("\n| Window | Time | Longest freeze |\n|---|---|---|")
    watch.time("Wholesale: open", lambda: window.open_sample("wholesale"))
    preparing(watch, "Wholesale")
    clustering(watch, "Wholesale", folder)
    keeping(watch, "Wholesale", folder)
    window.open_sample("penguins")
    watch.settle()
    others = ["EwKm", "BiCluster", "KPrototypes", "Fuzzy", "Mixture"]
    other_methods(watch, "Penguins", [*others, "Mixture", "Density"])
    watch.time("A million rows: open", lambda: window.open_path(folder / "million.csv"))
    preparing(watch, "A million rows")
    clustering(watch, "A million rows", folder)
    keeping(watch, "A million rows", folder)
    lessons(watch)
    other_methods(watch, "A million rows", others)
    tab = window.desk.cluster_tab
    tab.form.set_values({"method": "density", "long_run": True})
    watch.time_stop("A million rows: Stop inside HDBSCAN", tab, 3000)
    window.desk.workspace.write_sheet(
        replace(window.desk.data_tab.rows.unsorted, rows=np.arange(100_000)), folder / "book.xlsx"
    )
    watch.settle()
    watch.time("A workbook of 100,000 rows: open", lambda: window.open_path(folder / "book.xlsx"))
    groups(100_000, 10, 10, 1.2).round(3).to_csv(folder / "tree.csv", index=False)
    window.open_path(folder / "tree.csv")
    watch.settle()
    tree(watch, "100,000 leaves")
    for label, name in (
        ("Groceries", "grocery_baskets"),
        ("Millions of rules", "charles_book_club"),
    ):
        window.open_path(files("workbench.datasets") / f"{name}.csv")
        watch.settle()
        rules(watch, label)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
