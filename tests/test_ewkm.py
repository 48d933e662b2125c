import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from support import kinds

import workbench as wb


def in_subspaces(rows, shares=(0.5, 0.3, 0.2), columns=15, seed=0):
    """Group g is tight in columns 3g to 3g + 2, and like any other row in the rest."""
    random = np.random.default_rng(seed)
    groups = random.choice(len(shares), rows, p=shares)
    points = random.normal(size=(rows, columns))
    for group in range(len(shares)):
        tight = random.normal(random.uniform(-1, 1, 3), 0.15, (rows, 3))
        points[groups == group, 3 * group : 3 * group + 3] = tight[groups == group]
    return pd.DataFrame(points), groups


@pytest.mark.parametrize("rows", [300, 300_000])
def test_finds_groups_in_their_own_columns(rows):
    frame, groups = in_subspaces(rows)
    model = wb.EwKm(clusters=3).fit(frame)
    assert adjusted_rand_score(groups, model.labels) > 0.9
    assert adjusted_rand_score(groups, wb.KMeans(clusters=3).fit(frame).labels) < 0.6
    for number, weights in model.weights.iterrows():
        group = np.bincount(groups[model.labels == number]).argmax()
        assert sorted(map(int, weights.nlargest(3).index)) == [
            3 * group,
            3 * group + 1,
            3 * group + 2,
        ]


def test_the_default_lambda_follows_the_units():
    frame, _ = in_subspaces(300)
    small, large = (wb.EwKm(3, rescale="none").fit(frame * unit) for unit in (2**-10, 2**20))
    assert small.labels.equals(large.labels)
    pd.testing.assert_frame_equal(small.weights, large.weights)


@pytest.mark.kernels
@pytest.mark.parametrize("given", [20, 2000])
def test_a_given_lambda_ends_at_the_papers_fixed_point(given):
    """At 2,000 the paper's objective is negative from the first step on."""
    frame, _ = in_subspaces(400)
    model = wb.EwKm(3, lambda_=given, rescale="none").fit(frame)
    members = frame.groupby(model.labels.to_numpy())
    means, squares = members.mean().to_numpy(), members.var(ddof=0).mul(members.size(), axis=0)
    weights = np.exp(-squares.to_numpy() / given)
    weights /= weights.sum(axis=1, keepdims=True)
    assert model.weights.to_numpy() == pytest.approx(weights)
    distances = (weights * (frame.to_numpy()[:, None] - means) ** 2).sum(axis=2)
    scored = model.score(frame, center_distance=True)
    assert scored["ewkm"].tolist() == (distances.argmin(axis=1) + 1).tolist()
    assert scored["ewkm_distance"].to_numpy() == pytest.approx(np.sqrt(distances.min(axis=1)))


@pytest.mark.parametrize("given", [1e-100, 1e100])
def test_extreme_lambdas_give_finite_weights(given):
    weights = wb.EwKm(3, lambda_=given).fit(in_subspaces(200)[0]).weights
    assert weights.max(axis=1).tolist() == pytest.approx([1 if given < 1 else 1 / 15] * 3)


def test_a_constant_column_gets_no_weight():
    frame, _ = in_subspaces(300)
    model = wb.EwKm(3).fit(wb.load(frame.assign(flat=2.5), inputs=[*frame, "flat"]))
    assert "constant" in kinds(model.notes)
    pd.testing.assert_frame_equal(model.weights, wb.EwKm(3).fit(frame).weights)
