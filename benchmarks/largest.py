"""The window on each sample, on the largest tree, and on millions of rules."""

from functools import partial
from importlib.resources import files

from PySide6.QtCore import Qt

from benchmarks.harness import in_words
from benchmarks.stopwatch import Stopwatch
from benchmarks.tables import groups, scratch, write_csv
from benchmarks.window import time_views
from workbench.algorithms.methods import METHODS
from workbench.data.samples import SAMPLES


def tell(name, *figures):
    print(f"| {name} | {' | '.join([*figures, '', ''][:3])} |", flush=True)


def samples(watch):
    """Each method with its defaults, on each sample that it takes."""
    found = {}
    for name, sample in SAMPLES.items():
        watch.window.open_sample(name)
        watch.settle()
        for title, choose in executes(watch, "Associate" in sample.try_this):
            tab = choose()
            watch.settle()
            figures = watch.measure(tab.execute)
            if not tab.error.isVisible():
                found.setdefault(title, []).append((*figures, sample.title))
    for title, runs in found.items():
        (seconds, _, slowest), held = max(runs), max(each[1] for each in runs)
        took = in_words(round(seconds, 3))
        tell(f"{title}, on its slowest sample ({slowest})", took, f"{1000 * held:.0f} ms")


def repeats(watch):
    watch.window.open_sample("wholesale")
    watch.settle()
    tab, held = watch.go("cluster"), []
    for _ in range(200):
        watch.measure(tab.execute)
        held.append(watch.peak.megabytes())
    tell("The same KMeans 200 times", "", "", f"{held[9]:,} MB after 10, and {held[-1]:,} MB")


def executes(watch, has_baskets):
    def method(name, iterates=False):
        tab = watch.go("cluster")
        tab.form.set_values({"method": name})
        tab.form.iterate.setChecked(iterates)
        return tab

    yield "Associate", partial(watch.go, "associate")
    if not has_baskets:
        yield from ((kind.__name__, partial(method, name)) for name, kind in METHODS.items())
        yield "Iterate", partial(method, "kmeans", True)


def tree(watch, label):
    watch.window.open_path(write_csv(groups(100_000, 10, 10, 1.2), watch.folder / "tree.csv"))
    watch.settle()
    tab = watch.go("cluster")
    tab.form.set_values({"clusters": 5, "method": "hierarchical"})
    watch.time_stop(f"a tree of {label}", tab.execute)
    watch.time(f"{label}: Ward", tab.execute)
    plot, heights = tab.view.plot, tab.result.model.heights
    watch.time(f"{label}: heat map", tab.view.heat.click)

    def frames(name, step):
        watch.time_frames(
            f"{label}: {name}",
            lambda frame: (step(frame), watch.wait_for(lambda: plot.is_up_to_date)),
        )

    def drag(frame):
        plot.cut.setValue(heights[-2 - frame])
        plot.cut.sigDragged.emit(None)

    plot.cut.moving = True
    frames("drag the cut", drag)
    plot.cut.moving = False
    frames("zoom", lambda _: plot.view.scaleBy(x=0.9))
    tab.form.set_values({"method": "density", "long_run": True})
    watch.time_stop("Density", tab.execute, 2000)


def rules(watch, label):
    watch.window.open_path(files("workbench.datasets") / "charles_book_club.csv")
    watch.settle()
    tab = watch.go("associate")
    watch.settle()
    watch.time_stop(f"mining {label}", tab.execute)
    watch.time(f"{label}: mine", tab.execute)
    assert len(tab.result.model) > 4_000_000
    view = tab.rules_view
    header, bar = view.table.horizontalHeader(), view.table.verticalScrollBar()
    watch.time(f"{label}: sort", lambda: header.setSortIndicator(4, Qt.SortOrder.DescendingOrder))
    watch.time(f"{label}: hide redundant", view.filters.hide_redundant.click)
    watch.time(f"{label}: fold families", view.filters.fold.click)
    watch.time(f"{label}: clear filters", view.clear.click)
    watch.time_frames(f"{label}: scroll", lambda frame: bar.setValue(frame * bar.maximum() // 40))
    watch.time(f"{label}: save", watch.answering("rules.csv", tab.export))
    time_views(watch, label, tab)
    watch.time(f"{label}: recommend for all", lambda: watch.go("evaluate"))
    watch.time(f"{label}: save the project", watch.answering("a.mwb", watch.window.keeper.save))
    watch.time(f"{label}: open it", lambda: watch.window.open_path(watch.folder / "a.mwb"))


if __name__ == "__main__":
    with scratch() as folder:
        print("\n| Window | Time | Longest freeze | Memory |\n|---|---|---|---|")
        stopwatch = Stopwatch(folder, tell)
        stopwatch.settle()
        stopwatch.pause(2500)
        repeats(stopwatch)
        samples(stopwatch)
        tree(stopwatch, "100,000 leaves")
        rules(stopwatch, "4 million rules")
