"""Numbers with a unit after them."""

import pandas as pd
import pytest
from support import FIXTURES, cells, note

import workbench as wb
from workbench.data import pieces
from workbench.data.reading import Reading
from workbench.project import Draft, Project

PARCELS = "weight,x / 1.5 kg,1 / 2 kg,2 / ,3 / 40.25 kg,8 / 42 kg,9"


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1.5 mm", "-2 mm", "1,200.5 mm", "n/a", "4 mm"], [1.5, -2, 1200.5, None, 4]),
        (["1,5kg", "2kg", "3,25kg", "4kg"], [1.5, 2, 3.25, 4]),
        (["1 day", "2 days", "30 days", "4\u00a0days"], [1, 2, 30, 4]),
        (["20°C", "21°C", "-3°C", "0°C"], [20, 21, -3, 0]),
        (["1 kg", "2 kg", "3 kg", "500 g"], None),
        (["1 m", "2 m", "3 m", "4 ms"], None),
        (["12A", "13A", "14A", "15A"], None),
        (["1st", "2nd", "3rd", "4th"], None),
        (["001 ab", "002 ab", "003 ab", "004 ab"], None),
        (["36 months", "60 months", "36 months", "36 months"], None),
    ],
)
def test_only_one_shared_unit_makes_numbers(texts, numbers, tmp_path):
    (path := tmp_path / "a.tsv").write_text(
        "size\tkind\n" + "".join(f"{each}\ta\n" for each in texts), "utf-8"
    )
    data = wb.load(path)
    if numbers:
        assert data.frame["size"].equals(pd.Series(numbers, dtype=float))
        assert "size" in note(data.notes, "units").text
    else:
        assert data.frame["size"].tolist() == texts


@pytest.mark.parametrize("steps", [(), (wb.Log("weight"),)])
def test_a_saved_model_takes_its_own_unit_or_none(steps, write, tmp_path):
    wb.KMeans(2).fit(wb.load(write(PARCELS)).transform(*steps)).save(tmp_path / "model.json")
    model = wb.load_model(tmp_path / "model.json")

    def scored(rows):
        return model.score(wb.load(write(f"Weight,x / {rows}")))["kmeans"].fillna(0).tolist()

    assert scored("41 kg,8 / 1,1 / 900 g,1") == [2, 1, 0]
    assert scored("900 g,1 / 800 g,1 / 700 g,1 / 600 g,1") == [0] * 4


def test_the_unit_stays_in_every_file_that_is_written(write, tmp_path):
    model = wb.KMeans(2).fit(wb.load(write(PARCELS)))
    for kind in ("csv", "parquet", "xlsx"):
        model.write_scores(tmp_path / f"out.{kind}")
    assert cells(tmp_path / "out.csv")[1][0] == "1.5 kg"
    assert pd.read_parquet(tmp_path / "out.parquet")["weight"][0] == "1.5 kg"
    assert pd.read_excel(tmp_path / "out.xlsx", engine="calamine")["weight"][0] == "1.5 kg"


def test_a_project_opens_with_the_same_numbers(write, tmp_path):
    data = wb.load(write(PARCELS))
    wb.save_project(Project(Draft(data)), tmp_path / "a.mwb")
    assert wb.open_project(tmp_path / "a.mwb").data.frame["weight"].sum() == 85.75


def test_a_later_piece_keeps_the_first_ones_unit(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "CELLS_A_PIECE", 80)
    weights = [f"{row} {'kg' if row <= 80 else 'g'}" for row in range(1, 241)]
    pd.DataFrame({"weight": weights}).to_parquet(path := tmp_path / "a.parquet")
    read = pieces.Pieces(path, Reading()).read(lambda _: None)
    assert [int(each.frame["weight"].count()) for each in read] == [80, 0, 0]


def test_a_model_of_format_4_still_scores(write):
    model = wb.load_model(FIXTURES / "units-version-4.json")
    assert model.score(wb.load(write("weight,x / 41 kg,8 / 1 kg,1")))["kmeans"].tolist() == [2, 1]
