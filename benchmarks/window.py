"""Each action of the window on one table."""

from functools import partial

from PySide6.QtCore import Qt

from benchmarks.harness import cell
from benchmarks.stopwatch import Stopwatch
from benchmarks.tables import case_asked_for
from workbench.algorithms.methods import METHODS
from workbench.core.notes import Remedy
from workbench.data.columns import Role


def time_views(watch, title, tab):
    offered = [tab.view_bar.tabText(place) for place in range(tab.view_bar.count())]
    for place, name in enumerate(offered):
        if place != tab.view_bar.currentIndex():
            watch.time(f"{title}: {name}", partial(tab.view_bar.setCurrentIndex, place))


def view_of(tab, title):
    view = next(each for each in tab.views if each.title == title)
    tab.show_view(view)
    return view


def opening(watch, case):
    watch.time("Open", lambda: watch.window.open_path(case.path))
    tab = watch.go("data")
    ascending = Qt.SortOrder.AscendingOrder
    watch.time("Sort rows", lambda: tab.rows.horizontalHeader().setSortIndicator(3, ascending))
    bar = tab.rows.verticalScrollBar()
    watch.time_frames("Scroll rows", lambda frame: bar.setValue(frame * bar.maximum() // 40))
    watch.time("Select all rows", tab.rows.selectAll)
    watch.desk.stop()
    others = dict.fromkeys(tab.project.data.by_name.keys() - set(case.numbers), Role.IGNORE)
    watch.time("Change roles", lambda: tab.workspace.apply(Remedy("", "roles", others)))


def preparing(watch):
    watch.time("Explore", lambda: watch.go("explore"))
    time_views(watch, "Explore", watch.desk.tab)
    watch.time("Transform: preview", lambda: watch.go("transform"))
    watch.time("Transform: add Log", watch.desk.tab.execute)
    watch.time("Transform: undo", watch.desk.workspace.undo)


def clustering(watch):
    tab = watch.go("cluster")
    for name, kind in reversed(METHODS.items()):
        tab.form.set_values({"method": name})
        watch.time(kind.__name__, tab.execute)
        watch.time_stop(kind.__name__, tab.execute)
    tab.form.iterate.setChecked(True)
    watch.time("Iterate", tab.execute)
    watch.time_stop("Iterate", tab.execute)
    time_views(watch, "Cluster", tab)
    scatter = view_of(tab, "Scatter").scatter
    watch.settle()
    plane = scatter.view
    watch.time_frames("Pan", lambda _: plane.translateBy(x=3 * plane.viewPixelSize()[0]))
    watch.time_frames("Zoom", lambda _: plane.scaleBy((0.97, 0.97)))
    box = scatter.visible_box()
    watch.time(
        "Select by dragging", lambda: scatter.select_box(box, plane.viewRect().center(), False)
    )
    watch.time("Save a picture", watch.answering("scatter.png", tab.export))
    watch.desk.stop()


def evaluating(watch, case):
    watch.time("Evaluate: Score", lambda: watch.go("evaluate"))
    tab = watch.desk.tab
    watch.time("Save scores", watch.answering("scored.csv", tab.export))
    watch.time_stop("saving scores", tab.export, 100)
    watch.time(
        "Score another file", watch.answering(case.path.name, tab.score.source.choose_file.click)
    )
    time_views(watch, "Evaluate", tab)
    sheet = view_of(tab, "Segments")
    watch.settle()
    watch.time("A click on Segments", lambda: sheet.averages.picked.emit(1, False))
    watch.desk.stop()
    watch.time("Save a PDF report", watch.answering("report.pdf", tab.save_report))


def associating(watch, case):
    few = dict.fromkeys(case.numbers[10:], Role.IGNORE)
    watch.desk.workspace.apply(Remedy("", "roles", few))
    watch.settle()
    watch.time("Associate: read baskets", lambda: watch.go("associate"))
    watch.time("Associate", watch.desk.tab.execute)
    time_views(watch, "Associate", watch.desk.tab)


def keeping(watch):
    window = watch.window
    watch.time("Log", lambda: watch.go("log"))
    watch.time("Learn", lambda: watch.go("learn"))
    watch.time_frames("Learn: step", lambda _: watch.desk.tab.step(1), 10)
    watch.go("cluster")
    watch.time("Dark look", lambda: window.set_look("dark"))
    watch.time("Save the project", watch.answering("a.mwb", window.keeper.save))
    watch.time("Open the project", lambda: window.open_path(watch.folder / "a.mwb"))
    watch.time("New project", window.keeper.new)


if __name__ == "__main__":
    with case_asked_for() as asked:
        stopwatch = Stopwatch(asked.path.parent, cell)
        stopwatch.settle()
        stopwatch.pause(2500)
        opening(stopwatch, asked)
        preparing(stopwatch)
        clustering(stopwatch)
        evaluating(stopwatch, asked)
        associating(stopwatch, asked)
        keeping(stopwatch)
