import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score
from support import kinds, note, planted

import workbench as wb


def mixed(rows=240, seed=0):
    frame, groups = planted((rows // 2, rows // 3, rows // 6), 2, seed)
    random = np.random.default_rng(seed)
    noisy = np.where(
        random.random(len(groups)) < 0.8, groups - 1, random.integers(3, size=len(groups))
    )
    return frame.assign(
        kind=np.array(list("pqr"))[noisy], coin=random.choice(["h", "t"], len(groups))
    ), groups


def all_categories(path, target):
    names = wb.load(path, header=False).frame.columns
    return wb.load(path, header=False, target=target, categorical=names)


@pytest.mark.parametrize("seed", [42, 1, 2])
def test_soybean_diseases(public, seed):
    table = all_categories(public / "tables/soybean-small.data", "V36")
    model = wb.KPrototypes(4, seed).fit(table)
    assert model.figures["cost"] <= 199
    assert adjusted_rand_score(table.frame["V36"], model.labels) >= 0.87


@pytest.mark.parametrize("k", [4, 7])
def test_zoo_costs_no_more_than_with_kmodes(public, k):
    from kmodes.kmodes import KModes

    table = all_categories(public / "tables/zoo.data", "V18").with_roles({"V1": "ident"})
    peer = KModes(k, init="Huang", n_init=10, random_state=0).fit(table.frame.iloc[:, 1:-1])
    assert wb.KPrototypes(k).fit(table).figures["cost"] <= peer.cost_


def test_weather_costs_no_more_than_with_kmodes(public):
    from kmodes.kprototypes import KPrototypes

    table = wb.load(public / "tables/weather.csv")
    model = wb.KPrototypes(5).fit(table)
    frame = table.frame[list(model.centers)].dropna()
    numbers = frame.select_dtypes("number")
    frame[numbers.columns] = (numbers - numbers.mean()) / numbers.std()
    categories = [place for place, name in enumerate(frame) if name not in numbers]
    peer = KPrototypes(5, gamma=1.2, n_init=10, random_state=0).fit(frame, categorical=categories)
    assert model.figures["cost"] <= peer.cost_ * (1 + 1e-9)


def test_the_mall_is_not_split_by_gender(public):
    model = wb.KPrototypes(5).fit(wb.load(public / "tables/mall_customers.csv"))
    assert model.mode_shares["Gender"].max() < 0.7


@pytest.mark.kernels
def test_means_modes_cost_and_silhouette_follow_their_definitions():
    frame, groups = mixed()
    model = wb.KPrototypes(3, rescale="none", category_weight=2.5).fit(frame)
    assert model.labels.tolist() == groups.tolist()
    members = frame.groupby(groups)
    means, modes = (
        members[["x0", "x1"]].mean(),
        members[["kind", "coin"]].agg(lambda each: each.mode()[0]),
    )
    assert model.centers[["x0", "x1"]].to_numpy() == pytest.approx(means.to_numpy())
    assert model.centers[["kind", "coin"]].to_numpy().tolist() == modes.to_numpy().tolist()
    matches = frame[["kind", "coin"]] == modes.loc[groups].to_numpy()
    assert model.mode_shares.to_numpy() == pytest.approx(matches.groupby(groups).mean().to_numpy())
    cost = ((frame[["x0", "x1"]] - means.loc[groups].to_numpy()) ** 2).to_numpy().sum() + 2.5 * (
        ~matches
    ).to_numpy().sum()
    assert model.figures["cost"] == pytest.approx(cost)
    alone = wb.KPrototypes(1, rescale="none", category_weight=2.5).fit(frame)
    assert model.explained == pytest.approx(1 - cost / alone.figures["cost"])
    spread = np.hstack([frame[["x0", "x1"]], pd.get_dummies(frame[["kind", "coin"]]) * 1.25**0.5])
    assert model.silhouette() == pytest.approx(silhouette_score(spread, groups))


def test_the_category_weight_ignores_a_columns_level(write):
    rows = "a,b,kind / 0,{0},p / 0,{0},p / 0,{0},q / 2,{1},q / 2,{1},q / 2,{1},p"
    low, high = (
        wb.KPrototypes(2, rescale="none").fit(wb.load(write(rows.format(level, level + 2))))
        for level in (0, 1000)
    )
    assert low.figures == high.figures == {"cost": pytest.approx(2.88), "category_weight": 1.44}
    assert low.labels.tolist() == high.labels.tolist() == [1, 1, 1, 2, 2, 2]


def test_an_unseen_category_is_a_mismatch_and_is_counted(tmp_path):
    frame = pd.DataFrame({"a": list("xxxyy"), "b": list("mmmnn")})
    wb.KPrototypes(2).fit(frame).save(tmp_path / "model.json")
    model = wb.load_model(tmp_path / "model.json")
    new = pd.DataFrame({"b": ["n", "new", "m"], "a": ["other", "other", "x"]})
    scores = model.scores(new, model.scoring(center_distance=True))
    assert scores.frame["kprototypes"].tolist()[::2] == [2, 1]
    assert scores.frame["kprototypes_distance"].tolist() == pytest.approx([1, 2**0.5, 0])
    assert [str(each)[:12] for each in scores.notes] == ["In a, 2 rows", "In b, 1 row "]


def test_a_value_seen_only_in_held_out_rows_is_unseen():
    frame, _ = mixed()
    held_out = wb.load(frame, partition=(70, 30)).parts > 0
    frame.loc[np.flatnonzero(held_out)[:3], "kind"] = "late"
    model = wb.KPrototypes(3).fit(wb.load(frame, partition=(70, 30)))
    assert "3 rows" in note(model.scores(None, model.scoring()).notes, "unseen").text


def test_blank_categories_are_filled_with_the_commonest():
    frame = pd.DataFrame({"a": ["x", "y", "y", "y", None, "x"], "b": list("mnnnnm")})
    model = wb.KPrototypes(2, blanks="fill").fit(frame)
    assert (model.labels.tolist(), model.figures["cost"]) == ([2, 1, 1, 1, 1, 2], 0)
    assert "commonest value" in note(model.notes, "filled").text


def test_iterate_finds_the_groups_and_none_in_noise():
    sweep = wb.KPrototypes(6).iterate(mixed()[0])
    assert sweep.suggested == 3
    assert sweep.table["cost"][4] == wb.KPrototypes(4).fit(mixed()[0]).figures["cost"]
    for seed in range(4):
        random = np.random.default_rng(seed)
        noise = pd.DataFrame(
            {name: random.choice(list("abcd")[: 2 + seed % 3], 300) for name in "uvwx"}
        )
        noise = noise.assign(size=random.lognormal(size=300)) if seed % 2 else noise
        assert kinds(wb.KPrototypes(6).iterate(noise).notes) == ["no-groups"]


def test_kmeans_offers_it_for_skipped_categories():
    frame, _ = mixed()
    assert note(wb.KMeans(3).fit(frame).notes, "skipped").remedy.changes == {
        "method": "kprototypes"
    }
    with pytest.raises(wb.WorkbenchError, match="no numeric inputs") as refusal:
        wb.KMeans(3).fit(frame[["kind", "coin"]])
    assert refusal.value.remedy.changes == {"method": "kprototypes"}


def test_two_agreeing_categories_outweigh_three_columns_of_noise():
    random = np.random.default_rng(0)
    groups = random.integers(3, size=600)
    frame = pd.DataFrame(random.normal(size=(600, 3))).assign(
        a=np.array(list("pqr"))[groups], b=np.array(list("xyz"))[groups]
    )
    assert adjusted_rand_score(groups, wb.KPrototypes(3).fit(frame).labels) == 1


def test_categories_are_known_in_another_spelling(write):
    frame = pd.DataFrame(
        {"code": [1, 1, 2, 2, 2], "ok": [True, True, False, False, False], "at": list("NNSSS")}
    )
    model = wb.KPrototypes(2).fit(wb.load(frame, categorical=["code"]))
    scores = model.scores(
        wb.load(write("at,ok,code / n,TRUE,1.0 / S ,False,02")), model.scoring(center_distance=True)
    )
    assert (scores.frame.iloc[:, -2:].to_numpy().tolist(), scores.notes) == ([[2, 0], [1, 0]], ())
