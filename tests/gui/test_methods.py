"""Each method, from a sample through its views to a scored file."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from driver import shown
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QComboBox
from support import SAMPLES, cells, crescents, planted_blocks

import workbench as wb
from workbench.algorithms.methods import METHODS


def run(app, path, method, k=None):
    if isinstance(path, str):
        app.click(path)
    else:
        app.open(path)
    app.go("Cluster")
    app.choose("Method", method)
    if k:
        app.type("Clusters", k)
    app.execute()
    assert app.error == ""
    return app.project.current.model


def saved(frame, tmp_path):
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def colors(scatter):
    """Of each row's marker."""
    layer = scatter.layers[0]
    by_x = {spot.pos().x(): spot.brush().color() for spot in layer.markers.points()}
    return [by_x[x] for x in layer.cloud.x]


@pytest.mark.parametrize(
    ("method", "columns"),
    [
        ("EwKm", ["ewkm"]),
        ("BiCluster", ["bicluster"]),
        ("KPrototypes", ["kprototypes"]),
        ("Fuzzy", ["fuzzy", *(f"fuzzy_membership_{n}" for n in (1, 2, 3))]),
        ("Mixture", ["mixture", *(f"mixture_probability_{n}" for n in (1, 2, 3))]),
        ("Density", ["density"]),
    ],
)
def test_from_a_sample_to_a_scored_file(app, tmp_path, method, columns):
    options = {} if method == "Density" else {"clusters": 3}
    run(app, "Penguins", method, options.get("clusters"))
    tab = app.desk.cluster_tab
    for place in range(tab.view_bar.count()):
        app.go(tab.view_bar.tabText(place))
        assert tab.view.is_built
        assert not tab.view.message.isVisible()
    app.go("Evaluate")
    app.click("Save scores…", tmp_path / "scored.csv")
    scored, original = cells(tmp_path / "scored.csv"), cells(SAMPLES / "penguins.csv")
    assert scored[0] == original[0] + columns
    assert [row[: -len(columns)] for row in scored] == original
    getattr(wb, method)(**options).fit(wb.load_sample("penguins")).write_scores(
        tmp_path / "script.csv"
    )
    assert scored == cells(tmp_path / "script.csv")


def test_each_method_has_its_line_and_shared_options_follow(app):
    app.click("Penguins")
    app.go("Cluster")
    choice = app.find("Method", QComboBox)
    lines = [choice.itemData(place) for place in range(choice.count())]
    assert lines == [each.when_to_choose for each in METHODS.values()]
    app.type("Clusters", 4)
    app.choose("Method", "Density")
    app.choose("Method", "Fuzzy")
    assert app.find("Clusters").value() == 4


def test_one_click_goes_from_skipped_categories_to_their_modes(app, write):
    app.cluster(write("x,kind / 1.5,a / 2.5,a / 2,b / 2,a / 20.5,c / 21.5,c"), 2)
    app.click("Use KPrototypes")
    assert app.find("Method", QComboBox).currentText() == "KPrototypes"
    assert [row[:4] for row in shown(app.find("Centers"))] == [
        ["1", "4", "2.0", "a (75%)"],
        ["2", "2", "21.0", "c (100%)"],
        ["All", "6", "8.3", "a (50%)"],
    ]
    assert app.notes == []


def test_the_weights_are_drawn_and_exported(app, tmp_path):
    model = run(app, "Penguins", "EwKm", 3)
    heat = app.find("Weights").heat
    assert (heat.shades > 0).tolist() == (model.weights > 1 / 4).to_numpy().tolist()
    assert heat.write(1, 2) == f"{model.weights.iloc[1, 2]:.0%}"
    app.export(tmp_path / "weights.csv")
    written = pd.read_csv(tmp_path / "weights.csv", index_col=0)
    assert written.to_numpy() == pytest.approx(model.weights.to_numpy())
    app.click_at(app.find("Weights").viewport(), app.place(app.find("Weights"), 0.5, 1.5))
    assert app.project.selection.rows.sum() == model.sizes[2]


def test_a_chosen_bicluster_comes_to_the_front_of_its_pictures(app, tmp_path):
    frame, groups = planted_blocks((70, 45), 150, 20, 9)
    run(app, saved(frame, tmp_path), "BiCluster", 2)
    assert [row[:3] for row in shown(app.find("Biclusters"))] == [
        ["1", "70", "9"],
        ["2", "45", "9"],
    ]
    app.click_cell(app.find("Biclusters"), 1)
    assert app.find("Heat map").heat.columns[:9] == frame.attrs[2]
    block = app.find("Profiles").block
    standard = (frame - frame.mean()) / frame.std()
    assert block.profiles == pytest.approx(standard.loc[groups == 2, frame.attrs[2]].to_numpy())


def test_shared_rows_are_grayer(app, write):
    run(app, write("x,y / 0.5,1 / 0.6,2.5 / 0.7,1.5 / 4.5,2 / 9.5,1 / 9.7,2.5"), "Fuzzy", 2)
    app.click("Re-Scale")
    app.execute()
    saturations = [color.saturationF() for color in colors(app.find("Scatter"))]
    assert saturations[3] < 0.5 < min(saturations[:3] + saturations[4:])


def test_mixture_draws_ellipses_and_iterates_by_bic(app):
    run(app, "Penguins", "Mixture", 4)
    assert len(app.find("Scatter").shown.outlines) == 4
    app.click("Iterate clusters")
    app.choose("Shapes", "Each its own")
    app.execute()
    (line,) = app.find("Elbow").plotItem.listDataItems()
    ks, bics = line.getData()
    assert ks[bics.argmin()] == app.project.current.model.k == 3
    assert "BIC" in app.texts()


def test_noise_is_gray_and_other_rows_are_refused(app, tmp_path):
    model = run(app, saved(crescents()[0], tmp_path), "Density")
    gray = [QColor(color).saturationF() < 0.1 for color in colors(app.find("Scatter"))]
    assert gray == (model.labels == 0).tolist()
    assert shown(app.find("Centers"))[2][:2] == ["Noise", str(model.rest)]
    app.go("Members")
    app.choose("Cluster", "Noise")
    assert {row[0] for row in shown(app.find("Members"))} == {"0"}
    app.go("Evaluate")
    app.click("Rows typed in")
    assert "labels the rows that it was built on" in app.error


def test_stop_ends_a_library_call_and_its_process(app, tmp_path):
    app.open(
        saved(
            pd.DataFrame(np.random.default_rng(0).normal(size=(200_000, 6))).add_prefix("x"),
            tmp_path,
        )
    )
    app.go("Cluster")
    app.choose("Method", "Density")
    app.execute()
    assert "would take about" in app.error
    app.find("Run it anyway", QAbstractButton).click()
    app.qtbot.waitUntil(lambda: app.desk.tab.progress.value() > 10, timeout=60_000)
    before = set(psutil.Process().children())
    app.press(Qt.Key.Key_Escape)
    assert app.find("Execute").isEnabled()
    app.qtbot.waitUntil(lambda: len(before - set(psutil.Process().children())) == 1)


CLOSING = """
import sys, numpy, pandas, psutil
from PySide6.QtCore import QTimer
from workbench.gui import app, window
import workbench as wb

def shown(self):
    def start(desk):
        rows = pandas.DataFrame(numpy.random.default_rng(0).normal(size=(300_000, 6)))
        method = wb.Density(long_run=True)
        desk.cluster_tab.runner.start(lambda progress: method.fit(rows, progress), print)
    def close_once_it_runs():
        for child in psutil.Process().children():
            print(child.pid, flush=True)
            self.close()
    self.with_desk(start)
    QTimer(self, interval=200, timeout=close_once_it_runs).start()
    self.setVisible(True)

window.Window.show = shown
sys.exit(app.open_window())
"""


def test_closing_the_window_ends_the_program_and_its_processes(tmp_path):
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    ended = subprocess.run(
        [sys.executable, "-c", CLOSING], capture_output=True, timeout=100, env=environment
    )
    assert ended.returncode == 0
    assert not psutil.pid_exists(int(ended.stdout.split()[0]))


def test_an_order_and_a_weight_are_given_on_the_data_tab(app, write):
    app.open(write("x,q / 0.5,good / 0.7,poor / 9.5,good / 9.7,poor / 5.1,fair / 5.2,n/a"))
    columns = app.find("Columns")
    app.click_cell(columns, 1)
    app.press(Qt.Key.Key_O)
    values = app.find("Values")
    assert [values.item(place).text() for place in range(4)] == ["poor", "fair", "good", "n/a"]
    app.click("Down")
    app.click("OK")
    assert shown(columns)[1][-1] == "fair < poor < good"
    app.click("Weight…")
    app.type("Weight", "none")
    app.click("OK")
    assert any("Weight can't be" in text for text in app.texts())
    app.type("Weight", "50")
    app.click("OK")
    app.go("Cluster")
    app.type("Clusters", 3)
    app.click("Execute")
    assert [row[3] for row in shown(app.find("Centers"))[:3]] == [
        "good (3.00)",
        "poor (2.00)",
        "fair (1.00)",
    ]
