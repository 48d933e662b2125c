import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from support import kinds, note, planted

import workbench as wb
from workbench.results.axes import column_axis, component_axes, ellipses


def stretched(rows=600, seed=0):
    random = np.random.default_rng(seed)
    groups = random.integers(3, size=rows)
    points = np.column_stack([random.normal(0, 8, rows), random.normal(3.2 * groups, 0.7)])
    return pd.DataFrame(points @ [[0.8, 0.6], [-0.6, 0.8]], columns=["x", "y"]), groups


@pytest.mark.parametrize(("rows", "seed"), [(600, 0), (600, 1), (600, 2), (30_000, 3)])
def test_stretched_groups_that_kmeans_gets_wrong(rows, seed):
    frame, groups = stretched(rows, seed)
    assert adjusted_rand_score(groups, wb.KMeans(3).fit(frame).labels) < 0.1
    assert adjusted_rand_score(groups, wb.Mixture(3).fit(frame).labels) > 0.9


@pytest.mark.kernels
def test_probabilities_follow_bayes():
    frame, _ = stretched()
    model = wb.Mixture(3, rescale="none").fit(frame)
    rule = model.rule
    densities = np.column_stack(
        [
            rule.proportion[place]
            * multivariate_normal(rule.centers[place], rule.covariance[place]).pdf(frame)
            for place in rule.order
        ]
    )
    scored = model.score()
    assert list(scored)[2:] == ["mixture", *(f"mixture_probability_{n}" for n in (1, 2, 3))]
    assert scored.iloc[:, 3:].to_numpy() == pytest.approx(
        densities / densities.sum(axis=1, keepdims=True)
    )
    assert scored["mixture"].tolist() == (densities.argmax(axis=1) + 1).tolist()
    far = model.score(pd.DataFrame({"x": [1e90], "y": [-1e90]}))
    assert far.iloc[0, 3:].sum() == pytest.approx(1)


@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
def test_bic_is_scikit_learns(covariance):
    frame, _ = planted()
    peer = GaussianMixture(3, covariance_type=covariance, random_state=0).fit(frame)
    model = wb.Mixture(3, covariance=covariance).fit(frame)
    assert model.figures["bic"] == pytest.approx(peer.bic(frame), abs=0.2)


def test_iterate_compares_by_bic():
    sweep = wb.Mixture(5).iterate(stretched()[0])
    assert sweep.suggested == sweep.table["bic"].idxmin() == 3
    one_bell = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)))
    assert kinds(wb.Mixture(4).iterate(one_bell).notes) == ["no-groups"]


def test_a_cluster_too_small_for_a_shape_wins_no_comparison():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 8)))
    sweep = wb.Mixture(6, covariance="full").iterate(frame)
    assert "few-rows" in kinds(sweep.model(6).notes)
    assert np.isnan(sweep.table["bic"][6])


def test_ties_that_make_a_cluster_are_pointed_out():
    frame, _ = planted((200, 100), 2)
    frame["visits"] = np.random.default_rng(0).poisson(0.5, 300)
    assert "visits" in note(wb.Mixture(4, covariance="full").fit(frame).notes, "ties").text


@pytest.mark.parametrize("axes", ["columns", "scaled", "components"])
def test_ellipses_hold_95_percent_of_their_rows(axes):
    frame, _ = planted((3000, 2000))
    model = wb.Mixture(2).fit(frame @ [[5, 1, 0], [0, 0.2, 0], [1, 3, 40]])
    across, up = (
        component_axes(model)
        if axes == "components"
        else [column_axis(model, name, axes == "scaled") for name in "01"]
    )
    for code, path in enumerate(ellipses(model, across, up)):
        points = np.column_stack([across.values, up.values])[model.codes == code]
        edges, toward = np.diff(path, axis=0), points[:, None] - path[:-1]
        sides = np.sign(edges[:, 0] * toward[..., 1] - edges[:, 1] * toward[..., 0])
        assert (np.ptp(sides, axis=1) == 0).mean() == pytest.approx(0.95, abs=0.015)
    assert code == 1


def test_a_run_of_minutes_is_not_started_unasked():
    table = wb.load(pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 100))))
    for start in (wb.Mixture(40).fit, wb.Mixture(12).iterate):
        with pytest.raises(wb.WorkbenchError, match=r"would take about \d+ minutes") as warning:
            start(table)
        assert warning.value.remedy.changes == {"long_run": True}


@pytest.mark.parametrize("far_rows", [1, 200])
def test_a_far_group_does_not_blur_the_near_ones(far_rows):
    groups = np.repeat(np.arange(4), [200, 200, 200, far_rows])
    centers = np.array([[0, 0], [8, 0], [0, 8], [9999, 9999]])
    frame = pd.DataFrame(centers[groups] + np.random.default_rng(0).normal(size=(len(groups), 2)))
    model = wb.Mixture(4).fit(frame)
    assert adjusted_rand_score(groups, model.labels) > 0.99
    assert "ties" not in kinds(model.notes)


@pytest.mark.parametrize("columns", [10, 20])
def test_few_rows_in_many_columns_get_simpler_shapes(columns):
    sweep = wb.Mixture(5).iterate(planted((30, 20, 10), columns)[0])
    assert (sweep.suggested, sweep.model(3).rule.shape) == (3, "diag")


def test_inputs_that_repeat_each_other_are_no_trouble():
    frame, groups = planted((1500, 900))
    frame = frame.assign(total=frame.x0 + frame.x1, twin=frame.x2)
    frame.loc[0] *= 1e6
    assert adjusted_rand_score(groups[1:], wb.Mixture(3).fit(frame).labels[1:]) == 1


def test_stability_with_an_input_that_is_constant_in_most_resamples():
    random = np.random.default_rng(0)
    apart = np.repeat([0, 50], 20) + random.normal(size=40)
    frame = pd.DataFrame({"apart": apart, "rare": np.arange(40) == 0}).astype(float)
    model = wb.Mixture(clusters=2, covariance="tied").fit(wb.load(frame, numeric="rare"))
    assert model.stability()["jaccard"].min() > 0.5
