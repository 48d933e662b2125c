import json

import numpy as np
import pandas as pd
import pytest
from support import SAMPLES, kinds, note

import workbench as wb
from workbench.cli import main
from workbench.data.plans import plan_of, remedied, replanned
from workbench.evaluation import components
from workbench.exploring.distributions import Distribution, Grouping

pytestmark = pytest.mark.kernels


def gappy(rows=400, seed=0):
    random = np.random.default_rng(seed)
    base = random.normal(size=rows)
    frame = pd.DataFrame(
        {
            "a": base,
            "ties": random.integers(0, 6, rows).astype(float),
            "near": 1e9 + base + random.normal(size=rows),
            "skewed": random.lognormal(size=rows),
            "against": -np.exp(base) + random.normal(size=rows),
        }
    )
    return frame.mask(random.random(frame.shape) < [0, 0.1, 0.2, 0, 0.1])


def settled(table, remedy):
    if remedy.target == "roles":
        return table.with_roles(remedy.changes)
    return replanned(table, remedied(plan_of(table), **remedy.changes))


def test_the_summary_matches_pandas():
    frame = gappy()
    found = wb.explore(frame).summary()
    expected = frame.describe().T.rename(columns={"25%": "q1", "50%": "median", "75%": "q3"})
    expected = expected.assign(
        skewness=frame.skew(), missing=frame.isna().sum(), distinct=frame.nunique()
    )
    np.testing.assert_allclose(found[expected.columns], expected, rtol=1e-5, atol=1e-6)
    value, times = next(iter(frame["ties"].value_counts().items()))
    assert found.loc["ties", "commonest"].startswith(f"{value:g} ({times})")


def test_the_summary_of_awkward_columns(write):
    path = write("one,none,word,day / 5,,b,2024-01-02 / 5,,a,2024-01-01 / 5,,b,")
    found = wb.explore(wb.load(path, numeric=["one", "none"])).summary()
    assert found["distinct"].tolist() == [1, 0, 2, 2]
    assert found["commonest"].tolist() == ["5 (3)", "", "b (2)", "from 2024-01-01 to 2024-01-02"]
    assert found.loc["one", "std"] == 0


@pytest.mark.parametrize("columns", [5, 80])
def test_patterns_of_blanks(columns):
    frame = pd.concat(
        [gappy(seed=seed).add_suffix(str(seed)) for seed in range(columns // 5)], axis=1
    )
    found = wb.explore(frame).missing()
    expected = frame[found.columns].isna().value_counts()
    assert dict(zip(map(tuple, found.to_numpy()), found.index, strict=True)) == expected.to_dict()
    assert found.index.is_monotonic_decreasing


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_correlations_match_pandas_with_blanks_and_ties(method):
    frame = gappy().assign(constant=0.1)
    found = wb.explore(frame, list(frame)).table.with_types({"constant": "numeric"})
    found = wb.explore(found, list(frame)).correlations(method)
    expected = frame.assign(near=frame["near"] - 1e9, constant=1).corr(method)
    np.testing.assert_allclose(found, expected.loc[found.index, found.columns], atol=1e-10)
    related = sorted(found.index.get_loc(name) for name in ("a", "near", "against"))
    assert related[2] - related[0] == 2


def test_the_largest_loading_is_positive(write):
    found = wb.explore(wb.load(write("x,y / 3,6 / 1,2 / 5,10 / 2,4 / 4,8"))).components(
        standardize=False
    )
    assert found.loadings["PC1"].tolist() == pytest.approx([0.4472, 0.8944], abs=1e-4)
    assert found.variances["variance"].iloc[0] == pytest.approx(12.5)


def test_bars_and_boxes_match_numpy():
    frame = gappy().assign(group=lambda frame: frame["ties"].map({0: "x", 1: "y", 2: "y", 3: "y"}))
    table = wb.load(frame)
    grouping = Grouping.by(table.by_name["group"].values, table.kept, "group")
    found = Distribution.of(table.by_name["against"], grouping, boxes=True)
    assert grouping.key == [(0, "group x"), (1, "group y"), (-1, "Blank")]
    own = frame["against"][frame["group"] == "y"].dropna()
    np.testing.assert_array_equal(found.counts[2], np.histogram(own, found.edges)[0])
    lower, median, upper = own.quantile([0.25, 0.5, 0.75])
    near = own[own.between(lower - 1.5 * (upper - lower), upper + 1.5 * (upper - lower))]
    np.testing.assert_allclose(found.boxes[1].marks, [near.min(), lower, median, upper, near.max()])
    assert len(found.boxes[1].outliers) == len(own) - len(near) > 0
    assert (
        Distribution.of(table.by_name["ties"], grouping).counts.sum(axis=0).tolist()
        == frame["ties"].value_counts().sort_index().tolist()
    )


HARMS = {
    "skew": lambda random, rows: random.lognormal(3, 1.3, rows),
    "outliers": lambda random, rows: np.append(random.normal(size=rows - 1), 300),
    "near-duplicates": lambda random, rows: np.sin(np.arange(rows)) + random.normal(0, 0.05, rows),
    "rare-values": lambda random, rows: [*random.choice([*"ab"], rows - 3), *"xyz"],
    "blanks": lambda random, rows: np.where(
        random.random(rows) < 0.2, np.nan, random.normal(size=rows)
    ),
    "mostly-blank": lambda random, rows: np.where(
        random.random(rows) < 0.8, np.nan, random.normal(size=rows)
    ),
}


@pytest.mark.parametrize("rows", [150, 50_000])
@pytest.mark.parametrize("kind", HARMS)
def test_each_harm_is_named_and_its_remedy_settles_it(kind, rows):
    table = wb.load(
        pd.DataFrame(
            {"wave": np.sin(np.arange(rows)), "x": HARMS[kind](np.random.default_rng(0), rows)}
        )
    )
    (found,) = wb.explore(table).notes()
    assert found.kind == kind
    assert wb.explore(settled(table, found.remedy)).notes() == []


def test_clean_data_has_no_notes():
    assert wb.explore(wb.load_sample("penguins"), "year").notes() == []


def test_specks_get_the_same_remedy_and_it_works():
    table = wb.load_sample("wholesale")
    remedy = note(wb.KMeans(clusters=6).fit(table).notes, "specks").remedy
    assert remedy == note(wb.explore(table).notes(), "skew").remedy
    assert "specks" not in kinds(wb.KMeans(clusters=6).fit(settled(table, remedy)).notes)


def test_the_command_tells_the_same(capsys):
    assert main(["explore", str(SAMPLES / "wholesale.csv"), "--json"]) == 0
    told = capsys.readouterr()
    assert json.loads(told.out)["columns"][2]["median"] == 8504
    assert '{"step": "Log", "columns": ["Fresh"' in told.err
    assert main(["explore", str(SAMPLES / "wholesale.csv")]) == 0
    assert "8,504" in capsys.readouterr().out


def test_a_category_in_original_units_is_not_titled_by_its_steps():
    table = wb.load(pd.DataFrame({"size": [*"SMLSML"]}), order={"size": [*"SML"]})
    column = table.transform(wb.Log("size")).by_name["size"]
    shown = Distribution.of(column, Grouping.whole(table.kept), original=True)
    assert (shown.title, shown.names) == ("size", ("S", "M", "L"))


@pytest.mark.parametrize("shape", [(30, 5), (5, 30)])
def test_a_long_decomposition_gives_the_same_from_its_own_process(shape, monkeypatch):
    points = np.random.default_rng(0).normal(size=shape)
    expected = components.principal_components(points)
    monkeypatch.setattr(components, "_SECONDS_UNSTOPPED", 0)
    np.testing.assert_allclose(components.principal_components(points).loadings, expected.loadings)


def test_a_long_decomposition_can_be_stopped_on_its_way():
    calls = []

    def stop_soon(done):
        calls.append(done)
        if len(calls) > 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        components.singular_axes(np.random.default_rng(0).normal(size=(1000, 1000)), stop_soon)


def test_a_step_that_adds_skew_is_pointed_out():
    tail = np.random.default_rng(0).exponential(size=(2000, 2)) ** 1.3
    data = wb.load(pd.DataFrame({"spent": 100 * tail[:, 0], "uptime": 30 - tail[:, 1]}))
    text = note(wb.explore(data.transform(wb.Log())).notes(), "more-skewed").text
    assert "uptime" in text and "spent" not in text
