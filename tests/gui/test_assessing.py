import numpy as np
import pandas as pd
import pytest
from driver import shown
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget
from support import SAMPLES, crescents, planted

WHOLESALE = pd.read_csv(SAMPLES / "wholesale.csv")


@pytest.fixture
def wholesale(app):
    app.trigger("Wholesale customers")
    app.go("Cluster")
    app.type("Clusters", 4)
    app.execute()
    app.go("Evaluate")
    return app


def labels(app):
    return app.project.current.model.labels.astype(int)


def told(app, words):
    return any(words in text for text in app.texts())


def test_which_segments_the_best_retail_customers_belong_to(wholesale, tmp_path):
    app = wholesale
    app.go("Segments")
    app.choose("Only where", "Channel")
    app.choose("Is", "2")
    retail = WHOLESALE["Channel"] == 2
    counts = labels(app)[retail].value_counts().reindex(range(1, 5), fill_value=0)
    assert app.find("Sizes").selected[1:].tolist() == counts.tolist()
    averages = app.find("Averages")
    grocery = next(chart for chart in averages.charts if chart.title == "Grocery")
    means = WHOLESALE["Grocery"][retail].groupby(labels(app)).mean().reindex(range(1, 5))
    np.testing.assert_allclose(grocery.values, means)
    best = int(means.idxmax())
    bar = next(
        room for room, chart, code in averages.targets if chart is grocery and code == best - 1
    )
    app.click_at(averages.viewport(), bar.center().toPoint())
    chosen = retail & (labels(app) == best)
    assert told(app, f"{chosen.sum()} of 440 rows: Channel = 2, cluster {best}")
    assert app.project.selection.rows.tolist() == chosen.tolist()
    app.export(tmp_path / "best.csv")
    saved = pd.read_csv(tmp_path / "best.csv")
    assert saved["Grocery"].tolist() == WHOLESALE["Grocery"][chosen].tolist()
    assert WHOLESALE["Grocery"].max() in saved["Grocery"].tolist()


def test_a_drag_narrows_the_sheet_and_escape_clears_it(wholesale):
    app = wholesale
    app.go("Segments")
    app.choose("Across", "Fresh")
    app.choose("Up", "Milk")
    app.choose("Only where", "Region")
    app.choose("Is", "3")
    app.drag(app.find("Scatter"), (66_000, 60_000), (115_000, 0))
    assert [row[4] for row in shown(app.find("Rows of the segments"))] == [
        "76237",
        "112151",
        "68951",
    ]
    app.press(Qt.Key.Key_Escape)
    assert app.find("Rows of the segments").model().rowCount() == 440
    assert app.find("Only where", QComboBox).currentText() == "Any row"


def test_a_name_appears_everywhere(wholesale, tmp_path):
    app = wholesale
    app.go("Profile")
    app.click_cell(app.find("Segments", QListWidget), 1)
    app.type("Name", "<b>Shops")
    app.press(Qt.Key.Key_Return)
    segments, name = app.find("Segments", QListWidget), app.find("Name", QLineEdit)
    assert segments.item(1).text().startswith("2 <b>Shops\n")
    assert segments.currentItem().text().startswith(f"3 {name.selectedText()}\n")
    app.go("Score")
    app.export(tmp_path / "scored.csv")
    assert (pd.read_csv(tmp_path / "scored.csv")["kmeans_name"] == "<b>Shops").tolist() == (
        labels(app) == 2
    ).tolist()
    app.go("Cluster")
    assert shown(app.find("Centers"))[1][-1] == "<b>Shops"
    app.go("Members")
    assert app.find("Cluster", QComboBox).itemText(2) == "2 <b>Shops"


def test_the_profile_shows_charts_averages_examples_and_rules(wholesale):
    app = wholesale
    app.go("Profile")
    app.click_cell(app.find("Segments", QListWidget), 1)
    own = WHOLESALE[labels(app) == 2]
    standing = (
        ((own.mean() - WHOLESALE.mean()) / WHOLESALE.std())[2:].abs().sort_values(ascending=False)
    )
    assert [each.shown.title for each in app.find("Inputs").panels] == standing.index.tolist()
    assert [each.shown.title for each in app.find("Columns that were not used").panels] == [
        "Channel",
        "Region",
    ]
    app.click("Averages")
    app.choose("Statistic", "Median")
    table = next(
        each
        for each in app.window.findChildren(type(app.desk.data_tab.rows))
        if each.name == "averages"
    )
    assert {row[0]: row[4] for row in shown(table)}["Milk"] == f"{own['Milk'].median():,.0f}"
    app.click("Examples")
    assert {int(row[3]) for row in shown(app.find("Typical"))} < set(own["Fresh"])
    app.click("In short rules")
    assert told(app, "rows that the tree didn't see")


def test_trust_and_compare_on_penguins(app, tmp_path):
    app.trigger("Penguins")
    app.go("Cluster")
    app.type("Clusters", 3)
    app.execute()
    app.go("Evaluate")
    app.go("Trust")
    assert dict(shown(app.find("Measures")))["Calinski-Harabasz"] == "442"
    assert [row[3] for row in shown(app.find("Trust"))] == ["solid"] * 3
    app.go("Compare")
    assert told(app, "adjusted Rand index is 0.79, and 29 of 342 rows")
    app.click_at(app.find("Cross table").viewport(), app.place(app.find("Cross table"), 2.5, 1.5))
    assert app.project.selection.rows.sum() == 123
    app.export(tmp_path / "cross.csv")
    assert pd.read_csv(tmp_path / "cross.csv")["Gentoo"].tolist() == [0, 123, 0]


def test_a_new_file_is_judged_and_refitted(app, tmp_path):
    planted()[0].to_csv(tmp_path / "old.csv", index=False)
    frame, groups = planted((40, 80, 120), seed=1)
    (frame + 3).to_csv(tmp_path / "new.csv", index=False)
    app.cluster(tmp_path / "old.csv", 3)
    names = app.project.current.model.naming
    app.go("Evaluate")
    app.click("Another file", tmp_path / "new.csv")
    assert told(app, "Time to refit")
    assert [row[2:] for row in shown(app.find("Shares"))] == [
        ["50%", "17%"],
        ["33%", "33%"],
        ["17%", "50%"],
    ]
    app.click("Refit on this file")
    assert told(app, "No need to refit")
    assert (labels(app).tolist(), app.project.current.model.naming) == (groups.tolist(), names)


@pytest.mark.parametrize("method", ["Hierarchical", "BiCluster", "KPrototypes", "Fuzzy", "Density"])
def test_every_view_works_for_every_kind_of_result(app, tmp_path, method):
    frame, groups = crescents(200, 30)
    frame.assign(known=np.array([*"abc"])[groups]).to_csv(tmp_path / "shapes.csv", index=False)
    app.open(tmp_path / "shapes.csv")
    app.go("Cluster")
    app.choose("Method", method)
    app.execute()
    app.go("Evaluate")
    for view in ("Profile", "Segments", "Trust", "Compare"):
        app.go(view)
        assert app.desk.tab.view.has_content, app.desk.tab.view.message.text()


def test_a_clicked_bar_stays_a_filter_when_the_sheet_is_drawn_again(wholesale):
    app = wholesale
    app.go("Segments")
    app.find("Sizes").picked.emit(1)
    app.wait()
    app.execute()
    app.find("Sizes").picked.emit(0)
    app.wait()
    assert app.project.selection.rows.tolist() == (labels(app) == 1).tolist()


def test_removing_the_last_result_leaves_no_scores_to_save(wholesale, tmp_path):
    wholesale.desk.workspace.remove(wholesale.project.current)
    wholesale.export(tmp_path / "scores.csv")
    assert "no scores" in wholesale.error and not (tmp_path / "scores.csv").exists()
