import errno

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from support import cells, note

import workbench as wb
from workbench.data.sheet import Sheet
from workbench.data.writing import write_sheet

RISKY = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " =A1"]
HARMLESS = ["-5", "+1 (555) 010-9999", "-", "-$3.50", "-1e-3", "a=b"]


def sheet_of(frame):
    table = wb.load(frame)
    return Sheet(table.columns, source=table.source)


def test_formulas_are_guarded_in_csv(tmp_path):
    sheet, path = sheet_of(pd.DataFrame({"=head": RISKY + HARMLESS})), tmp_path / "out.csv"
    assert "6 cells" in note(write_sheet(sheet, path), "formulas").text
    assert [row[0] for row in cells(path)] == [f"'{text}" for text in ["=head", *RISKY]] + HARMLESS
    assert write_sheet(sheet, path, exact_text=True) == []
    assert [row[0] for row in cells(path)] == ["=head", *RISKY, *HARMLESS]


def test_a_formula_among_numbers_is_guarded(write, tmp_path):
    table = wb.load(write("k,x / a,1 / a,-2 / b,=A1 / b,4 / c,5"), numeric="x")
    write_sheet(Sheet(table.columns), tmp_path / "out.csv")
    assert [row[1] for row in cells(tmp_path / "out.csv")] == ["x", "1", "-2", "'=A1", "4", "5"]


def test_xlsx_holds_text_as_text_and_numbers_as_numbers(write, tmp_path):
    table = wb.load(write("id,=t,x / 00420,=1+1,1.50 / 1234567890123456781,http://a.example,"))
    write_sheet(Sheet(table.columns), tmp_path / "out.xlsx")
    assert CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python() == [
        ["id", "=t", "x"],
        ["00420", "=1+1", 1.5],
        ["1234567890123456781", "http://a.example", ""],
    ]


def test_a_table_too_long_for_xlsx_is_refused(tmp_path):
    with pytest.raises(wb.WorkbenchError, match="Save it as CSV"):
        write_sheet(sheet_of(pd.DataFrame({"x": range(1_048_576)})), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["old.csv", "old.xlsx"])
def test_a_disk_that_fills_leaves_the_old_file_whole(write, tmp_path, monkeypatch, name):
    monkeypatch.setenv("WORKBENCH_THREADS", "1")

    def fill_up(done):
        if done > 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    old = write("precious", name)
    sheet = sheet_of(pd.DataFrame(dict.fromkeys("xy", range(1_000_000))))
    with pytest.raises(wb.WorkbenchError, match="no space left"):
        write_sheet(sheet, old, progress=fill_up)
    assert old.read_text() == "precious\n"
    assert list(tmp_path.iterdir()) == [old]


def test_places_that_cannot_be_written(tmp_path):
    sheet = sheet_of(pd.DataFrame({"x": [1, 2]}))
    with pytest.raises(wb.WorkbenchError, match="folder doesn't exist"):
        write_sheet(sheet, tmp_path / "absent" / "out.csv")
    with pytest.raises(wb.WorkbenchError, match="is a folder"):
        write_sheet(sheet, tmp_path)


def test_sorting_puts_blanks_last_and_keeps_ties_in_order(write):
    table = wb.load(write("x,t / 10,b / ,A / 9,c / 10,"))
    sheet = Sheet(table.columns)
    assert sheet.sorted_by(0, descending=False).rows.tolist() == [2, 0, 3, 1]
    assert sheet.sorted_by(0, descending=True).rows.tolist() == [0, 3, 2, 1]
    assert sheet.sorted_by(1, descending=False).rows.tolist() == [1, 0, 2, 3]


def test_a_tilde_is_the_home_folder_for_writing_too(write, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    data = wb.load(write("a,b / 1,2 / 3,4"))
    data.write("~/copy.csv")
    assert (tmp_path / "copy.csv").read_text().split() == ["a,b", "1,2", "3,4"]
    with pytest.raises(wb.WorkbenchError, match="is an input"):
        data.write("~/table.csv")
