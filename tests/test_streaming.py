import gc
import json
import weakref

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from support import kinds, note, planted

import workbench as wb
from workbench.cli import main
from workbench.core.progress import silent
from workbench.data import delimited, pieces
from workbench.results.scores import Scoring

ROWS = 3000


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "LARGE", 1000)
    monkeypatch.setattr(pieces, "CELLS_A_PIECE", 2000)
    monkeypatch.setattr(delimited, "LONGEST_LINE", 4096)


@pytest.fixture(scope="module")
def model():
    data = wb.load(planted()[0]).transform(wb.Formula("sum", "x0 + x1"), wb.Log("x2"))
    return wb.KMeans(clusters=3).fit(data)


def plain():
    frame = planted((1500, 1000, 500), seed=1)[0].round(2).astype(str)
    return frame.assign(count=np.arange(ROWS).astype(str), remark="ok")


def late(column, value):
    frame = plain()
    frame.loc[ROWS - 900, column] = value
    return frame.to_csv(index=False)


def late_decimals():
    frame = plain().map(lambda text: text.partition(".")[0])
    frame.loc[ROWS - 900 :, "x0"] = "11,5"
    return frame.to_csv(index=False, sep="\t")


FILES = {
    "plain": lambda: plain().to_csv(index=False),
    "an accent": lambda: late("remark", "café"),
    "a formula": lambda: late("remark", "=1+1"),
    "a formula among numbers": lambda: late("count", "=A1"),
    "a word among numbers": lambda: late("x1", "unknown"),
    "a blank": lambda: late("x1", ""),
    "a fraction": lambda: late("count", "0.5"),
    "a line break": lambda: late("remark", 'a\n"b"'),
    "decimal commas": late_decimals,
    "a cell with no heading": lambda: late("z", "x").replace(",z\n", ",\n", 1),
    "a column that starts blank": lambda: late("z", "2.5"),
    "a footer": lambda: plain().to_csv(index=False) + "Total,,,,\n",
    "a second header": lambda: plain().to_csv(index=False) * 2,
}


@pytest.mark.parametrize(
    "scoring", [{}, {"include": "idents", "names": True, "center_distance": True}]
)
@pytest.mark.parametrize("name", FILES)
def test_a_streamed_file_is_the_one_from_memory(model, name, scoring, tmp_path):
    (path := tmp_path / "in.csv").write_text(FILES[name](), "utf-8")
    assert len(pieces.first_piece(path, wb.load(path).source.reading, lambda _: None)) < ROWS / 3
    for out in ("csv", "parquet"):
        model.write_scores(tmp_path / f"a.{out}", path, ignore="count", **scoring)
        model.write_scores(tmp_path / f"b.{out}", wb.load(path, ignore="count"), **scoring)
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert pq.read_table(tmp_path / "a.parquet") == pq.read_table(tmp_path / "b.parquet")


def test_parquet_is_streamed_too(model, tmp_path):
    frame = planted((1500, 1000, 500), seed=1)[0].assign(town=pd.Categorical(["a", "é"] * 1500))
    frame.to_parquet(path := tmp_path / "in.parquet", row_group_size=700)
    model.write_scores(tmp_path / "a.csv", path)
    model.write_scores(tmp_path / "b.csv", wb.load(path))
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    model.write_scores(tmp_path / "a.parquet", path)
    assert (
        pd.read_parquet(tmp_path / "a.parquet").kmeans.tolist()
        == model.score(frame).kmeans.tolist()
    )


def test_notes_count_the_whole_file(model, tmp_path):
    frame = plain()
    frame.loc[::100, "x0"], frame.loc[::500, "remark"] = "", "=x"
    frame.to_csv(path := tmp_path / "in.csv", index=False)
    notes = model.write_scores(tmp_path / "out.csv", path)
    assert str(note(notes, "unscored")) == "In all, 30 of 3,000 rows have no cluster."
    assert str(note(notes, "formulas")).startswith("6 cells") and "left-out" in kinds(notes)


def test_a_late_fault_leaves_the_old_file(model, tmp_path):
    (path := tmp_path / "in.csv").write_text(plain().to_csv(index=False) + "1,2,3,4,5,6,7\n")
    (out := tmp_path / "out.csv").write_text("old")
    with pytest.raises(wb.WorkbenchError, match="Line 3,002"):
        model.write_scores(out, path)
    assert out.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_the_command_streams_and_checks(model, tmp_path, capsys):
    frame = plain()
    frame.loc[1000:, "x2"] = "500"
    frame.to_csv(path := tmp_path / "in.csv", index=False)
    model.save(saved := tmp_path / "model.json")
    assert (
        main(
            ["score", str(saved), str(path), "--out", str(tmp_path / "o.csv"), "--check", "--json"]
        )
        == 0
    )
    told = json.loads(capsys.readouterr().out)
    assert (told["rows"], told["scored"], told["needs_refit"]) == (ROWS, ROWS, True)


def test_a_piece_is_let_go_without_the_cycle_collector():
    data = wb.load(pd.DataFrame({"a": [1.0, 2, 8, 9], "b": [2.0, 1, 9, 7]}))
    model, piece = wb.KMeans(2).fit(data), wb.load(data.frame)
    values = weakref.ref(piece.columns[0].values.array)
    gc.disable()
    try:
        model.scores(piece, Scoring(), silent).sheet.summarized()
        assert piece.columns[0].prepared is piece.columns[0]
        del piece
        assert values() is None
    finally:
        gc.enable()
