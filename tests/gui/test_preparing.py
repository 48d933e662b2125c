import numpy as np
import pandas as pd
import pytest
from driver import shown
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit
from support import SAMPLES, cells, invoice_lines

import workbench as wb

CONTROL = Qt.KeyboardModifier.ControlModifier
PCA_CREDIT_CARDS = [
    *(4.629300087, 3.463632292, 1.516116732, 1.287513461, 1.067025087, 0.9711736423),
    *(0.8357519394, 0.7158248251, 0.6258884378, 0.523856343, 0.4018466159, 0.3016717348),
    *(0.242540745, 0.2003721529, 0.1713765196, 0.04609765419, 1.173078153e-05),
]


@pytest.fixture
def wholesale(app):
    app.trigger("Wholesale customers")
    return app


def steps(app):
    return [step.title for step in app.project.data.steps]


def add_step(app, title, **typed):
    app.go("Transform")
    app.choose("Step", title)
    for name, text in typed.items():
        app.type(name.replace("_", " "), text)
    if editor := app.desk.tab.form.editors.get(wb.Formula):
        editor.completer.popup().hide()
    app.click("Execute")


def test_the_list_of_columns_follows_the_steps(wholesale):
    app = wholesale
    columns = app.find("Columns")
    app.click_heading(columns, 0)
    add_step(app, "Formula", Name="Food", Formula="Fresh + Milk")
    assert columns.verticalHeader().count() == 9
    assert "Food" in [row[0] for row in shown(columns)]
    app.go("Data")
    app.click_heading(columns, 0)
    app.trigger("Undo Step")
    assert columns.verticalHeader().count() == len(shown(columns)) == 8


def cluster(app, k):
    app.go("Cluster")
    app.type("Clusters", k)
    app.execute()
    return app.project.current.model


def pause(app):
    app.qtbot.wait(260)
    app.wait()


def test_wholesale_gains_food_is_logged_and_a_raw_file_scores_the_same(wholesale, tmp_path):
    app = wholesale
    add_step(app, "Formula", Name="Food", Formula="Fresh + Milk + Grocery + Frozen + Delicassen")
    add_step(app, "Log")
    model = cluster(app, 4)
    frame = pd.read_csv(SAMPLES / "wholesale.csv").iloc[:, 2:]
    frame["Food"] = frame.drop(columns="Detergents_Paper").sum(axis=1)
    assert model.labels.tolist() == wb.KMeans(clusters=4).fit(np.log1p(frame)).labels.tolist()
    assert shown(app.find("Centers"))[0][8] == f"{frame['Food'][model.labels == 1].mean():,.0f}"
    app.trigger("Save Model…", tmp_path / "model.json")
    app.trigger("Open Model…", tmp_path / "model.json")
    app.click("Another file", SAMPLES / "wholesale.csv")
    app.export(tmp_path / "scored.csv")
    scored = pd.read_csv(tmp_path / "scored.csv")
    assert scored["kmeans"].tolist() == model.labels.tolist()
    assert scored[frame.columns].equals(frame)


def test_credit_cards_are_filled_reduced_and_clustered(app, public, tmp_path):
    app.open(public / "tables/credit_cards.csv")
    app.go("Explore")
    app.go("Components")
    app.trigger("Save as CSV, xlsx or Parquet…", tmp_path / "scree.csv", app.find("Scree plot"))
    np.testing.assert_allclose(
        pd.read_csv(tmp_path / "scree.csv")["variance"], PCA_CREDIT_CARDS, 1e-6
    )
    assert any("314 of 8,950 rows" in text for text in app.texts())
    add_step(app, "Fill blanks")
    add_step(app, "Principal components", Components=5)
    model = cluster(app, 4)
    assert model.preparation.inputs == ("PC1", "PC2", "PC3", "PC4", "PC5")
    assert model.sizes.sum() == 8950
    assert app.find("Centers").model().headerData(2, Qt.Orientation.Horizontal) == "BALANCE"


def test_invoice_lines_become_customers_and_are_clustered(app, tmp_path):
    lines = invoice_lines()
    lines.to_csv(tmp_path / "lines.csv", index=False)
    app.open(tmp_path / "lines.csv")
    add_step(app, "Customers from lines", As_of="2025-01-01")
    assert any("days counted to 2025-01-01" in text for text in app.texts())
    cluster(app, 3)
    app.go("Evaluate")
    app.export(tmp_path / "scored.csv")
    scored = pd.read_csv(tmp_path / "scored.csv", index_col=0)
    groups = lines.assign(money=lines["Quantity"] * lines["UnitPrice"]).groupby(
        "CustomerID", sort=False
    )
    assert scored["Frequency"].tolist() == groups["InvoiceNo"].nunique().tolist()
    np.testing.assert_allclose(scored["Money"], groups["money"].sum())
    assert set(scored["kmeans"]) == {1, 2, 3}


def test_steps_are_edited_moved_removed_undone_and_redone(wholesale):
    app = wholesale
    add_step(app, "Winsorize")
    add_step(app, "Square root")
    listed = app.find("Steps")
    app.click_cell(listed, 0)
    app.type("Upper", 50)
    app.click("Execute")
    assert app.project.data.frame["Fresh"].max() == pytest.approx(8504**0.5)
    app.click_cell(listed, 1)
    app.click("Up")
    assert steps(app) == ["Square root", "Winsorize"]
    app.click("Remove")
    assert app.project.data.frame["Fresh"].max() == 8504
    for _ in range(3):
        app.trigger("Undo Step")
    assert [step.values().get("upper") for step in app.project.data.steps] == [99, None]
    app.click("Redo")
    assert app.project.data.steps[0].upper == 50


def test_a_preview_changes_nothing_until_execute(wholesale, tmp_path):
    app = wholesale
    app.go("Transform")
    before, after = (app.find("Before and after").panels[place] for place in (0, 6))
    assert (before.caption, after.caption) == ("skew 2.6", "log, skew -1.6")
    assert steps(app) == []
    app.execute()
    app.execute()
    assert "last step already" in app.error
    app.export(tmp_path / "prepared.csv")
    assert float(cells(tmp_path / "prepared.csv")[1][2]) == pytest.approx(np.log(12670))


def test_a_new_formula_reads_original_units(wholesale):
    add_step(wholesale, "Log")
    add_step(wholesale, "Filter rows", Keep_if="Fresh > 20000 ")
    assert steps(wholesale) == ["Filter rows", "Log"]
    assert (
        len(wholesale.project.data.frame)
        == (pd.read_csv(SAMPLES / "wholesale.csv")["Fresh"] > 20000).sum()
    )


def test_a_step_that_others_need_is_not_removed(wholesale):
    app = wholesale
    add_step(app, "Formula", Name="Food", Formula="Fresh + 1")
    add_step(app, "Formula", Name="Twice", Formula="Food * 2")
    app.click_cell(app.find("Steps"), 0)
    app.click("Remove")
    assert "would no longer work" in app.error
    assert len(steps(app)) == 2


def test_the_editor_completes_names_and_underlines_errors(app, write):
    app.open(write("net sales,cost / 5,1 / 9,2 / 4,8 / 1,5"))
    app.go("Transform")
    app.choose("Step", "Formula")
    app.type("Name", "margin")
    editor = app.find("Formula", QPlainTextEdit)
    app.type("Formula", "net s")
    app.qtbot.keyClick(editor.completer.popup(), Qt.Key.Key_Return)
    app.qtbot.keyClicks(editor, " - kost")
    pause(app)
    assert editor.toPlainText() == "net sales - kost"
    assert editor.extraSelections()[0].cursor.selectedText() == "kost"
    assert any("Did you mean cost?" in text for text in app.texts())


def test_a_result_goes_out_of_date_with_its_inputs_and_returns_on_undo(wholesale):
    app = wholesale
    model = cluster(app, 3)
    app.trigger("Add Clusters as a Column")
    assert not app.project.is_out_of_date(model)
    add_step(app, "Rank")
    assert app.project.is_out_of_date(model)
    app.click("Undo")
    assert not app.project.is_out_of_date(model)


def test_specks_offer_logs_and_the_biggest_segment_is_split_again(wholesale):
    app = wholesale
    cluster(app, 6)
    app.click("Take logs")
    first = app.project.current.model
    assert (steps(app), first.k, app.notes) == (["Log"], 6, [])
    app.click_cell(app.find("Centers"), 0)
    app.trigger("Keep Selected Rows")
    assert steps(app) == ["Log", "Clusters as a column", "Filter rows"]
    assert cluster(app, 2).labels.notna().equals((first.labels == 1).astype(bool))


def test_columns_are_added_from_another_file(wholesale, write):
    app = wholesale
    app.go("Transform")
    app.choose("Step", "Add columns from a file")
    app.click("Choose…", write("Region,Town / 1,Lisbon / 2,Oporto"))
    app.click("Execute")
    assert app.project.data.frame["Town"].value_counts().to_dict() == {"Lisbon": 77, "Oporto": 47}
    assert "no-match" in app.notes


def test_explore_groups_selects_and_remedies(wholesale):
    app = wholesale
    model = cluster(app, 3)
    app.go("Explore")
    app.choose("Group by", "#1 · KMeans, 3 clusters")
    panels = app.find("Histograms")
    assert panels.panels[0].shown.counts.sum(axis=1).tolist() == [0, *model.sizes]
    retail = next(each for each in panels.targets if each.bar and each.text().startswith("2\n"))
    app.click_at(panels.viewport(), retail.room.center().toPoint())
    assert (
        app.project.selection.rows.tolist() == (app.project.data.frame["Channel"] == "2").tolist()
    )
    assert panels.panels[0].shown.lit.sum() == 142
    app.click("Take logs")
    assert (panels.panels[0].shown.title, panels.panels[0].caption) == ("Fresh", "log")
    assert "skew" not in app.notes


@pytest.mark.parametrize(
    "view",
    ["Histograms", "Box plots", "Summary", "Blanks", "Matrix", "Correlations", "Components"],
)
def test_every_view_draws_and_exports_awkward_columns(app, write, tmp_path, view):
    app.open(
        write(
            "<b>x & y,same,big,day,kind / 1,5,1e9,2024-01-01,a / 2,5,,2024-01-09,b / "
            "4,5,3e9,,a / 9,5,2e9,2024-01-03,"
        )
    )
    app.go("Explore")
    app.choose("Group by", "kind")
    app.go(view)
    path = tmp_path / ("out.csv" if view == "Summary" else "out.svg")
    app.export(path)
    assert (
        "<b>x & y" if view == "Summary" else "Component" if view == "Components" else "big"
    ) in path.read_text()


def test_a_new_column_is_not_caught_by_the_steps_that_it_goes_before(wholesale):
    add_step(wholesale, "Log")
    add_step(wholesale, "Rescale")
    add_step(wholesale, "Formula", Name="Big", Formula="Fresh > 20000")
    assert wholesale.project.data.frame["Big"].value_counts().to_dict() == {0: 360, 1: 80}


def test_a_second_execute_does_not_cost_the_first(wholesale):
    wholesale.go("Transform")
    wholesale.desk.tab.execute()
    wholesale.execute()
    assert steps(wholesale) == ["Log"]


def test_undo_brings_the_steps_to_a_file_that_was_opened_since(wholesale):
    add_step(wholesale, "Log")
    wholesale.open(SAMPLES / "wholesale.csv")
    assert steps(wholesale) == []
    wholesale.trigger("Undo Step")
    assert steps(wholesale) == ["Log"]


def test_a_view_with_only_a_message_exports_nothing(wholesale, tmp_path):
    wholesale.go("Explore")
    wholesale.go("Blanks")
    wholesale.export(tmp_path / "out.png")
    assert "nothing to export" in wholesale.error


def test_a_project_from_before_the_view_was_renamed_opens_on_blanks(wholesale):
    wholesale.go("Explore")
    wholesale.desk.tab.restore({"view": "Missing"})
    assert wholesale.desk.tab.view.title == "Blanks"
