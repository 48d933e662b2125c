"""Every format gives the table that its CSV would."""

import datetime
import decimal
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import rdata
import xlsxwriter
import xlwt
from support import FIXTURES, cells, kinds, note, workbook

import workbench as wb
from workbench.cli import main
from workbench.data.loading import reread
from workbench.data.reading import Reading
from workbench.data.sheet import Sheet
from workbench.data.writing import write_sheet

FRAME = pd.DataFrame(
    {
        "code": ["00420", "007", "12", "00420", "12", "12"],
        "town": ["Zürich", "Köln", "Zürich", "Köln", "Zürich", "Köln"],
        "spend": [1.375, 2.25, np.nan, 1200.5, -7.0, 9.75],
        "visits": [3.0, 8, 1, 40, 55, 7],
    }
)
CSV = FRAME.to_csv(index=False).encode()
ROWS = [list(FRAME), *FRAME.astype(object).where(FRAME.notna(), None).to_numpy().tolist()]


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for (row, column), cell in np.ndenumerate(np.array(ROWS, object)):
        sheet.write(row, column, cell)
    book.save(path)


def arff(path):
    head = "% made up\n@relation r\n@attribute code string\n@attribute town {Zürich, Köln} % two\n"
    head += "@ATTRIBUTE spend\tREAL\n@attribute 'visits' integer\n@data\n"
    path.write_text(head + FRAME.to_csv(index=False, header=False, na_rep="?"), "utf-8")


WRITERS = {
    "t.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV[:40]) + gzip.compress(CSV[40:])),
    "t.zip": lambda path: zipped(
        path, **{"in/t.csv": CSV, "__MACOSX/in/._t.csv": "x", "a.pdf": "x"}
    ),
    "book.zip": lambda path: zipped(
        path, **{"t.xlsx": workbook(io.BytesIO(), data=ROWS).getvalue()}
    ),
    "T.XLSX": lambda path: workbook(path, data=ROWS),
    "t.xls": xls,
    "t.ods": lambda path: FRAME.to_excel(path, index=False, engine="odf"),
    "t.parquet": FRAME.to_parquet,
    "t.arff": arff,
    "t.rds": lambda path: rdata.write_rds(path, FRAME.astype({"code": object, "town": object})),
    "t.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "t.dta": lambda path: pyreadstat.write_dta(FRAME, path),
    "t.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_format_reads_as_its_csv(name, write, tmp_path):
    WRITERS[name](tmp_path / name)
    table = wb.load(tmp_path / name)
    pd.testing.assert_frame_equal(table.frame, wb.load(write(CSV, "plain.csv")).frame)
    assert kinds(table.notes) == ["guessed-ident"]
    assert reread(table, Reading()) is table
    scores = wb.KMeans(2).fit(table).scores(None, wb.KMeans(2).fit(table).scoring())
    assert scores.file_name.lower() in ("t_score_all.csv", "book_score_all.csv")
    scores.write(tmp_path / "scored.csv")
    assert cells(tmp_path / "scored.csv")[1][:3] == ["00420", "Zürich", "1.375"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_is_cut_short_is_refused(name, tmp_path):
    path = tmp_path / name
    WRITERS[name](path)
    path.write_bytes(path.read_bytes()[: 70 if name.endswith("arff") else path.stat().st_size // 3])
    with pytest.raises(wb.WorkbenchError, match=rf"{name} (is damaged|can't be read as)"):
        wb.load(path)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("T.XLSX", "t.csv", r"not a text table. It looks like a workbook \(.xlsx\) or a zip"),
        ("t.parquet", "t.xlsx", r"not a workbook. It looks like a Parquet file"),
        ("t.sav", "t.dta", r"not a Stata file. It looks like an SPSS file"),
        ("t.csv.gz", "t.txt", r"gzip archive \(.gz\)"),
        (CSV, "t.xls", "not a workbook. If it holds text, rename it to end in .csv"),
        (CSV, "t.RData", "not an R data file"),
        (CSV, "t.arff", "can't be read as an ARFF file"),
        (b"<!DOCTYPE html>\n<html><p>Sign in, please</p>", "t.csv", "a web page"),
        (b"<table><tr><td>1</td></tr></table>", "t.xls", "a web page"),
        (b'[\n {"a": 1, "b": 2},\n {"a": 3, "b": 4}]', "t.csv", "JSON"),
        (b"%PDF-1.7\n1,2\n", "t.csv", "a PDF"),
        (gzip.compress(gzip.compress(CSV)), "t.gz.gz", "holds another archive"),
        (b"", "t.xlsx", "is empty"),
    ],
    ids=range(13),
)
def test_a_file_that_is_not_what_its_name_says(content, name, cause, write, tmp_path):
    if isinstance(content, str):
        WRITERS[content](tmp_path / content)
        content = (tmp_path / content).read_bytes()
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.load(write(content, name))


def test_a_workbook_opens_on_the_sheet_with_the_table(tmp_path):
    prose = [[f"Line {number} of the description."] for number in range(60)]
    sums = [["town", "sum"], ["Köln", 3], ["Zürich", 5]]
    path = workbook(tmp_path / "t.xlsx", About=prose, Sums=sums, Customers=ROWS, Empty=[])
    table = wb.load(path)
    assert table.source.read_as()["sheet"] == "Customers"
    assert note(table.notes, "sheet").text.endswith('also holds "About" and "Sums".')
    for wanted in ("sums", 2):
        assert wb.load(path, sheet=wanted).frame.shape == (2, 2)
    assert "sheet" not in kinds(wb.load(path, sheet="Customers").notes)
    for wanted, cause in (
        ("Other", 'no sheet "Other". Choose from "About"'),
        ("Empty", "is empty"),
    ):
        with pytest.raises(wb.WorkbenchError, match=cause):
            wb.load(path, sheet=wanted)


def test_a_sheet_is_tidied_as_a_csv_is(tmp_path):
    rows = [
        [],
        [None, "Sales report"],
        [],
        *([None, *row] for row in ROWS),
        [None, "Total", None, 1206.875, 114],
    ]
    path = workbook(tmp_path / "t.xlsx", data=rows)
    table = wb.load(path)
    assert table.frame.shape == FRAME.shape
    assert table.source.read_as()["header"] == "line 4"
    assert wb.load(path, header=4).frame.equals(table.frame)


def test_a_sheets_true_numbers_stay_true_beside_numbers_typed_as_text(tmp_path):
    rows = [["x", "y"], [1.375, "2,5"], [12.5, "1.200,25"], [0.1 + 0.2, 3.125], [1e-7, "#DIV/0!"]]
    frame = wb.load(workbook(tmp_path / "t.xlsx", data=rows)).frame
    assert frame.fillna(0).to_numpy().tolist() == [
        [1.375, 2.5],
        [12.5, 1200.25],
        [0.3, 3.125],
        [1e-7, 0],
    ]


def test_dates_come_from_a_workbook_and_go_back_as_dates(tmp_path):
    moments = [datetime.datetime(2024, 2, 1), datetime.datetime(2024, 3, 4, 17, 30), None]
    rows = [
        ["at", "x", "ok"],
        *([moment, place + 0.5, place > 0] for place, moment in enumerate(moments)),
    ]
    table = wb.load(workbook(tmp_path / "t.xlsx", data=rows))
    assert table.frame["at"].tolist() == [*moments[:2], pd.NaT]
    wb.KMeans(2).fit(table).write_scores(tmp_path / "scored.xlsx")
    back = pd.read_excel(tmp_path / "scored.xlsx", engine="calamine")
    assert back["at"].tolist() == [*moments[:2], pd.NaT]


def test_an_archive_of_several_tables_offers_them(tmp_path):
    path = zipped(tmp_path / "t.zip", **{"small.csv": "a,b\n1,2\n", "large.csv": CSV})
    assert '"large.csv" was read' in note(wb.load(path).notes, "sheet").text
    assert list(wb.load(path, sheet="small.csv").frame) == ["a", "b"]


def test_parquet_keeps_its_types_on_the_way_through(tmp_path):
    table = pa.table(
        {
            "id": pa.array([2**63 + 1, 2**63 + 2, 5], pa.uint64()),
            "price": [decimal.Decimal("1.10"), None, decimal.Decimal("20.25")],
            "x": pa.array([0.1, 0.2, 9], pa.float32()),
            "day": [datetime.date(2024, 1, 31), None, datetime.date(2024, 2, 1)],
            "at": pa.array([0, 1_500_000_001, None], pa.timestamp("ns", "Asia/Tokyo")),
            "ok": [True, None, False],
            "word": ["", None, "é"],
        }
    )
    extras = {"tags": [[1, 2], [], None], "raw": [b"\xff", b"a", None], "nothing": pa.nulls(3)}
    pq.write_table(
        pa.table({**dict(zip(table.column_names, table.columns, strict=True)), **extras}),
        tmp_path / "t.parquet",
        row_group_size=2,
    )
    data = wb.load(tmp_path / "t.parquet", inputs="x")
    assert data.frame.loc[0, ["id", "price", "day", "at", "tags"]].tolist() == [
        str(2**63 + 1),
        1.1,
        pd.Timestamp(2024, 1, 31),
        pd.Timestamp(1970, 1, 1, 9),
        "[1, 2]",
    ]
    model = wb.KMeans(2).fit(data)
    model.write_scores(tmp_path / "scored.parquet")
    back = pq.read_table(tmp_path / "scored.parquet")
    assert back.select(table.column_names).equals(table)
    assert back["kmeans"].to_pylist() == [1, 1, 2]
    for name in ("scored.csv", "scored.xlsx"):
        model.write_scores(tmp_path / name)
        assert (
            wb.load(tmp_path / name)
            .frame[["id", "price", "day"]]
            .equals(data.frame[["id", "price", "day"]])
        )


def test_text_goes_to_parquet_as_numbers_unless_that_would_lose_something(write, tmp_path):
    rows = (
        "id;n;x;dose;day / 007;1.200;1,5;2;31.01.2024 / 12;-200;;<1;01.02.2024 / 5;7;2,25;3; / "
        "6;9;4;4; / 8;3;1;5;"
    )
    table = wb.load(write(rows), missing="-200", inputs="x")
    wb.KMeans(2).fit(table).write_scores(tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").slice(0, 2).to_pydict() == {
        "id": ["007", "12"],
        "n": [1200, -200],
        "x": [1.5, None],
        "dose": ["2", "<1"],
        "day": [datetime.datetime(2024, 1, 31), datetime.datetime(2024, 2, 1)],
        "kmeans": [1, None],
    }


def test_arff_with_dates_and_sparse_rows(write):
    head = "@relation r / @attribute 'the day' date \"yyyy-MM-dd\""
    head += " / @attribute n numeric / @attribute k {no,'50% yes'}"
    frame = wb.load(
        write(f"{head} / @data / {{0 2024-01-31, 2 '50% yes'}} / {{0 2024-02-01, 1 2.5}}", "t.arff")
    ).frame
    assert frame.to_numpy().tolist() == [
        [pd.Timestamp(2024, 1, 31), 0, "50% yes"],
        [pd.Timestamp(2024, 2, 1), 2.5, "no"],
    ]


@pytest.mark.parametrize("name", ["shop.RData", "shop.rds"])
def test_what_r_itself_saved(name):
    table = wb.load(FIXTURES / name)
    first = table.frame.loc[0, ["name", "size", "n", "x", "ok", "day", "at"]].tolist()
    assert first == [
        "Zoë",
        "S",
        1,
        1.5,
        "true",
        pd.Timestamp(2024, 1, 31),
        pd.Timestamp(2024, 7, 1, 9, 30),
    ]
    assert table.frame[["name", "n", "x", "ok", "day", "at"]].isna().sum().tolist() == [1] * 6
    assert table.named(["size"])[0].values.order == ("S", "M", "L")
    if name == "shop.rds":
        assert table.frame["q"].tolist() == ["yes", "no", "yes"]
    else:
        assert table.frame["V1"].tolist() == ["a", "b", "c"]
        assert wb.load(FIXTURES / name, sheet="grid").frame.to_dict("list") == {
            "u": [1.5, 2, 3],
            "v": [4, 5, 6],
        }


def test_spss_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame(
        {
            "q": [1.0, 3, 9, 3],
            "age": [30.0, 999, 41, 52],
            "mark": [1.0, 2, 4, 5],
            "sex": list("mffm"),
        }
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "t.sav",
        variable_value_labels={
            "q": {1: "poor", 2: "fair", 3: "good", 9: "refused"},
            "age": {999: "refused"},
            "mark": {1: "worst", 5: "best"},
            "sex": {"m": "male", "f": "female"},
        },
        missing_ranges={"q": [9], "age": [{"lo": 900, "hi": 999}]},
        variable_measure={"q": "ordinal"},
    )
    table = wb.load(tmp_path / "t.sav")
    assert table.frame.astype(object).fillna("").to_dict("list") == {
        "q": ["poor", "good", "", "good"],
        "age": [30, "", 41, 52],
        "mark": [1, 2, 4, 5],
        "sex": ["male", "female", "female", "male"],
    }
    assert table.columns[0].values.order == ("poor", "fair", "good")
    assert [each.text[:12] for each in table.notes] == ["In q and age", "mark has lab"]


def test_stata_labels_missing_codes_and_dates(tmp_path):
    days = [datetime.date(2024, 1, day) for day in (1, 2, 31)]
    frame = pd.DataFrame({"car": [0, 1, 1], "pay": [1.5, "a", 3.0], "day": days})
    pyreadstat.write_dta(
        frame,
        tmp_path / "t.dta",
        variable_value_labels={"car": {0: "home", 1: "foreign"}},
        missing_user_values={"pay": ["a"]},
    )
    read = wb.load(tmp_path / "t.dta").frame
    assert read.car.tolist() == ["home", "foreign", "foreign"]
    assert read.pay.isna().tolist() == [False, True, False]
    assert read.day.dt.date.tolist() == days


def test_pasted_text_is_read_and_goes_out_with_commas(tmp_path):
    table = wb.load(io.StringIO(FRAME.to_csv(sep="\t", index=False)))
    assert table.frame.equals(wb.load(FRAME).frame)
    assert len(reread(table, Reading(header=0))) == len(FRAME) + 1
    wb.KMeans(2).fit(table).write_scores(tmp_path / "scored.csv")
    assert cells(tmp_path / "scored.csv")[0] == [*FRAME, "kmeans"]


def test_baskets_and_models_work_from_any_format(tmp_path, capsys):
    baskets = [["tea", "milk"], ["milk"], ["jam", "tea", "milk"], ["tea"], ["milk", "jam"]]
    book, model = workbook(tmp_path / "b.xlsx", data=baskets), tmp_path / "rules.json"
    assert (
        main(["associate", str(book), "--model", str(model), "--out", str(tmp_path / "r.parquet")])
        == 0
    )
    assert "from 5 baskets (one basket a line)" in capsys.readouterr().out
    assert main(["score", str(model), str(book), "--out", str(tmp_path / "offers.parquet")]) == 0
    assert len(pd.read_parquet(tmp_path / "offers.parquet")) == 5


def test_a_sheet_as_people_keep_it(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write(130, 1, "Report\nof May")
        sheet.write_row(131, 1, ["area", "card", "amount", "when", "remark"])
        sheet.merge_range(132, 1, 134, 1, "north")
        sheet.write_row(132, 2, [1234567890123450, "9.125", datetime.date(2024, 3, 1), "1,2"])
        sheet.write_row(133, 2, [1234567890123460, 7.5, "13/03/2024", "call"])
        sheet.write_row(134, 2, [1234567890123470, 8, "02/03/2024", "mail"])
    table = wb.load(tmp_path / "t.xlsx")
    assert table.frame.iloc[:, :4].to_numpy().tolist() == [
        ["north", "1234567890123450", 9.125, pd.Timestamp(2024, 3, 1)],
        ["north", "1234567890123460", 7.5, pd.Timestamp(2024, 3, 13)],
        ["north", "1234567890123470", 8, pd.Timestamp(2024, 3, 2)],
    ]
    assert "merged-cells" in kinds(table.notes)
    assert table.source.read_as()["header"] == "line 132"


@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet"])
def test_a_typed_export_changes_no_cell(write, tmp_path, name):
    first = ["05", "+447928034063", "82E2", "61332890819660.4274", "31/01/2024 13:30:00 +0100"]
    table = wb.load(
        write(f"a,b,c,d,e / {','.join(first)} / 7,+447928034064,12,1.5,01/02/2024 08:00:00 +0100")
    )
    write_sheet(Sheet(table.columns), tmp_path / name)
    is_book = name.endswith("xlsx")
    back = (
        pd.read_excel(tmp_path / name, engine="calamine", dtype=object)
        if is_book
        else pd.read_parquet(tmp_path / name)
    )
    assert back.iloc[0].tolist() == first


def test_an_r_workspace_with_other_things_in_it():
    frame = wb.load(FIXTURES / "workspace.RData").frame
    assert list(frame) == ["a", "a_2", "scaled", "kind"]
    assert frame.astype(object).fillna("").to_numpy().tolist() == [
        [1, 5, -1, "x"],
        [2, 7, 0, ""],
        [3, 6, 1, "x"],
    ]


def test_labels_mean_the_same_in_the_next_wave(tmp_path):
    labels = {"q": {1: "poor", 2: "fair", 3: "good"}, "mark": {1: "worst", 5: "best"}}
    for name, odd, marks in (("a.sav", 2.0, [1.0, 2, 4, 5]), ("b.sav", 9.0, [1.0, 1, 5, 5])):
        frame = pd.DataFrame({"q": [1.0, 2, 3] * 6 + [3, odd], "mark": marks * 5})
        pyreadstat.write_sav(frame, tmp_path / name, variable_value_labels=labels)
    later = wb.load(tmp_path / "b.sav")
    assert later.frame.iloc[-2:].to_numpy().tolist() == [["good", 5], ["9", 5]]
    assert (
        wb.KPrototypes(2).fit(wb.load(tmp_path / "a.sav")).score(later)["kprototypes"].notna().all()
    )


def test_statas_months_are_dates(tmp_path):
    pyreadstat.write_dta(
        pd.DataFrame({"m": [720, 733, np.nan]}), tmp_path / "t.dta", variable_format={"m": "%tm"}
    )
    assert wb.load(tmp_path / "t.dta").frame.m.tolist() == [
        pd.Timestamp(2020, 1, 1),
        pd.Timestamp(2021, 2, 1),
        pd.NaT,
    ]


def test_scoring_takes_the_sheet_that_has_the_inputs(tmp_path):
    lookup = [["key", "value"], *([f"k{n}", n] for n in range(99))]
    path = workbook(tmp_path / "t.xlsx", Lookup=lookup, Data=ROWS)
    table = wb.KMeans(2).fit(FRAME).load_to_score(path)
    assert note(table.notes, "sheet").text.startswith('"Data" was read')
    with pytest.raises(wb.WorkbenchError, match=r"t.xlsx \(Lookup\) has no columns"):
        wb.KMeans(2).fit(FRAME).score(wb.load(path))


def test_a_sas_data_set():
    frame = wb.load(FIXTURES / "shop.sas7bdat").frame
    assert frame.loc[0].tolist() == ["Zürich", 1.375, pd.Timestamp(2024, 1, 31)]
    assert frame.isna().sum().tolist() == [0, 1, 1]


def test_statas_short_floats_go_out_as_they_read(tmp_path):
    pd.DataFrame({"x": np.float32([5.1, 0.2])}).to_stata(tmp_path / "t.dta", write_index=False)
    write_sheet(Sheet(wb.load(tmp_path / "t.dta").columns), tmp_path / "out.csv")
    assert cells(tmp_path / "out.csv") == [["x"], ["5.1"], ["0.2"]]


def test_a_hidden_sheet_is_not_the_first_choice(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        for name, rows in (("Shown", ROWS[:4]), ("Helper", ROWS)):
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        sheet.hide()
    assert wb.load(tmp_path / "t.xlsx").source.sheets.chosen == "Shown"


@pytest.mark.parametrize("kind", [object, "category"])
def test_bytes_are_text_or_else_hexadecimal(tmp_path, kind):
    frame = pd.DataFrame({"raw": pd.Series([b"\xff\x00", b"a", None], dtype=kind), "x": [1, 2, 4]})
    frame.to_parquet(tmp_path / "t.parquet")
    for source in (frame, tmp_path / "t.parquet"):
        assert wb.load(source).columns[0].cells.to_pylist() == ["0xff00", "a", None]


@pytest.mark.parametrize("code", ["007", " 007", "12E3", "+15550109999", "1234567890123456"])
def test_one_code_among_numbers_keeps_its_column_text_in_parquet(write, tmp_path, code):
    table = wb.load(write(f"x,y / 0.5,0.5 / 0,0 / {code},7"), numeric="x")
    table.write(tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert written == {"x": ["0.5", "0", code], "y": [0.5, 0, 7]}
