from collections import Counter

import numpy as np
import pandas as pd
import pytest
from driver import shown
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolTip
from support import SAMPLES, cells

from workbench.algorithms import hierarchical
from workbench.plots.theme import cluster_color

LINE = "name,x / a,8 / b,10 / c,16 / d,19 / e,24 / f,29"


def grow(app, path, k, **choices):
    app.open(path)
    app.go("Cluster")
    app.choose("Method", "Hierarchical")
    app.type("Clusters", k)
    if app.find("Re-Scale").isChecked():
        app.click("Re-Scale")
    for name, text in choices.items():
        app.choose(name, text)
    app.execute()


def test_the_mall_customers_cut_by_hand_at_five(app, public, tmp_path):
    mall = pd.read_csv(public / "tables/mall_customers.csv").drop(columns=["Gender", "Age"])
    mall.to_csv(tmp_path / "mall.csv", index=False)
    grow(app, tmp_path / "mall.csv", 10, Linkage="Complete")
    plot, grown = app.find("Dendrogram"), app.project.current.model
    app.drag(plot, (100, plot.cut.value()), (100, grown.heights[-5:-3].mean()))
    assert app.find("Clusters").value() == 5
    assert app.project.current.model.growth is grown.growth
    assert app.find("Results").count() == 1
    app.go("Overview")
    app.click("Standard deviations")
    assert shown(app.find("Centers"))[0][1:3] == ["85", "9.7"]
    app.go("Evaluate")
    app.export(tmp_path / "scored.csv")
    heading, *rows = cells(tmp_path / "scored.csv")
    assert heading[-1] == "hclust"
    assert Counter(row[-1] for row in rows) == {"1": 85, "2": 39, "3": 32, "4": 23, "5": 21}


@pytest.mark.parametrize("sideways", [False, True])
def test_the_box_moves_the_cut_and_a_click_selects_a_branch(app, write, sideways):
    grow(app, write(LINE), 2)
    if sideways:
        app.click("Sideways")
    plot, turned = app.find("Dendrogram"), lambda *place: place[:: -1 if sideways else 1]
    app.type("Clusters", 3)
    app.press(Qt.Key.Key_Return)
    assert 5 < plot.cut.value() < 12
    assert app.project.current.model.labels.tolist() == [1, 1, 2, 2, 3, 3]
    bar = app.place(plot, *turned(5, 5))
    assert (
        plot.grab().toImage().pixelColor(app.place(plot, *turned(5, -0.28))).name()
        == cluster_color(2).name()
    )
    app.hover(plot, *turned(5, 5))
    assert "2 rows, joined at height 5.00" in QToolTip.text().replace("\xa0", " ")
    app.click_at(plot.viewport(), bar)
    assert np.flatnonzero(app.project.selection.rows).tolist() == [4, 5]
    assert [plot._leaf_label(place) for place in range(6)] == list("abcdef")


def test_a_deep_chain_and_equal_rows_draw_what_can_be_seen(app, tmp_path):
    values = np.concatenate([np.cumsum(np.arange(4000.0)), np.zeros(2000)])
    pd.DataFrame({"x": values}).to_csv(tmp_path / "chain.csv", index=False)
    grow(app, tmp_path / "chain.csv", 3, Linkage="Single")
    plot = app.find("Dendrogram")
    app.click("Heat map")
    assert len(plot.sight.merges) < 2000
    assert plot.sight.fine.any()
    assert plot.sight.heat[0, -1] > 2 > 0 > plot.sight.heat[0, 0]
    plot.view.setXRange(3000, 3040, padding=0)
    app.wait()
    assert (plot.sight.fine, len(plot.sight.merges) < 50) == (None, True)


def test_the_form_allows_only_pairs_that_make_sense(app):
    grow(app, SAMPLES / "penguins.csv", 3)
    app.click("Use the Gower distance")
    linkage = app.find("Linkage")
    assert (app.find("Distance").currentText(), linkage.currentText()) == (
        "Gower (mixed)",
        "Average",
    )
    assert not linkage.model().item(linkage.findText("Ward")).isEnabled()
    assert "sex=male" in app.project.current.model.centers
    app.choose("Distance", "Euclidean")
    assert (linkage.currentText(), app.find("Re-Scale").isChecked()) == ("Ward", False)
    app.type("Clusters", 5)
    app.press(Qt.Key.Key_Return)
    assert "Average tree (gower), 3 clusters" in app.find("Results").item(1).text()


def test_a_refusal_offers_two_stages_and_kmeans_can_go_on_from_the_cut(app, monkeypatch):
    monkeypatch.setattr(hierarchical, "PATIENCE_SECONDS", 0)
    grow(app, SAMPLES / "charles_book_club.csv", 4)
    assert "would take about" in app.error
    app.click("Build a two-stage tree")
    assert "Two-stage ward tree, 4 clusters" in app.find("Results").item(0).text()
    tree = app.project.current.model
    app.choose("Method", "KMeans")
    app.click("Use HClust centers")
    app.execute()
    model = app.project.current.model
    assert (model.method, model.k, model.settings["runs"]) == ("KMeans", 4, 1)
    assert (model.labels == tree.labels).mean() > 0.6
