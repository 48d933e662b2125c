from driver import shown
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from support import SAMPLES, cells, workbook

from workbench.data.columns import Role
from workbench.gui.recent import recent_files
from workbench.gui.tabs.column_list import ROLE, role_boxes

PEOPLE = "name,age,city / Ann,30,Oslo / Bob,9,Rome / Cy,,Oslo / Di,100,Rome"


def roles(app):
    return [column.role for column in app.project.data.columns]


def test_a_sample_opens_from_the_opening_screen(app):
    app.click("Penguins")
    assert roles(app) == ["target", "ignore", *["input"] * 4, "ignore", "ignore"]


def test_roles_by_click_and_by_key(app, write):
    app.open(write(PEOPLE))
    columns = app.find("Columns")
    box = role_boxes(columns.visualRect(columns.model().index(2, ROLE)))[Role.TARGET]
    app.click_at(columns.viewport(), box.center().toPoint())
    assert roles(app) == ["ident", "input", "target"]
    columns.setFocus()
    app.press(Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    app.press(Qt.Key.Key_G)
    assert roles(app) == ["ignore"] * 3


def test_quick_edits_are_all_kept(app, write):
    app.open(write(PEOPLE))
    columns = app.find("Columns")
    for place, role in ((1, Role.IGNORE), (2, Role.TARGET)):
        columns.selectRow(place)
        columns.assign(role)
    app.wait()
    assert roles(app) == ["ident", "ignore", "target"]


def test_types_change_from_the_menu_and_from_a_note(app):
    app.open(SAMPLES / "wholesale.csv")
    app.click("Read as numbers")
    assert app.notes == []
    app.click_cell(app.find("Columns"), 2)
    app.trigger("Text", within=app.find("Type").menu())
    assert [row[1] for row in shown(app.find("Columns"))[:3]] == ["numeric", "numeric", "text"]


def test_rows_sort_as_numbers_and_leave_in_that_order(app, write, tmp_path):
    app.open(write(PEOPLE))
    rows = app.find("Rows")
    app.click_heading(rows, 1)
    assert [row[1] for row in shown(rows)] == ["9", "30", "100", ""]
    app.export(tmp_path / "sorted.csv")
    assert [row[0] for row in cells(tmp_path / "sorted.csv")] == ["name", "Bob", "Ann", "Di", "Cy"]
    app.click_cell(rows, 0)
    app.trigger("Copy", within=rows)
    assert QGuiApplication.clipboard().text() == "name\tage\tcity\nBob\t9\tRome\n"


def test_a_bad_file_loses_nothing_and_can_be_read_another_way(app, write):
    app.open(write(PEOPLE))
    app.open(write(b"", "empty.csv"))
    assert "empty.csv is empty" in app.error
    app.click("Back to table.csv")
    assert len(shown(app.find("Rows"))) == 4
    app.open(write("a,b / 1,2 / 3,4,5 / 6,7", "ragged.csv"))
    assert "Line 3" in app.error
    app.choose("Separator", "Semicolon")
    assert (app.error, app.project.data.frame.shape) == ("", (3, 1))


def test_missing_codes_and_the_partition(app, write):
    app.open(write(PEOPLE))
    app.type("Missing codes", "100")
    app.execute()
    assert shown(app.find("Columns"))[1][4] == "2"
    app.click("Partition")
    app.type("Shares", "50/25/25")
    app.press(Qt.Key.Key_Return)
    assert "2 rows to train on, 1 to validate and 1 to test" in app.texts()
    app.type("Shares", "50/60")
    app.press(Qt.Key.Key_Return)
    assert "add to 100" in app.error


def test_a_dropped_file_opens_and_is_remembered(app, write):
    path, dropped = write(PEOPLE), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    app.window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            dropped,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    app.wait()
    assert len(app.project.data) == 4
    assert recent_files() == [path]


def test_an_export_never_replaces_the_input(app, write):
    path = write(PEOPLE)
    app.open(path)
    app.export(path)
    assert "is an input" in app.error


def test_a_workbook_offers_its_sheets_and_only_the_options_that_apply(app, tmp_path):
    rows = [["x", "y"], [1.5, 2], [2.5, 9], [4, 7]]
    app.open(workbook(tmp_path / "book.xlsx", About=[["Made up."]], Data=rows, Less=rows[:3]))
    sheet = app.find("Sheet")
    assert [sheet.itemText(place) for place in range(4)] == ["Auto: Data", "About", "Data", "Less"]
    assert "Separator" not in app.texts()
    app.click("Choose another")
    assert sheet.view().isVisible()
    sheet.hidePopup()
    app.choose("Header", "Line 2")
    app.choose("Sheet", "Less")
    assert (shown(app.find("Rows")), app.notes) == ([["1.5", "2"], ["2.5", "9"]], [])
    app.open(SAMPLES / "penguins.csv")
    assert ("Sheet" in app.texts(), "Separator" in app.texts()) == (False, True)


def test_a_guessed_encoding_offers_the_list(app, write):
    app.open(write("x,town\n1.5,Αθήνα\n2.5,Πάτρα\n4,Αθήνα\n".encode("cp1253")))
    app.click("Choose an encoding")
    assert app.find("Encoding").view().isVisible()
    app.find("Encoding").hidePopup()
    app.choose("Encoding", "Greek")
    assert (shown(app.find("Rows"))[0], app.notes) == (["1.5", "Αθήνα"], [])


def test_a_table_is_pasted_on_the_data_tab_only(app):
    paste = (Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    QGuiApplication.clipboard().setText("one word")
    app.press(*paste)
    assert any("holds no table" in text for text in app.texts())
    QGuiApplication.clipboard().setText("x\ty\r\n1,5\t2\r\n2,5\t9\r\n")
    app.press(*paste)
    assert app.project.data.frame.to_dict("list") == {"x": [1.5, 2.5], "y": [2, 9]}
    app.choose("Header", "None")
    assert shown(app.find("Rows"))[0] == ["x", "y"]
    app.go("Cluster")
    app.find("Execute").setFocus()
    app.press(*paste)
    assert len(app.project.data) == 3


def test_look_alikes_are_merged_with_a_click_and_parted_with_another(app, write):
    app.open(write("x,area / 1.5,north / 2,North / 2.5,North / 9,South"))
    app.click("Merge them")
    assert shown(app.find("Columns"))[1][5:] == ["2", "most often North (3)"]
    app.click("Undo")
    assert app.notes == ["look-alikes"]
