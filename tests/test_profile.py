import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import cells, planted

import workbench as wb


@pytest.fixture(scope="module")
def wholesale():
    return wb.KMeans(clusters=4).fit(wb.load_sample("wholesale").transform(wb.Log()))


def shop():
    """Three segments that can be told by hand."""
    random = np.random.default_rng(0)
    group = np.repeat([0, 1, 2], [150, 100, 50])
    return pd.DataFrame(
        {
            "spend": np.array([100, 100, 700])[group] + random.normal(0, 5, 300),
            "age": np.array([60, 20, 40])[group] + random.normal(0, 2, 300),
            "member": np.where(random.random(300) < np.array([0.1, 0.1, 0.9])[group], "yes", "no"),
            "town": np.where(group == 1, "Porto", random.choice(["Lisbon", "Faro", "Braga"], 300)),
            "luck": random.choice([*"abc"], 300),
        }
    )


def test_averages_match_pandas_in_original_units(wholesale):
    frame, profile = wb.load_sample("wholesale").frame, wholesale.profile()
    groups = frame.select_dtypes("number").groupby(wholesale.labels)
    for found, expected in (
        (profile.means, groups.mean()),
        (profile.medians, groups.median()),
        (profile.deviations, groups.std()),
    ):
        np.testing.assert_allclose(found[expected.columns], expected)
    np.testing.assert_allclose(
        profile.means["Channel=2"], (frame["Channel"] == "2").groupby(wholesale.labels).mean()
    )


def test_ties_are_eta_and_cramers_v(wholesale):
    frame, ties = wb.load_sample("wholesale").frame, wholesale.profile().ties
    f = stats.f_oneway(*(each for _, each in frame["Milk"].groupby(wholesale.labels))).statistic
    assert ties["tie"]["Milk"] ** 2 == pytest.approx(3 * f / (3 * f + 436))
    v = stats.contingency.association(pd.crosstab(wholesale.labels, frame["Channel"]).to_numpy())
    assert v - 0.01 < ties["tie"]["Channel"] < v
    assert ties["tie"]["Region"] < 0.05
    assert ties["input"].tolist() == [True] * 6 + [False] * 2


def test_sentences_and_names_say_what_sets_a_cluster_apart():
    model = wb.KMeans(clusters=3).fit(shop())
    profile = model.profile()
    assert profile.sentence(3) == "50 rows (17%): high spend (3.5 times the average)"
    assert profile.sentence(2) == "100 rows (33%): low age (46% of the average), low spend"
    assert profile.aside(2).startswith("mostly Porto (100% against 33%)")
    assert profile.aside(3).startswith("member in 9")
    assert model.names.tolist() == ["High age, low spend", "Low age and spend", "High spend"]
    np.testing.assert_allclose(
        profile.means["member"], (shop()["member"] == "yes").groupby(model.labels).mean()
    )


def test_a_category_of_thousands_is_not_tied_by_chance():
    frame, _ = planted((3000, 2000, 1000))
    frame["street"] = np.random.default_rng(0).integers(0, 2500, 6000).astype(str)
    ties = (
        wb.KMeans(clusters=3)
        .fit(wb.load(frame, categorical="street", ignore="street"))
        .profile()
        .ties
    )
    assert ties["tie"]["street"] < 0.05


def test_typical_and_unusual_rows(wholesale):
    logs = np.log1p(wb.load_sample("wholesale").frame.select_dtypes("number"))
    own = ((logs - logs.mean()) / logs.std())[wholesale.labels == 2]
    order = ((own - own.mean()) ** 2).sum(axis=1).sort_values().index
    assert wholesale.profile().typical(2).index.tolist() == order[:5].tolist()
    assert wholesale.profile().unusual(2).index.tolist() == order[::-1][:5].tolist()


def test_names_are_saved_and_scored_as_text(wholesale, tmp_path):
    named = wholesale.with_names({1: "=Cafés, big", 3: "Shops"})
    named.save(tmp_path / "model.json")
    saved = wb.load_model(tmp_path / "model.json")
    assert saved.names.tolist() == ["=Cafés, big", wholesale.names[2], "Shops", wholesale.names[4]]
    saved.write_scores(tmp_path / "scored.csv", wb.load_sample("wholesale"), names=True)
    head, *rows = cells(tmp_path / "scored.csv")
    assert head[-2:] == ["kmeans", "kmeans_name"]
    assert {tuple(row[-2:]) for row in rows} > {("1", "'=Cafés, big"), ("3", "Shops")}
    assert named.with_names({1: " "}).names[1] == wholesale.names[1]
    with pytest.raises(wb.WorkbenchError, match="no cluster 9"):
        named.with_names({9: "x"})


def test_fifty_clusters_get_different_names():
    frame = pd.DataFrame(np.random.default_rng(0).random((1000, 2)), columns=["x", "y"])
    assert wb.KMeans(clusters=50, runs=1).fit(frame).names.is_unique


def meets(frame, conditions):
    return frame.eval(conditions.replace("≤", "<=").replace(",", ""))


@pytest.mark.parametrize("offset", [0, 1e9])
def test_short_rules_are_true_as_written(offset):
    frame = shop()[["spend", "age"]] + offset
    model = wb.KMeans(clusters=3).fit(frame)
    rules = model.short_rules()
    assert (rules.accuracy, rules.tested, rules.baseline) == (1, 90, 0.5)
    for number, conditions, *_ in rules.table.itertuples(index=False):
        assert meets(frame, conditions).tolist() == (model.labels == number).tolist()


def test_short_rules_share_out_the_rows_and_are_tested_on_others(wholesale):
    frame, rules = wb.load_sample("wholesale").frame, wholesale.short_rules()
    met = np.array([meets(frame, each) for each in rules.table["conditions"]])
    assert (met.sum(axis=0) == 1).all()
    np.testing.assert_allclose(met.mean(axis=1), rules.table["share"])
    assert 0.6 < rules.accuracy < rules.table["share"] @ rules.table["right"]


def test_short_rules_name_categories():
    frame = pd.DataFrame({"kind": [*"aabbc"] * 20, "tone": [*"xxyyz"] * 20})
    conditions = wb.KPrototypes(clusters=3).fit(frame).short_rules().table["conditions"]
    assert all(" is " in each for each in conditions)
    assert len(conditions) == 3


def test_a_cluster_with_nearly_all_the_rows_is_told_from_the_others():
    random = np.random.default_rng(0)
    spend = np.repeat([100, 900], [970, 30]) + random.normal(0, 5, 1000)
    frame = pd.DataFrame({"spend": spend, "age": random.normal(40, 2, 1000)})
    profile = wb.KMeans(2, rescale="none").fit(frame).profile()
    assert profile.sentence(1) == "970 rows (97%): beside the other rows, low spend"
    whole = wb.KMeans(1).fit(frame).profile()
    assert whole.sentence(1) == "1,000 rows (100%): near the average in every input"


def test_a_name_has_room_for_two_columns_without_their_units():
    corners = np.repeat([[0, 0], [0, 9], [9, 0], [9, 9]], [40, 30, 20, 10], axis=0)
    frame = pd.DataFrame(corners + 0.5, columns=["Annual Income (k$)", "Spending Score (1-100)"])
    assert wb.KMeans(4).fit(frame).names[2] == "High Spending Score, low Annual Income"


def test_averages_say_when_they_hold_filled_blanks():
    data = wb.load_sample("penguins")
    units = [wb.KMeans(3).fit(each).segments.units for each in (data, data.transform(wb.Fill()))]
    assert units == ["original units", "original units, with blanks filled"]
