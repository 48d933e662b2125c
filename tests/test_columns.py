import numpy as np
import pandas as pd
import pytest
from support import SAMPLES, kinds, note

import workbench as wb
from workbench.data import samples
from workbench.data.loading import reread
from workbench.data.reading import Reading


def roles(table):
    return {column.name: column.role for column in table.columns}


def test_roles_are_guessed():
    random = np.random.default_rng(0)
    wanted = {
        "CustomerID": (random.integers(1, 9, 60), "ident"),
        "Invoice No": (random.integers(5000, 5020, 60), "ident"),
        "n": (np.arange(60), "ident"),
        "name": ([f"person {n}" for n in range(60)], "ident"),
        "income": (random.permutation(60) * 37 + 1000, "input"),
        "paid": (random.random(60), "input"),
        "Month Number": (random.integers(1, 13, 60), "input"),
        "country": (["NZ"] * 60, "ignore"),
        "nothing": ([""] * 60, "ignore"),
    }
    table = wb.load(pd.DataFrame({name: values for name, (values, _) in wanted.items()}))
    assert roles(table) == {name: role for name, (_, role) in wanted.items()}


def test_whole_number_codes_are_categories():
    table = wb.load(SAMPLES / "wholesale.csv")
    assert [column.type for column in table.columns] == ["categorical"] * 2 + ["numeric"] * 6
    numbers = table.with_types(note(table.notes, "codes").remedy.changes)
    assert numbers.frame["Region"].sum() == 1119
    assert numbers.notes == ()


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"code": [1, 2] * 24, "x": np.linspace(0, 1, 48)}),
        pd.DataFrame({"code": [1, 2] * 30, "flag": [0, 0, 1] * 20, "id": range(60)}),
        pd.DataFrame({"code": [1, 2.5] * 30, "x": np.linspace(0, 1, 60)}),
    ],
    ids=["few rows", "nothing else is numeric", "fractions"],
)
def test_what_is_not_a_code(frame):
    assert wb.load(frame).columns[0].type == "numeric"


def test_inputs_means_only_these():
    table = wb.load(SAMPLES / "utilities.csv", inputs=["sales", "Fuel Cost"], target="Nuclear")
    used = {name: role for name, role in roles(table).items() if role != "ignore"}
    assert used == {"Company": "ident", "Sales": "input", "Nuclear": "target", "Fuel_Cost": "input"}


def test_na_is_a_value_unless_numbers_use_it_as_missing(write):
    kept = wb.load(write("basket,item / 1,NA / 1,K / 2,NA / 2,K / 3,None / 3,K / 4,null / 4,"))
    assert set(kept.frame["item"].dropna()) == {"NA", "K", "None", "null"}
    assert "kept as a value" in note(kept.notes, "missing-word").text
    missing = wb.load(write("x,item / 1,NA / NA,K / 2,L / 5,K"))
    assert missing.frame.isna().sum().tolist() == [1, 1]
    assert "counts as blank" in note(missing.notes, "missing-word").text


def test_a_declared_missing_code(write):
    path = write("id,score / a,10 / b,12 / c,9999 / d,14 / e,16 / f,18 / g,9999.0")
    table = wb.load(path, missing=[9999])
    assert table.frame["score"].mean() == table.columns[1].values.summary.mean == 14
    assert wb.load(path, missing="9999", categorical="score").frame["score"].isna().sum() == 2


def test_retyping_erases_no_cell(write):
    numeric = wb.load(write("id,dose / a,2 / b,0 / c,2.5 / d,<1 / e,3"), numeric="dose")
    assert numeric.frame["dose"].isna().tolist() == [False, False, False, True, False]
    assert '"<1" in row 4' in note(numeric.notes, "stray-cells").text
    back = numeric.with_types({"dose": "categorical"})
    assert back.frame["dose"].tolist() == ["2", "0", "2.5", "<1", "3"]
    assert "stray-cells" not in kinds(back.notes)


def test_categories_that_look_alike_are_pointed_out(write):
    table = wb.load(write("x,region / 1,North / 5,north / 2,North / 9,South / 4,South"))
    assert '"North" / "north"' in note(table.notes, "look-alikes").text


def test_partition():
    frame = pd.DataFrame({"x": np.linspace(0, 1, 200)})
    parts = wb.load(frame, partition=(70, 15, 15)).parts
    assert np.bincount(parts).tolist() == [140, 30, 30]
    assert (parts == wb.load(frame, partition="70/15/15").parts).all()
    assert (parts != wb.load(frame, partition=(70, 15, 15), partition_seed=1).parts).any()
    assert not wb.load(frame).parts.any()


def test_reading_again_keeps_what_the_user_set(write):
    table = wb.load(write("a,b,c / 1,-1,4 / 2,5,4 / 7,6,9"), ignore="a", categorical="c")
    again = reread(table, Reading(missing=("-1",)))
    assert again.frame["b"].isna().sum() == 1
    assert (again.columns[0].role, again.columns[2].type) == ("ignore", "categorical")


@pytest.mark.parametrize("name", samples.SAMPLES)
def test_samples_open_with_their_roles(name):
    table = wb.load_sample(name)
    assert not {"codes", "stray-cells", "guessed-ident", "guessed-ignore"} & set(kinds(table.notes))
    assert set(roles(table).values()) != {"input"}


def test_names_and_digits_alone_do_not_mislead(write):
    random = np.random.default_rng(0)
    rows = (
        f"{random.integers(10**7, 10**8)},{random.integers(1000, 3000)},"
        f"202401{n + 1:02},{n * 7 % 24:02}"
        for n in range(24)
    )
    table = wb.load(write("custno,Phone,day,hour / " + " / ".join(rows)))
    assert [(each.type, each.role) for each in table.columns] == [
        ("numeric", "ident"),
        ("numeric", "input"),
        ("date", "input"),
        ("numeric", "input"),
    ]


def test_a_likely_missing_code_is_pointed_out(write):
    path = write("x / " + " / ".join(map(str, [*np.linspace(0.5, 9, 20), -200, -200])))
    table = wb.load(path, **note(wb.load(path).notes, "likely-code").remedy.changes)
    assert (table.frame["x"].min(), table.notes) == (0.5, ())


def test_reading_an_unchanged_file_again_changes_nothing(write):
    table = wb.load(write("a,b / 1,5 / 2,5.5"))
    assert reread(table, Reading()).fingerprint == table.fingerprint
    write("a,b / 1,5 / 2,6.5")
    assert reread(table, Reading()).fingerprint != table.fingerprint


def test_look_alikes_merge_into_the_commonest_and_a_model_knows_them_all(write):
    path = write(
        "x,area / 1.5,north / 2,North / 2.5,North / 9,South  East / 9.5,south east / "
        "9.7,South East / 9.9,South East"
    )
    table = wb.load(path, merge="area")
    assert table.frame["area"].tolist() == ["North"] * 3 + ["South East"] * 4
    assert note(table.notes, "merged").text.startswith("In area, 3 spellings were merged")
    assert table.columns[1].cells[0].as_py() == "north"
    assert table.with_merges({"area": False}).frame.equals(wb.load(path).frame)
    model = wb.KPrototypes(2).fit(table)
    scores = model.scores(wb.load(path), model.scoring())
    assert (scores.frame["kprototypes"].tolist(), scores.notes) == ([2, 2, 2, 1, 1, 1, 1], ())


@pytest.mark.parametrize("rows", [50, 60_000])
def test_a_summary_counts_as_pandas_does(rows):
    random = np.random.default_rng(0)
    numbers = np.concatenate(
        [random.normal(size=rows).round(3), random.random(rows), [0.0, -0.0, np.nan]]
    )
    summary, present = wb.load(pd.DataFrame({"x": numbers})).columns[0].summary, numbers[:-1]
    assert (summary.missing, summary.distinct) == (1, len(np.unique(present)))
    assert (summary.lowest, summary.highest) == (present.min(), present.max())
    assert np.abs(summary.bars - np.histogram(present, 24)[0]).sum() <= rows / 500
