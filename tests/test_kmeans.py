import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import cluster, decomposition, metrics
from support import kinds, note, planted

import workbench as wb
from workbench.evaluation.components import principal_components

# The lowest within SS known for k = 2 to 10, from 3,000 starts in R 4.4 and 1,000 in scikit-learn.
WHOLESALE = {
    "none": (
        157595857200,
        [
            113217528500,
            80332413840,
            64855378340,
            52928148940,
            46489839350,
            40993245770,
            35908816850,
            32741403190,
            29649181800,
        ],
    ),
    "range": (
        24.9242445,
        [
            17.24540576,
            13.87783191,
            10.76648117,
            9.009596823,
            7.964423949,
            7.120597973,
            6.441542177,
            5.879829795,
            5.382230246,
        ],
    ),
    "standard": (
        2634,
        [
            1949.347866,
            1600.370808,
            1309.519252,
            1056.34891,
            913.2836446,
            820.1980311,
            735.1540602,
            653.5006025,
            593.5037009,
        ],
    ),
}


@pytest.mark.parametrize("rescale", WHOLESALE)
def test_wholesale_comes_near_the_lowest_known(rescale):
    total, lowest = WHOLESALE[rescale]
    data = wb.load_sample("wholesale")
    for k, best in enumerate(lowest, 2):
        fits = [wb.KMeans(k, seed, rescale=rescale).fit(data) for seed in range(10)]
        assert 1 - 1e-8 < np.mean([fit.within_ss for fit in fits]) / best < 1.005
        assert fits[0].total_ss == pytest.approx(total)


@pytest.mark.parametrize(
    ("name", "k", "best"),
    [("s1", 15, 8917650000000), ("a3", 50, 28937415000), ("birch1", 100, 92772858000000)],
)
def test_every_seed_finds_every_known_cluster(public, name, k, best):
    data = wb.load(public / "tables" / f"{name}.txt")
    for seed in range(10):
        assert wb.KMeans(k, seed, rescale="none").fit(data).within_ss == pytest.approx(best, 0.002)


def test_utilities_agree_with_r():
    data = wb.load_sample("utilities")
    model = wb.KMeans(clusters=6).fit(data)
    assert model.within_ss == pytest.approx(57.65862952)
    assert {frozenset(names) for _, names in data.frame["Company"].groupby(model.labels)} == {
        frozenset(names.split(", "))
        for names in (
            "Hawaiian, Kentucky, New England",
            "Arizona, Central, Florida, Oklahoma, Southern, Texas",
            "NY",
            "Idaho, Nevada, Puget",
            "Commonwealth, Madison, Northern, Wisconsin, Virginia",
            "Boston, Pacific, San Diego, United",
        )
    }


def test_penguins_agree_with_r():
    model = wb.KMeans(clusters=3).fit(wb.load_sample("penguins"))
    assert model.sizes.to_dict() == {1: 132, 2: 123, 3: 87}
    assert model.within_ss == pytest.approx(378.283168)
    assert model.silhouette() == pytest.approx(0.4472192984)
    assert model.calinski_harabasz == pytest.approx(441.6770747)


@pytest.mark.kernels
@given(
    rows=st.integers(8, 200),
    columns=st.integers(1, 9),
    k=st.integers(2, 6),
    seed=st.integers(0, 99),
)
def test_no_single_row_can_lower_the_error(rows, columns, k, seed):
    points = np.random.default_rng(seed).lognormal(size=(rows, columns))
    model = wb.KMeans(k, seed, runs=2, rescale="none").fit(pd.DataFrame(points))
    labels, sizes = model.labels.to_numpy(int) - 1, model.sizes.to_numpy()
    means = pd.DataFrame(points).groupby(labels).mean().to_numpy()
    squared = ((points[:, None] - means) ** 2).sum(axis=2)
    own = squared[np.arange(rows), labels]
    assert model.centers.to_numpy() == pytest.approx(means)
    assert model.within_ss == pytest.approx(own.sum())
    joining = squared * sizes / (sizes + 1)
    joining[np.arange(rows), labels] = np.inf
    assert (
        joining.min(axis=1) >= own * sizes[labels] / np.maximum(sizes[labels] - 1, 1) * (1 - 1e-6)
    ).all()
    assert model.silhouette() == pytest.approx(metrics.silhouette_score(points, labels), abs=1e-6)


@pytest.mark.kernels
def test_a_plain_run_on_a_large_table_equals_scikit_learns():
    points = np.random.default_rng(0).standard_t(5, (150_000, 5))
    peer = cluster.KMeans(6, init=points[:6], n_init=1, tol=0, max_iter=5000).fit(points)
    model = wb.KMeans(start=points[:6], rescale="none").fit(pd.DataFrame(points))
    assert metrics.adjusted_rand_score(peer.labels_, model.labels) == 1


def test_a_few_far_rows_in_a_large_table_get_their_cluster():
    frame = planted((100_000, 80_000))[0]
    frame.iloc[[5, 70_000, 150_000]] += 3000
    model = wb.KMeans(3, rescale="none").fit(frame)
    assert model.sizes[3] == 3
    assert "Cluster 3 has only 3 rows" in note(model.notes, "specks").text
    assert model.silhouette(sample=2000) == pytest.approx(0.86, abs=0.02)


def test_means_stand_under_their_own_headings(write):
    data = wb.load(write("zinc,apples / 1,900 / 2,910 / 3,920 / 11,100 / 12,110 / 13,120"))
    model = wb.KMeans(2).fit(data)
    assert model.centers.to_dict("index") == {
        1: {"zinc": 2, "apples": 910},
        2: {"zinc": 12, "apples": 110},
    }
    assert model.notes == ()


def test_a_constant_column_is_named_and_adds_nothing(write):
    path = write("x,rate / 1,0.1 / 2,0.1 / 3,0.1 / 11,0.1 / 12,0.1 / 13,0.1")
    assert "rate" in note(wb.load(path).notes, "guessed-ignore").text
    model = wb.KMeans(2).fit(wb.load(path, inputs=["x", "rate"]))
    assert "rate" in note(model.notes, "constant").text
    assert model.score(wb.load(write("x,rate / 12,0.2", "new.csv")))["kmeans"].tolist() == [2]


def test_robust_scaling_with_equal_quartiles(public):
    data = wb.load(public / "tables/credit_cards.csv")
    model = wb.KMeans(4, rescale="robust").fit(data)
    complete = data.frame.dropna()
    scales = dict(zip(model.preparation.inputs, model.preparation.scales, strict=True))
    assert scales["TENURE"] == pytest.approx(complete["TENURE"].std())
    assert scales["BALANCE"] == pytest.approx(np.ptp(complete["BALANCE"].quantile([0.25, 0.75])))
    assert note(model.notes, "left-out").text.startswith("314 of 8,950 rows")


def test_an_unfinished_fit_says_so(write):
    data = wb.load(write("x / 0 / 1 / 2 / 3 / 4 / 5 / 6 / 20"))
    model = wb.KMeans(2, rescale="none", start=[[0], [1]]).fit(data)
    assert (model.centers["x"].tolist(), model.within_ss, model.notes) == ([3, 20], 28, ())
    cut = wb.KMeans(2, rescale="none", start=[0, 1], max_iterations=2).fit(data)
    assert "2 iterations" in note(cut.notes, "unfinished").text
    assert cut.score()["kmeans"].equals(cut.labels)


def test_a_start_that_leaves_a_cluster_empty(write):
    model = wb.KMeans(start=[0, 0, 99], rescale="none").fit(
        wb.load(write("x / 0 / 1 / 5 / 6 / 20"))
    )
    assert model.labels.tolist() == [1, 1, 2, 2, 3]


def test_a_fit_from_a_model_keeps_its_numbers():
    first = wb.KMeans(3).fit(planted((120, 80, 40))[0])
    later, groups = planted((10, 50, 90), seed=1)
    assert wb.KMeans(start=first).fit(later[["x2", "x0", "x1"]]).labels.tolist() == groups.tolist()


@pytest.mark.kernels
def test_too_few_different_rows(write):
    with pytest.raises(wb.WorkbenchError, match="only 3 different rows"):
        wb.KMeans(4).fit(wb.load(write("x,kind / 1,a / 1,a / 11,b / 11,b / 21,a / 21,a")))
    rare = pd.DataFrame({"x": [0.0] * 50_000 + [1e-3, 2e-3] + [9.0] * 50_000})
    assert wb.KMeans(4).fit(rare).sizes.tolist() == [50_000, 50_000, 1, 1]


def test_the_silhouette_of_a_large_table():
    model = wb.KMeans(2, rescale="none").fit(pd.DataFrame({"x": [0, 1, 2, 10, 11, 12] * 14_000}))
    assert model.sizes.tolist() == [42_000, 42_000]
    assert model.silhouette_sample == 10_000
    assert model.shown_silhouette() == pytest.approx(0.91, abs=0.005)


def test_equal_clusters_are_numbered_by_first_row_whatever_the_seed():
    rows = [(0, 0), (0, 0.1), (0.1, 0), (0.1, 0.1), (0.9, 0.9), (0.9, 1)] * 20_000
    for seed in range(3):
        labels = wb.KMeans(3, seed, rescale="none").fit(pd.DataFrame(rows)).labels
        assert labels[:6].tolist() in ([1, 1, 2, 2, 3, 3], [1, 2, 1, 2, 3, 3])


def test_blanks_can_be_filled_from_the_note(write):
    data = wb.load(write("x,y,kind / 1,1,a / ,2,a / 2,1,b / 50,50,b / 52,51,b"))
    skipped = wb.KMeans(2).fit(data)
    assert "kind" in note(skipped.notes, "skipped").text
    filled = wb.KMeans(2, **note(skipped.notes, "left-out").remedy.changes).fit(data)
    assert filled.labels.tolist() == [1, 1, 1, 2, 2]
    assert filled.centers.loc[1, "x"] == pytest.approx((1 + 26 + 2) / 3)


def test_inputs_with_nearly_all_of_the_say_or_almost_none():
    model = wb.KMeans(3, rescale="none").fit(wb.load_sample("utilities"))
    assert note(model.notes, "dominant-input").text.startswith("Sales")
    frame = planted()[0].assign(money=[1e6] + [1.5] * 239)
    assert "money" in note(wb.KMeans(3, rescale="range").fit(frame).notes, "unheard-input").text
    assert "unheard-input" not in kinds(wb.KMeans(3).fit(frame).notes)


@pytest.mark.parametrize(
    "setting", [{"clusters": 0}, {"clusters": 2.5}, {"rescale": "z"}, {"seed": -1}]
)
def test_illegal_settings(setting):
    with pytest.raises(wb.WorkbenchError, match="can't be"):
        wb.KMeans(**setting)


def test_components_have_fixed_signs():
    found = principal_components(np.array([[3, 6], [1, 2], [5, 10], [2, 4], [4, 8]], float))
    assert found.loadings[0] == pytest.approx([0.4472, 0.8944], abs=1e-4)
    assert found.variances[0] == pytest.approx(12.5)


@pytest.mark.parametrize("shape", [(200, 5), (5, 30)])
def test_components_agree_with_scikit_learn(shape):
    points = np.random.default_rng(0).lognormal(size=shape)
    peer = decomposition.PCA(2).fit(points)
    found = principal_components(points)
    assert pytest.approx(peer.transform(points)) == found.project(points).T
    assert found.variances / found.total_variance == pytest.approx(peer.explained_variance_ratio_)


def wide_groups(apart, seed=0):
    """Six groups of unequal size, with enough rows and inputs for the search to flatten them."""
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(6), (250, 150, 100, 60, 30, 10)))
    points = random.normal(0, apart, (6, 300))[groups] + random.normal(size=(len(groups), 300))
    return pd.DataFrame(points), groups


@pytest.mark.parametrize("level", [0, 1e9])
def test_planted_groups_are_found_in_a_wide_table(level):
    frame, groups = wide_groups(apart=0.6)
    model = wb.KMeans(6, rescale="none").fit(frame + level)
    assert model.labels.tolist() == (groups + 1).tolist()


@pytest.mark.parametrize(("apart", "clusters"), [(0, 5), (0.2, 6), (0.6, 3), (0.6, 10)])
def test_a_wide_table_gets_a_within_ss_as_low_as_scikit_learns(apart, clusters):
    frame, _ = wide_groups(apart)
    peer = cluster.KMeans(clusters, n_init=10, random_state=0).fit(frame.to_numpy())
    assert wb.KMeans(clusters, rescale="none").fit(frame).within_ss <= peer.inertia_ * (1 + 1e-9)


def test_a_wide_table_with_as_many_different_rows_as_clusters():
    different = np.random.default_rng(0).normal(size=(4, 200))
    model = wb.KMeans(4).fit(pd.DataFrame(different.repeat((200, 100, 2, 1), axis=0)))
    assert (model.sizes.tolist(), model.within_ss) == ([200, 100, 2, 1], pytest.approx(0))
