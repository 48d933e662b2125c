"""WORKBENCH_ACTIONS sets how many random actions each seed takes."""

import gc
import os
import weakref

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication
from random_user import RandomUser

from workbench.gui.jobs import fault_details
from workbench.gui.tabs import TABS


@pytest.mark.parametrize("seed", range(2))
def test_random_actions_raise_nothing_and_show_the_current_result(app, tmp_path, seed):
    fault_details.clear()
    RandomUser(app, tmp_path, seed).take(int(os.environ.get("WORKBENCH_ACTIONS", 120)))


def objects_in(window):
    for name in TABS:
        window.desk.tab_named(name).build_ahead()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return len(window.findChildren(QObject))


@pytest.mark.parametrize(
    ("sample", "tab"), [("Wholesale customers", "Cluster"), ("Faceplates", "Associate")]
)
def test_the_same_job_again_adds_nothing(app, sample, tab):
    app.click(sample)
    app.go(tab)
    app.execute()
    (result,), objects = app.project.results, objects_in(app.window)
    for _ in range(3):
        app.execute()
    assert app.project.results == [result]
    assert objects_in(app.window) == objects


def test_a_removed_result_is_let_go(app):
    app.click("Wholesale customers")
    app.go("Cluster")
    app.execute()
    points = weakref.ref(app.project.current.model.prepared.points)
    app.type("Clusters", 3)
    app.execute()
    app.desk.workspace.remove(app.project.results[0])
    app.wait()
    gc.collect()
    assert points() is None
