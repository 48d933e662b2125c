import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from support import SAMPLES, cells, kinds, note

import workbench as wb

SPENDING = ["Fresh", "Milk", "Grocery", "Frozen", "Detergents_Paper", "Delicassen"]


@pytest.fixture(scope="module")
def wholesale():
    return wb.load_sample("wholesale")


def after(step, **columns):
    return wb.load(
        pd.DataFrame(columns), inputs=list(columns), numeric=_numbers(columns)
    ).transform(step)


def _numbers(columns):
    return [name for name, each in columns.items() if pd.Series(each).dtype.kind in "if"]


def test_log_is_safe_with_zeros_and_signed():
    found = after(wb.Log("x"), x=[0, np.e - 1, 1 - np.e, np.nan, 99]).frame["x"]
    np.testing.assert_allclose(found, [0, 1, -1, np.nan, np.log(100)])


def test_log_still_works_on_tiny_numbers():
    tiny = np.random.default_rng(0).lognormal(-10, 1.2, 500)
    table = after(wb.Log("x"), x=tiny)
    assert abs(stats.skew(table.frame["x"])) < 0.6 < 3 < stats.skew(tiny)
    assert "1e-06" in note(table.notes, "log-unit").text


def test_square_root_keeps_the_sign():
    assert after(wb.SquareRoot("x"), x=[0, 4, -9, 16]).frame["x"].tolist() == [0, 2, -3, 4]


@pytest.mark.parametrize(
    ("undo", "told"),
    [(np.exp, "log"), (np.square, "square root"), (np.positive, "no change"), (np.sqrt, "")],
)
def test_most_normal_finds_the_power_and_says_which(undo, told):
    bell = np.random.default_rng(1).normal(7, 1.8, 5000).clip(0.1)
    table = after(wb.MostNormal("x"), x=undo(bell))
    assert f"chose {told or 'square'} for x" in note(table.notes, "most-normal").text
    assert np.corrcoef(table.frame["x"], bell)[0, 1] > 0.999


def test_rank_follows_the_true_ranks_from_a_grid():
    random = np.random.default_rng(2)
    x = np.where(random.random(20_000) < 0.3, 0, random.lognormal(size=20_000))
    table = after(wb.Rank("x"), x=x)
    assert np.abs(table.frame["x"] - (stats.rankdata(x) - 1) / (len(x) - 1)).max() < 0.011
    assert len(table.stage.operations[0].quantiles) <= 101
    few = after(wb.Rank("x"), x=[5, 1, 900, 5, 2]).frame["x"]
    assert few.tolist() == pytest.approx([0.625, 0, 1, 0.625, 0.25], abs=0.1)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("standard", lambda x: (x - x.mean()) / x.std()),
        ("range", lambda x: (x - x.min()) / (x.max() - x.min())),
        ("robust", lambda x: (x - x.median()) / (x.quantile(0.75) - x.quantile(0.25))),
    ],
)
def test_rescalings_and_that_a_method_leaves_them_alone(wholesale, method, expected):
    table = wholesale.transform(wb.Rescale(method=method))
    np.testing.assert_allclose(table.frame["Milk"], expected(wholesale.frame["Milk"]))
    own = wb.KMeans(clusters=4, rescale=method).fit(wholesale)
    assert wb.KMeans(clusters=4).fit(table).within_ss == pytest.approx(own.within_ss)


def test_winsorize_clips_to_percentiles(wholesale):
    milk = wholesale.frame["Milk"]
    found = wholesale.transform(wb.Winsorize("Milk", 0, "95%")).frame["Milk"]
    np.testing.assert_allclose(found, milk.clip(upper=milk.quantile(0.95)))
    with pytest.raises(wb.WorkbenchError, match="percentile from 50 to 100"):
        wb.Winsorize("Milk", 0.01, 0.99)


def test_trimmed_rows_are_not_fitted_but_are_scored_and_filtered_rows_are_blank(
    wholesale, tmp_path
):
    frame = wholesale.frame
    table = wholesale.transform(wb.Filter("Channel = 1"), wb.Trim("Fresh", 0, 90))
    hotels = frame["Channel"] == "1"
    near = frame["Fresh"] <= frame["Fresh"][hotels].quantile(0.9)
    model = wb.KMeans(clusters=3).fit(table)
    assert model.labels.notna().tolist() == (hotels & near).tolist()
    assert "142 are filtered out and 30 are trimmed" in note(model.notes, "steps").text
    assert table.frame.index.tolist() == frame.index[hotels & near].tolist()
    model.save(tmp_path / "model.json")
    for scored in (model.score(), wb.load_model(tmp_path / "model.json").score(wholesale)):
        assert scored["kmeans"].notna().tolist() == hotels.tolist()
        assert scored["kmeans"][hotels & near].tolist() == model.labels.dropna().tolist()


@pytest.mark.parametrize(
    ("how", "value"),
    [(["mean"], 4), (["median"], 2), (["mode"], 1), ([0], 0), (["constant", "7.5"], 7.5)],
)
def test_fills(how, value):
    table = after(wb.Fill("x", *how), x=[1, 1, np.nan, 3, 11])
    assert table.frame["x"].tolist() == [1, 1, value, 3, 11]
    assert "1 in x" in note(table.notes, "cells").text


def test_a_filled_column_and_its_copy_are_not_both_mined(write):
    table = wb.load(write("job,region / clerk,n / clerk,n / clerk,n / cook,s / ,n / cook,s"))
    rules = wb.Associate(baskets="off").fit(table.transform(wb.Fill("job", "mode"))).table
    (lift,) = rules["lift"][[each == ["job=clerk"] for each in rules["antecedent"]]]
    assert lift == 1.5
    assert len(rules) == 4


def test_constants_come_from_the_training_rows_alone():
    x = np.append(np.arange(99.0) ** 2, np.nan)
    table = wb.load(pd.DataFrame({"x": x}), partition=(50, 25, 25)).transform(wb.Fill("x", "mean"))
    assert table.frame["x"].iloc[-1] == pytest.approx(np.nanmean(x[table.parts == 0]))
    assert np.nanmean(x[table.parts == 0]) != pytest.approx(np.nanmean(x))


def test_bins_by_quantile_and_by_width():
    x = [1, 2, 3, 4, 5, 6, 7, 101]
    assert after(wb.Bin("x", bins=2), x=x).frame["x"].tolist() == ["1 to 4"] * 4 + ["5 to 101"] * 4
    wide = after(wb.Bin("x", "width", 4), x=x).frame["x"]
    assert wide.tolist() == ["1 to 26"] * 7 + ["76 to 101"]
    assert wide.cat.ordered


@pytest.mark.parametrize("seed", range(4))
def test_kmeans_bins_are_the_best_of_all_cuts(seed):
    x = pd.Series(np.sort(np.random.default_rng(seed).lognormal(size=14)))

    def error(groups):
        return ((x - x.groupby(groups).transform("mean")) ** 2).sum()

    cuts = itertools.combinations(range(1, 14), 3)
    best = min(error(np.searchsorted(each, np.arange(14), "right")) for each in cuts)
    assert error(after(wb.Bin("x", "kmeans", 4), x=x).frame["x"]) == pytest.approx(best)


def test_bins_of_logs_are_named_in_original_units():
    table = after(wb.Log("x"), x=[0, 9, 50, 99, 500, 9999]).transform(wb.Bin("x", "width", 2))
    assert table.frame["x"].cat.categories.tolist() == ["0 to 99", "99 to 9999"]


def test_indicators_replace_their_column_as_inputs():
    table = after(wb.Indicators(), kind=["a", "b", None, "c", "a"], sex=["f", "m", "m", "f", "f"])
    assert [each.name for each in table.having(table.columns[0].role)] == [
        "kind=a",
        "kind=b",
        "kind=c",
        "sex=m",
    ]
    np.testing.assert_array_equal(table.frame["kind=a"], [1, 0, np.nan, 0, 1])


def test_rare_and_new_values_are_merged():
    table = after(wb.MergeRare("kind", "20%"), kind=[*"aaaabbbbcd"], x=np.arange(10.0) ** 2)
    assert table.frame["kind"].value_counts().to_dict() == {"a": 4, "b": 4, "Other": 2}
    model = wb.KPrototypes(clusters=2).fit(table)
    scores = model.scores(pd.DataFrame({"kind": ["new", "c"], "x": [64, 64]}), model.scoring())
    assert scores.frame["kprototypes"].tolist() == [model.labels[8]] * 2
    assert "unseen" not in kinds(scores.notes)


def test_days_since_counts_whole_days(write):
    table = wb.load(write("day,x / 2024-02-27 23:00,1 / 2024-03-01 01:00,5 / ,3"))
    np.testing.assert_array_equal(
        table.transform(wb.DaysSince()).frame["Days since day"], [3, 0, np.nan]
    )
    assert table.transform(wb.DaysSince(as_of="2025-03-01")).frame["Days since day"][1] == 365


def test_a_lone_date_is_read_in_the_order_of_the_fit(write):
    fitted = wb.load(write("day / 12/31/2023 / 01/02/2023 / 06/15/2023 / 01/20/2023"))
    model = wb.KMeans(clusters=2).fit(fitted.transform(wb.DaysSince()))
    scored = model.score(wb.load(write("day,id / 01/02/2023,a", "new.csv")))
    assert scored["Days since day"].tolist() == [363]


def test_components_match_scikit_learn_and_keep_their_say(wholesale):
    frame = wholesale.frame[SPENDING]
    peer = PCA(0.9).fit((frame - frame.mean()) / frame.std())
    scores = peer.transform((frame - frame.mean()) / frame.std())
    table = wholesale.transform(wb.PrincipalComponents(variance="90%"))
    np.testing.assert_allclose(table.frame.filter(like="PC"), scores, atol=1e-9)
    model = wb.KMeans(clusters=3).fit(table)
    assert model.total_ss == pytest.approx((scores**2).sum())
    assert "unheard-input" not in kinds(model.notes)
    np.testing.assert_allclose(model.centers, frame.groupby(model.labels).mean())


def test_ignoring_a_column_takes_it_out_of_the_components(wholesale):
    table = wholesale.transform(wb.PrincipalComponents(components=2)).with_roles(
        {"Fresh": "ignore"}
    )
    assert list(wb.KMeans(clusters=3).fit(table).centers) == SPENDING[1:]


@pytest.mark.parametrize("method", [wb.KMeans, wb.Hierarchical, wb.Fuzzy, wb.Mixture, wb.EwKm])
def test_centers_stay_in_original_units(wholesale, method):
    table = wholesale.transform(wb.Log(["Fresh", "Milk"]), wb.Bin("Frozen"), wb.Rank("Grocery"))
    model = method(clusters=3).fit(table)
    groups = wholesale.frame[SPENDING].groupby(model.labels)
    np.testing.assert_allclose(model.centers, groups.mean())
    np.testing.assert_allclose(model.deviations, groups.std())


def test_a_scored_file_keeps_its_cells_and_gains_the_new_columns(write, tmp_path):
    path = write("id,x,y / a,1.50,2 / b,,3 / c,0040,0 / d,41,50")
    table = wb.load(path, numeric=["x", "y"]).transform(
        wb.Fill("x"), wb.Formula("sum", "x + y"), wb.Log()
    )
    model = wb.KMeans(clusters=2).fit(table)
    model.write_scores(tmp_path / "own.csv")
    model.save(tmp_path / "model.json")
    saved = wb.load_model(tmp_path / "model.json")
    saved.write_scores(tmp_path / "raw.csv", wb.load(path))
    rows = cells(tmp_path / "own.csv")
    assert [row[:3] for row in rows] == cells(path)
    assert [row[3] for row in rows] == ["sum", "3.5", "43", "40", "91"]
    assert cells(tmp_path / "raw.csv") == rows
    assert list(saved.score(wb.load(tmp_path / "raw.csv"))) == [*rows[0], "kmeans_2"]
    pd.testing.assert_frame_equal(saved.centers, model.centers)


def test_steps_are_never_applied_twice(wholesale):
    model = wb.KMeans(clusters=4).fit(wholesale.transform(wb.Log()))
    scores = model.scores(wholesale.transform(wb.Log(), wb.Rank()), model.scoring())
    assert scores.frame["kmeans"].tolist() == model.labels.tolist()
    assert "Rank played no part" in note(scores.notes, "own-steps").text


def test_scoring_asks_only_for_the_columns_that_the_inputs_need(wholesale):
    steps = [wb.Formula("Food", "Fresh + Milk"), wb.Formula("Side", "Region * 2")]
    model = wb.KMeans(clusters=3).fit(
        wb.load(SAMPLES / "wholesale.csv", steps=steps, inputs=["Food", "Frozen"])
    )
    assert set(model.example_row()) == {"Fresh", "Milk", "Frozen"}
    frame = wholesale.frame[["Frozen", "Milk", "Fresh"]].rename(columns=str.upper)
    assert model.score(frame)["kmeans"].tolist() == model.labels.tolist()
    with pytest.raises(wb.WorkbenchError, match='no column "Milk"'):
        model.score(frame.drop(columns="MILK"))


def test_a_start_in_original_units_goes_through_the_steps():
    table = after(wb.Log("x"), x=[1, 2, 3, 100, 200, 300, 10_000])
    assert wb.KMeans(start=[2, 150, 9000]).fit(table).centers["x"].tolist() == [2, 200, 10_000]
    tree = wb.Hierarchical(clusters=3).fit(table)
    assert wb.KMeans(start=tree).fit(table).labels.tolist() == tree.labels.tolist()


def test_a_change_of_type_takes_the_steps_again_or_is_refused(wholesale):
    table = wholesale.transform(wb.Formula("Food", "Fresh + Milk"), wb.Log()).with_roles(
        {"Food": "ignore"}
    )
    assert table.frame["Food"][0] == 12669 + 9656
    retyped = table.with_types({"Region": "numeric"}).with_roles({"Region": "input"})
    assert retyped.frame["Region"][0] == pytest.approx(np.log(4))
    assert retyped.by_name["Food"].role == "ignore"
    with pytest.raises(wb.WorkbenchError, match="Log would no longer work"):
        wholesale.transform(wb.Log("Milk")).with_types({"Milk": "text"})


def test_the_biggest_segment_is_split_again_by_one_saved_model(wholesale, tmp_path):
    first = wb.KMeans(clusters=3).fit(wholesale.transform(wb.Log()))
    second = wb.KMeans(clusters=2).fit(
        wholesale.transform(wb.ClustersOf(first), wb.Filter("cluster = 1"))
    )
    assert second.sizes.sum() == first.sizes[1]
    assert second.save(tmp_path / "model.json") == []
    scored = wb.load_model(tmp_path / "model.json").score(wholesale.frame)
    assert scored["cluster"].astype(int).tolist() == first.labels.tolist()
    assert scored["kmeans"].equals(second.labels)


def test_rows_kept_by_hand_stay_out_of_the_model_file(wholesale, tmp_path):
    model = wb.KMeans(clusters=2).fit(wholesale.transform(wb.Keep(np.arange(440) < 100)))
    assert model.score()["kmeans"].notna().sum() == 100
    assert "scores all rows" in note(model.save(tmp_path / "model.json"), "unsaved-step").text
    assert wb.load_model(tmp_path / "model.json").score(wholesale)["kmeans"].notna().all()


@pytest.mark.parametrize(
    "rows",
    [
        "id,item,shop / 1,a,x / 1,b,x / 2,a,y / 2,c,y / 3,a,x / 3,b,x / 4,a,x",
        "id,a,b,c,shop / 1,1,1,0,x / 2,1,0,1,y / 3,1,1,0,x / 4,1,0,0,x",
    ],
)
def test_rules_are_mined_from_the_kept_rows_and_score_a_raw_file(write, tmp_path, rows):
    table = wb.load(
        write(rows),
        ident="id",
        ignore="shop",
        **{"target": "item"} if "item" in rows else {"inputs": [*"abc"]},
    )
    rules = wb.Associate(support=0.3, confidence=0.5).fit(table.transform(wb.Filter('shop = "x"')))
    assert rules.sets.baskets == 3
    assert sorted(rules.table["confidence"]) == pytest.approx([2 / 3, 1])
    rules.save(tmp_path / "rules.json")
    pd.testing.assert_frame_equal(
        wb.load_model(tmp_path / "rules.json").score(table), rules.score()
    )


@pytest.mark.parametrize(
    ("step", "told"),
    [
        (lambda: wb.Log("Nope"), 'no column "Nope"'),
        (lambda: wb.Log("Channel"), "takes numeric columns, and Channel is not"),
        (lambda: wb.Fill("Milk", "constant", "lots"), "must be a number"),
        (lambda: wb.Filter("Milk < 0"), "no row to fit on"),
        (lambda: wb.Formula("milk", "1"), "already"),
        (lambda: wb.DaysSince(), "No input suits"),
        (lambda: wb.PrincipalComponents(components=7), "only 6 components"),
        (lambda: wb.Keep([True]), "picked among 1"),
        (lambda: "Log", "is not a step"),
    ],
)
def test_a_step_that_cant_be_taken_says_why(wholesale, step, told):
    with pytest.raises(wb.WorkbenchError, match=told):
        wholesale.transform(step())


def test_a_constant_is_in_original_units():
    table = after(wb.Log("x"), x=[1, np.nan, 500]).transform(wb.Fill("x", 99))
    assert table.frame["x"][1] == pytest.approx(np.log(100))


def test_bins_are_named_in_original_units_after_any_steps(wholesale):
    plain = wholesale.transform(wb.Bin("Milk")).frame["Milk"]
    steps = [wb.Log("Milk"), wb.Winsorize("Milk"), wb.Rescale("Milk"), wb.Bin("Milk")]
    assert wholesale.transform(*steps).frame["Milk"].tolist() == plain.tolist()


def test_bins_and_logs_are_never_added_up_as_amounts(wholesale):
    with pytest.raises(wb.WorkbenchError, match="has binned Milk"):
        wholesale.transform(wb.Bin("Milk"), wb.Filter("Milk < 5000"))
    grouped = wholesale.transform(
        wb.Bin("Milk"), wb.Log("Fresh"), wb.Group("Region", sums=["Milk", "Fresh"])
    )
    assert (
        grouped.frame.iloc[:, 2:].sum().tolist()
        == wholesale.frame[["Milk", "Fresh"]].sum().tolist()
    )


def test_a_series_of_rows_to_keep_is_lined_up_by_its_index(wholesale):
    milk = wholesale.frame["Milk"]
    kept = wholesale.transform(wb.Keep(milk.sort_values() > 20000)).frame
    assert kept.index.equals(milk.index[milk > 20000])


def test_scoring_a_prepared_table_is_noticed(wholesale):
    table = wholesale.transform(wb.Log())
    model = wb.KMeans(clusters=3).fit(table)
    assert kinds(model.scores(table.frame, model.scoring()).notes) == ["far"]
    assert kinds(model.scores(wholesale, model.scoring()).notes) == []


def test_indicators_of_two_columns_never_share_a_name():
    frame = pd.DataFrame({"a": ["a", "b=c", "b=c"], "a=b": ["c", "c", "a"]})
    table = wb.load(frame, inputs=list(frame), categorical=list(frame)).transform(wb.Indicators())
    assert table.frame.iloc[:, 2:].to_dict("list") == {"a=b=c": [0, 1, 1], "a=b=c_2": [1, 1, 0]}


@pytest.mark.parametrize("rows", [1, 2, 7, 200])
def test_a_fill_takes_the_median_that_numpy_finds(rows):
    numbers = np.random.default_rng(rows).normal(size=rows)
    frame = pd.DataFrame({"x": [*numbers, np.nan], "row": range(rows + 1)})
    table = wb.load(frame, numeric="x").transform(wb.Fill("x"))
    assert table.frame["x"].iloc[-1] == np.median(numbers)
