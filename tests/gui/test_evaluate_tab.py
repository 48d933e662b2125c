from threading import Event

from driver import shown
from PySide6.QtCore import Qt
from support import SAMPLES, cells

from workbench.data.writing import write_sheet

CORNERS = "id,x,y / =a,0,100 / b,1,101 / c,2,102 / d,100,0 / e,101,1 / f,102,2"


def test_another_file_and_a_missing_column(app, write, tmp_path):
    app.cluster(write(CORNERS), 2)
    app.go("Evaluate")
    app.click("Another file", write("y,note,x / 100,hi,0 / 0,lo,100", "new.csv"))
    app.export(tmp_path / "out.csv")
    assert app.suggested_name == "new_score_all.csv"
    assert [row[-1] for row in cells(tmp_path / "out.csv")] == ["kmeans", "1", "2"]
    app.click("Choose…", write("x,z / 1,2", "bad.csv"))
    assert 'no column "y"' in app.error
    assert any(text.startswith("bad.csv can't be scored") for text in app.texts())


def test_rows_typed_in(app, write):
    app.cluster(write(CORNERS), 2)
    app.go("Evaluate")
    app.click("Rows typed in")
    grid = app.find("Rows to score")
    for column, text in enumerate(("99", "3")):
        app.click_cell(grid, 1, column)
        app.qtbot.keyClick(grid, text[0])
        app.qtbot.keyClicks(app.window.focusWidget(), text[1:])
        app.press(Qt.Key.Key_Return)
    assert shown(app.find("Scores"))[1] == ["99", "3", "2"]


def test_a_part_with_identifiers_and_distances(app, tmp_path):
    app.open(SAMPLES / "utilities.csv")
    app.click("Partition")
    app.go("Cluster")
    app.type("Clusters", 3)
    app.execute()
    app.go("Evaluate")
    app.click("Validation")
    app.choose("Include", "Identifiers")
    app.click("Distance to the center")
    app.export(tmp_path / "out.csv")
    assert app.suggested_name == "utilities_validate_score_idents.csv"
    heading, *rows = cells(tmp_path / "out.csv")
    assert (heading, len(rows)) == (["Company", "kmeans", "kmeans_distance"], 3)


def test_an_out_of_date_result_exports_its_own_rows(app, write, tmp_path):
    app.cluster(write(CORNERS), 2)
    app.open(SAMPLES / "utilities.csv")
    app.go("Evaluate")
    app.export(tmp_path / "out.csv")
    assert app.notes == ["formulas", "out-of-date"]
    assert cells(tmp_path / "out.csv")[1] == ["'=a", "0", "100", "1"]
    app.click("Save exact text")
    assert cells(tmp_path / "out.csv")[1] == ["=a", "0", "100", "1"]


def test_a_saved_model_scores_the_open_table(app, write, tmp_path):
    app.cluster(write(CORNERS), 2)
    app.trigger("Save Model…", tmp_path / "model.json")
    app.open(write("x,y / 90,5 / 5,90", "new.csv"))
    app.trigger("Open Model…", tmp_path / "model.json")
    assert shown(app.find("Scores")) == [["90", "5", "2"], ["5", "90", "1"]]


def test_a_folder_that_cannot_be_written(app, write, tmp_path):
    app.cluster(write(CORNERS), 2)
    app.go("Evaluate")
    app.export(tmp_path / "absent" / "out.csv")
    assert "can't be written" in app.error
    assert len(shown(app.find("Scores"))) == 6


def test_execute_takes_in_the_cell_that_is_being_typed(app, write):
    app.cluster(write(CORNERS), 2)
    app.go("Evaluate")
    app.click("Rows typed in")
    app.click_cell(app.find("Rows to score"), 0, 0)
    app.qtbot.keyClick(app.find("Rows to score"), "7")
    app.trigger("Execute")
    assert shown(app.find("Scores"))[0][0] == "7"


def test_opening_a_model_does_not_stop_a_save(app, write, tmp_path, monkeypatch):
    app.cluster(write(CORNERS), 2)
    app.go("Evaluate")
    app.trigger("Save Model…", tmp_path / "model.json")
    disk_is_ready = Event()

    def write_slowly(*arguments):
        disk_is_ready.wait(30)
        return write_sheet(*arguments)

    monkeypatch.setattr("workbench.gui.saver.write_sheet", write_slowly)
    app.answer = tmp_path / "out.csv"
    app.find("Save scores…").click()
    app.window.open_path(tmp_path / "model.json")
    refusal = app.error
    disk_is_ready.set()
    app.wait()
    assert [row[-1] for row in cells(tmp_path / "out.csv")] == ["kmeans", *"111222"]
    assert "still under way" in refusal


def test_a_newly_opened_table_is_the_one_that_is_scored(app, write):
    app.cluster(write(CORNERS), 2)
    app.go("Evaluate")
    app.click("Another file", write("x,y / 0,100", "january.csv"))
    app.go("Data")
    app.cluster(write("x,y / 5,5 / 6,6 / 70,70", "february.csv"), 2)
    app.go("Evaluate")
    assert [row[0] for row in shown(app.find("Scores"))] == ["5", "6", "70"]
    assert app.find("Result").itemText(0).endswith(app.project.results[0].model.data.source.name)
