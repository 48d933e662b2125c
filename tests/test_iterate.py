import numpy as np
import pandas as pd
import pytest
from support import kinds, note, planted

import workbench as wb

NOISE = {
    "uniform": lambda random, shape: random.random(shape),
    "normal": lambda random, shape: random.normal(size=shape),
    "lognormal": lambda random, shape: random.lognormal(size=shape),
    "exponential": lambda random, shape: random.exponential(size=shape),
}


@pytest.mark.parametrize("rows", [200, 3000])
@pytest.mark.parametrize("columns", [2, 10])
@pytest.mark.parametrize("name", NOISE)
def test_noise_has_no_clear_groups(name, columns, rows):
    sweep = wb.KMeans().iterate(
        pd.DataFrame(NOISE[name](np.random.default_rng(7), (rows, columns)))
    )
    assert sweep.suggested is None
    assert "No clear groups" in note(sweep.notes, "no-groups").text


def test_s1_has_fifteen(public):
    assert wb.KMeans(20).iterate(wb.load(public / "tables/s1.txt")).suggested == 15


def test_the_mall_has_five(public):
    inputs = ["Annual Income (k$)", "Spending Score (1-100)"]
    assert (
        wb.KMeans().iterate(wb.load(public / "tables/mall_customers.csv", inputs=inputs)).suggested
        == 5
    )


def test_penguins_have_three():
    sweep = wb.KMeans().iterate(wb.load_sample("penguins"))
    assert (sweep.suggested, sweep.notes) == (3, ())
    assert len(sweep.suggestions) == 3
    assert str(sweep.suggestions[0]).endswith("The smallest has 87 rows.")


def test_splitting_off_outliers_is_not_suggested():
    frame = planted((300, 200, 150))[0]
    frame.iloc[:2] += 300
    sweep = wb.KMeans(8, rescale="none").iterate(frame)
    assert sweep.table["silhouette"].idxmax() == 2
    assert sweep.suggested == 4


@pytest.mark.kernels
@pytest.mark.parametrize("rows", [300, 20_000])
def test_each_k_equals_a_plain_run(rows):
    data = wb.load(pd.DataFrame(np.random.default_rng(0).lognormal(size=(rows, 3))))
    settings = {"seed": 5, "runs": 3, "rescale": "range"}
    sweep = wb.KMeans(5, **settings).iterate(data)
    for k in range(2, 6):
        plain = wb.KMeans(k, **settings).fit(data)
        assert sweep.model(k).labels.equals(plain.labels)
        assert sweep.model(k).settings == plain.settings
        assert sweep.table.loc[k, "within_ss"] == plain.within_ss


def test_the_table_starts_at_one_cluster():
    table = wb.KMeans(3).iterate(wb.load_sample("wholesale")).table
    assert table["within_ss"].tolist() == pytest.approx([2634, 1949.347866, 1600.370808])
    assert table["drop"][1:].tolist() == pytest.approx([684.652134, 348.977058])


def test_limits_are_noted(write):
    few = wb.KMeans().iterate(wb.load(write("x / 1 / 1 / 5 / 9")))
    assert list(few.models) == [2, 3]
    assert "few-rows" in kinds(few.notes)
    assert "highest-k" in kinds(wb.KMeans(3).iterate(planted()[0]).notes)
    with pytest.raises(wb.WorkbenchError, match="from 2 to 3"):
        few.model(4)


@pytest.mark.parametrize(("apart", "expected"), [(0, None), (1, 3)])
def test_a_wide_table_has_clear_groups_only_where_they_were_planted(apart, expected):
    random = np.random.default_rng(0)
    points = random.normal(0, apart, (3, 130)).repeat(80, axis=0) + random.normal(size=(240, 130))
    assert wb.KMeans(clusters=4).iterate(pd.DataFrame(points)).suggested == expected
