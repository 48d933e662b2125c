import threading

import numpy as np
import pytest
from driver import shown
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QToolTip
from support import SAMPLES, cells, planted

from workbench.algorithms.kmeans import KMeans
from workbench.data.columns import Role
from workbench.gui.views import points
from workbench.plots.theme import DARK, cluster_color

FRUIT = "name,zinc,apples / a,1,900 / b,2,910 / gap,,5 / c,3,920 / d,11,100 / e,12,110 / f,13,120"


def test_centers_in_original_and_scaled_units(app, write, tmp_path):
    app.cluster(write(FRUIT), 2)
    centers = app.find("Centers")
    assert [row[:4] for row in shown(centers)] == [
        ["1", "3", "2.0", "910"],
        ["2", "3", "12.0", "110"],
        ["All", "6", "7.0", "510"],
    ]
    assert centers.model().index(1, 0).data(Qt.ItemDataRole.DecorationRole) == cluster_color(1)
    app.export(tmp_path / "centers.csv")
    assert cells(tmp_path / "centers.csv")[1][:4] == ["1", "3", "2", "910"]
    app.click("Scaled")
    assert shown(centers)[0][2:4] == ["-0.901", "0.913"]


def test_a_note_fills_the_blanks_in_one_click(app, write):
    app.cluster(write(FRUIT), 2)
    assert app.notes == ["left-out"]
    app.click("Fill them")
    assert app.notes == ["filled"]
    assert shown(app.find("Centers"))[-1][1] == "7"
    assert app.find("Results").count() == 2


def test_an_error_leaves_the_result_standing(app, write):
    app.cluster(write(FRUIT), 2)
    app.type("Clusters", 9)
    app.execute()
    assert "only 6 different rows" in app.error
    assert len(shown(app.find("Centers"))) == 3


def test_a_view_that_fails_says_why(app, write, monkeypatch):
    app.cluster(write(FRUIT), 2)
    monkeypatch.setattr(points, "column_axis", lambda *_: 1 / 0)
    app.go("Scatter")
    assert any(text.startswith("This view can't be drawn") for text in app.texts())
    app.go("Members")
    assert len(shown(app.find("Members"))) == 6


def test_esc_stops_the_job_and_drops_its_result(app, write, monkeypatch):
    ended = threading.Event()

    def endless(method, table, progress):
        try:
            while not ended.wait(0.001):
                progress(0.5)
        finally:
            ended.set()

    app.open(write(FRUIT))
    app.go("Cluster")
    monkeypatch.setattr(KMeans, "fit", endless)
    app.qtbot.keyClick(app.window, Qt.Key.Key_F2)
    app.qtbot.waitUntil(lambda: app.find("Stop").isVisible() and app.find("Progress").value() > 0)
    app.press(Qt.Key.Key_Escape)
    assert ended.wait(10)
    assert app.find("Execute").isVisible()
    assert (app.project.results, app.error) == ([], "")


def test_results_go_out_of_date_and_come_back(app, write):
    app.cluster(write(FRUIT), 2)
    columns = app.desk.data_tab.columns
    for place, role, stale in [
        (0, Role.IGNORE, False),
        (1, Role.IGNORE, True),
        (1, Role.INPUT, False),
    ]:
        columns.selectRow(place)
        columns.assign(role)
        app.wait()
        assert ("out-of-date" in app.notes) == stale
        assert ("out of date" in app.find("Results").item(0).text()) == stale


def test_one_selection_across_plots_and_tables(app, write, tmp_path):
    app.cluster(write(FRUIT), 2)
    app.go("Scatter")
    app.drag(app.find("Scatter"), (10, 300), (12.5, 80))
    assert np.flatnonzero(app.project.selection.rows).tolist() == [4, 5]
    app.go("Members")
    app.click("Selected only")
    assert [row[:2] for row in shown(app.find("Members"))] == [["2", "d"], ["2", "e"]]
    app.trigger("Export Selected Rows…", tmp_path / "selected.csv")
    assert cells(tmp_path / "selected.csv")[1:] == [
        ["d", "11", "100", "2"],
        ["e", "12", "110", "2"],
    ]
    app.go("Data")
    app.click_cell(app.find("Rows"), 3)
    app.go("Cluster")
    app.go("Matrix")
    matrix = app.find("Scatter matrix")
    assert np.flatnonzero(matrix.selected).tolist() == [2]
    app.drag(matrix, (0.5, -1.5), (0.99, -1.99))
    assert np.flatnonzero(app.project.selection.rows).tolist() == [4, 5, 6]
    app.press(Qt.Key.Key_Escape)
    assert app.project.selection is None


def test_scatter_axes_extras_and_hover(app):
    app.cluster(SAMPLES / "utilities.csv", 4)
    app.go("Scatter")
    app.choose("Across", "Sales")
    app.choose("Up", "Cost")
    scatter = app.find("Scatter")
    app.hover(scatter, 17441, 173)
    assert "Company: Nevada" in QToolTip.text().replace("\xa0", " ")
    for name in ("Principal components", "Outlines", "Spokes", "Labels"):
        app.click(name)
    assert scatter.getAxis("bottom").labelText == "Component 1 (27% of the variance)"
    assert "Nevada" in [
        item.toPlainText() for item in scatter.scene().items() if hasattr(item, "toPlainText")
    ]


def test_many_rows_are_an_image_until_zoomed_in(app, tmp_path):
    frame = planted((30_000, 20_000), columns=2)[0]
    frame.iloc[7] = (30, 30)
    frame.to_csv(tmp_path / "many.csv", index=False)
    app.cluster(tmp_path / "many.csv", 2)
    app.go("Scatter")
    scatter = app.find("Scatter")
    layer = scatter.layers[0]
    assert layer.image.isVisible()
    assert 7 in layer.frame.markers
    scatter.view.setRange(xRange=(14, 16), yRange=(-1, 1))
    app.qtbot.waitUntil(lambda: not layer.image.isVisible())
    inside = frame["x0"].between(14, 16) & frame["x1"].between(-1, 1)
    assert set(np.flatnonzero(inside)) <= set(layer.frame.markers)


def test_suggestions_and_the_table_pick_a_k(app):
    app.click("Penguins")
    app.go("Cluster")
    app.click("Iterate clusters")
    app.execute()
    assert app.project.current.model.k == 3
    app.click("Use 2 clusters")
    assert app.project.current.model.k == 2
    app.click_cell(app.find("Iterate"), 3)
    assert [result.model.k for result in app.project.results] == [3, 2, 4]


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_plots_can_be_saved(app, write, tmp_path, suffix):
    app.cluster(write(FRUIT), 2)
    path = tmp_path / f"sizes.{suffix}"
    app.trigger("Save as PNG, SVG or PDF…", path, within=app.find("Sizes"))
    if suffix == "pdf":
        assert path.read_bytes().startswith(b"%PDF")
    else:
        image = QImage(str(path))
        bars = [
            image.pixelColor(int(image.width() * share), image.height() // 2)
            for share in (0.38, 0.72)
        ]
        assert [bar.name() for bar in bars] == [cluster_color(code).name() for code in (0, 1)]


def test_text_stays_text(app, write):
    app.cluster(write("<b>x & y,age<30,<i>k / 1,2,a / 2,3,a / 9,9,b / 8,7,b"), 2)
    axes = [
        app.find("Scatter").getAxis(side).label.toPlainText().strip() for side in ("bottom", "left")
    ]
    assert axes == ["<b>x & y", "age<30"]
    for label in app.window.findChildren(QLabel):
        assert "<" not in label.text() or label.textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;x" in app.find("Results").item(0).toolTip()


def test_dark_reaches_the_plots(app, write):
    app.cluster(write(FRUIT), 2)
    app.trigger("Dark")
    assert app.find("Scatter").grab().toImage().pixelColor(2, 2).name() == DARK.card


def test_every_option_has_a_tooltip_and_fits_the_screen(app, write):
    app.cluster(write(FRUIT), 2)
    for title in ("Data", "Evaluate", "Cluster", "Scatter", "Matrix", "Members"):
        app.go(title)
        for kind in (QAbstractButton, QComboBox, QAbstractSpinBox):
            for widget in app.desk.findChildren(kind):
                if widget.isVisible() and widget.objectName() not in (
                    "link",
                    "quiet",
                    "qt_tableview_cornerbutton",
                ):
                    assert widget.accessibleName()
                    assert widget.toolTip(), widget.accessibleName()
        assert app.window.size().toTuple() == (1280, 720)


def test_choosing_a_result_shows_its_options(app):
    app.click("Penguins")
    app.go("Cluster")
    app.type("Clusters", 4)
    app.execute()
    app.choose("Method", "Hierarchical")
    app.type("Clusters", 3)
    app.execute()
    app.click_cell(app.find("Results"), 0)
    assert (app.find("Method").currentText(), app.find("Clusters").value()) == ("KMeans", 4)
    app.click_cell(app.find("Results"), 1)
    assert (app.find("Method").currentText(), app.find("Clusters").value()) == ("Hierarchical", 3)
    assert [each.k for each in app.project.models] == [4, 3]


def test_a_word_in_place_of_a_number_is_told_beside_the_options(app):
    app.click("Penguins")
    app.go("Cluster")
    app.choose("Method", "Fuzzy")
    app.type("Fuzziness", "high")
    app.execute()
    assert app.error.startswith("Fuzziness can't be 'high'.")


def test_measures_show_whole_or_not_at_all(app):
    app.click("Penguins")
    app.go("Cluster")
    app.choose("Method", "Mixture")
    app.execute()
    app.window.enlarge(0.3)
    app.wait()
    shown = [each for each in app.desk.tab.measures.findChildren(QLabel) if each.isVisible()]
    assert all(each.width() >= each.sizeHint().width() for each in shown)
    app.window.enlarge(-0.3)
    assert 0 < len(shown) < len(app.project.current.model.measures())


def test_a_remedy_keeps_the_chosen_k(app):
    app.click("Penguins")
    app.go("Cluster")
    app.click("Iterate clusters")
    app.execute()
    app.click("Use 2 clusters")
    app.click("Fill them")
    assert (app.project.current.model.k, app.notes) == (2, ["filled"])


def test_clusters_sort_by_number(app):
    app.cluster(SAMPLES / "wholesale.csv", 10)
    app.click_heading(app.find("Centers"), 0)
    assert [row[0] for row in shown(app.find("Centers"))] == [*map(str, range(1, 11)), "All"]
