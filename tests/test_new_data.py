import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import kinds, planted

import workbench as wb
from workbench.cli import main

WITH_CENTERS = [wb.KMeans, wb.Hierarchical, wb.EwKm, wb.KPrototypes, wb.Fuzzy, wb.Mixture]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.json"
    wb.KMeans(clusters=3).fit(planted((1200, 800, 400))[0]).save(path)
    return wb.load_model(path)


@pytest.mark.parametrize("sizes", [(18, 12, 6), (120, 80, 40), (12_000, 8000, 4000)])
def test_like_rows_need_no_refit(saved, sizes):
    for seed in range(1, 9):
        drift = saved.drift(planted(sizes, seed=seed)[0])
        assert (drift.needs_refit, drift.reasons) == (False, ())


def test_a_shifted_column_and_moved_shares_are_named(saved):
    frame, _ = planted((600, 400, 200), seed=1)
    drift = saved.drift(frame.assign(x1=frame["x1"] + 2))
    assert drift.columns["verdict"].tolist() == ["changed", "steady", "steady"]
    assert drift.columns.loc["x1", "now"] == pytest.approx(frame["x1"].mean() + 2)
    assert str(drift).startswith("Time to refit: x1 has changed a lot")
    moved = saved.drift(planted((200, 400, 600), seed=1)[0])
    np.testing.assert_allclose(moved.shares, [[1 / 2, 1 / 6], [1 / 3, 1 / 3], [1 / 6, 1 / 2]])
    assert moved.shares_index == pytest.approx(2 / 3 * np.log(3), abs=0.01)


def test_rows_far_from_every_center_are_listed(saved):
    frame, _ = planted((500, 330, 170), seed=2)
    frame.iloc[:80] = np.random.default_rng(0).normal(6, 0.5, (80, 3))
    drift = saved.drift(frame)
    assert set(drift.far_rows[:80]) == set(range(80))
    assert "far from every center" in str(drift)


def test_a_few_rows_decide_nothing(saved):
    drift = saved.drift(pd.DataFrame({"x0": [99], "x1": [99], "x2": [99]}))
    assert (drift.needs_refit, drift.far_rows.tolist()) == (False, [0])
    assert "too early" in str(drift)


def test_categories_blanks_and_steps_are_compared_in_original_units():
    birds = wb.load_sample("penguins").frame.drop(columns="year")
    model = wb.KPrototypes(clusters=3).fit(wb.load(birds).transform(wb.Log("body_mass_g")))
    assert model.drift(birds).columns["index"].max() == 0
    changed = birds.assign(
        island="Elsewhere", bill_depth_mm=birds["bill_depth_mm"].mask(birds.index % 3 == 0)
    )
    columns = model.drift(changed).columns
    assert set(columns.index[columns["verdict"] == "changed"]) == {"island", "bill_depth_mm"}
    assert columns.loc["body_mass_g", "now"] == pytest.approx(birds["body_mass_g"].mean())


def test_an_older_model_file_says_what_it_cant_tell():
    path = Path(__file__).parent / "fixtures/kmeans-version-1.json"
    model = wb.load_model(path)
    rows = model.centers.loc[model.sizes.index.repeat(10 * model.sizes)]
    assert "too old" in str(model.drift(rows.reset_index(drop=True)))
    assert model.names[1] == "Cluster 1"


@pytest.mark.parametrize("method", WITH_CENTERS)
def test_a_refit_keeps_numbers_and_names_when_sizes_swap(method, tmp_path):
    old = method(clusters=3).fit(planted()[0]).with_names(["a", "b", "c"])
    old.save(tmp_path / "model.json")
    frame, groups = planted((30, 90, 150), seed=4)
    for start in (old, wb.load_model(tmp_path / "model.json")):
        new = wb.refit(start, frame + 1)
        assert new.labels.tolist() == groups.tolist()
        assert (new.names.tolist(), new.score_column) == (["a", "b", "c"], old.score_column)
        np.testing.assert_allclose(new.centers, (frame + 1).groupby(groups).mean(), atol=0.05)
        assert not new.drift(frame + 1).reasons
    assert set(new.stability(resamples=2)["verdict"]) == {"solid"}


def test_a_refit_repeats_the_steps_and_can_be_saved(tmp_path):
    raw = wb.load_sample("wholesale")
    steps = [
        wb.Formula("Food", "Fresh + Milk"),
        wb.Trim("Milk"),
        wb.Log(),
        wb.PrincipalComponents(),
    ]
    old = wb.KMeans(clusters=3).fit(raw.transform(*steps))
    new = wb.refit(old, raw.frame)
    assert new.labels.equals(old.labels)
    pd.testing.assert_frame_equal(new.centers, old.centers)
    new.save(tmp_path / "model.json")
    assert wb.load_model(tmp_path / "model.json").score(raw).equals(new.score())
    assert new.profile().sentences.equals(old.profile().sentences)


def test_a_refit_says_when_a_segment_is_gone():
    old = wb.KMeans(clusters=3).fit(planted()[0])
    assert "moved" in kinds(wb.refit(old, planted((100, 100))[0]).notes)


def test_the_commands_check_and_refit(tmp_path, capsys):
    old, new, model, refitted = (
        str(tmp_path / name) for name in ("old.csv", "new.csv", "a.json", "b.json")
    )
    planted()[0].to_csv(old, index=False)
    (planted(seed=1)[0] + 3).to_csv(new, index=False)
    assert main(["cluster", old, "--clusters", "3", "--name", "2=Loyal", "--model", model]) == 0
    assert main(["refit", model, new, "--out", refitted]) == 0
    capsys.readouterr()
    for path, needed in ((model, True), (refitted, False)):
        assert (
            main(
                [
                    "score",
                    path,
                    new,
                    "--out",
                    str(tmp_path / "out.csv"),
                    "--check",
                    "--names",
                    "--json",
                ]
            )
            == 0
        )
        assert json.loads(capsys.readouterr().out)["needs_refit"] is needed
        assert (pd.read_csv(tmp_path / "out.csv")["kmeans_name"] == "Loyal").sum() == 80


def test_a_refit_takes_in_new_values_of_a_category():
    frame = wb.load_sample("penguins").frame.dropna().astype({"year": str})
    old = wb.KPrototypes(clusters=3).fit(wb.load(frame[frame.year < "2009"], categorical="year"))
    new = wb.refit(old, late := frame[frame.year == "2009"])
    assert new.sizes.sum() == len(late) and set(new.centers["year"]) == {"2009"}


@pytest.mark.parametrize(("as_of", "least"), [(None, 0), ("2021-12-31", 0), ("2020-12-31", -365)])
def test_a_refit_counts_days_to_the_last_new_date_unless_one_was_given(as_of, least):
    def year(number):
        days = pd.date_range(f"{number}-01-01", f"{number}-12-31")
        return pd.DataFrame({"day": days, "paid": np.arange(len(days)) % 7})

    old = wb.KMeans(clusters=2).fit(wb.load(year(2020)).transform(wb.DaysSince("day", as_of)))
    if as_of is None:
        assert wb.refit(old, year(2021)).score(year(2021))["Days since day"].min() == least
    else:
        assert old.score(year(2021))["Days since day"].min() == least


def test_a_change_among_the_few_who_spend_is_seen():
    random = np.random.default_rng(0)
    frame = planted((1000, 1000))[0].assign(
        cash=(random.random(2000) < 0.08) * random.gamma(2, 50, 2000)
    )
    model = wb.KMeans(clusters=2).fit(frame)
    assert model.drift(frame.assign(cash=frame.cash / 50)).columns.verdict["cash"] == "changed"
    assert "cash has changed a lot" in str(model.drift(frame.assign(cash=np.nan)))


def test_a_model_from_a_file_says_that_it_has_no_rows(saved):
    for ask in (saved.profile, saved.quality, saved.stability):
        with pytest.raises(wb.WorkbenchError, match="holds no rows"):
            ask()
