import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import metrics
from support import crescents, kinds, planted

import workbench as wb
from workbench.assessing.comparison import Agreement
from workbench.evaluation.metrics import Metric

WITH_CENTERS = [wb.KMeans, wb.Hierarchical, wb.EwKm, wb.KPrototypes, wb.Fuzzy, wb.Mixture]


@pytest.fixture(scope="module")
def penguins():
    return wb.KMeans(clusters=3).fit(wb.load_sample("penguins"))


def test_penguins_match_r(penguins):
    measures = penguins.quality().measures
    expected = {
        "silhouette": 0.4472192984,
        "calinski_harabasz": 441.6770747,
        "dunn": 0.05716415157,
        "entropy": 1.083458293,
    }
    assert {name: measures[name] for name in expected} == pytest.approx(expected)
    assert penguins.compare("species").adjusted_rand == pytest.approx(0.7928369051)


def test_quality_matches_scikit_learn_and_the_table_of_all_pairs(penguins):
    points, labels, quality = penguins.prepared.points, penguins.codes, penguins.quality()
    assert quality.measures["davies_bouldin"] == pytest.approx(
        metrics.davies_bouldin_score(points, labels)
    )
    apart, widths = squareform(pdist(points)), metrics.silhouette_samples(points, labels)
    for code, (_, facts) in enumerate(quality.clusters.iterrows()):
        own = labels == code
        assert facts["diameter"] == pytest.approx(apart[own][:, own].max())
        assert facts["separation"] == pytest.approx(apart[own][:, ~own].min())
        np.testing.assert_allclose(quality.widths[code], np.sort(widths[own])[::-1])
    centers = pd.DataFrame(points).groupby(labels).mean()
    np.testing.assert_allclose(quality.center_distances, cdist(centers, centers), atol=1e-12)


def test_quality_is_in_the_distance_of_the_fit():
    frame, _ = planted()
    model = wb.Hierarchical(clusters=4, distance="manhattan", rescale="none").fit(frame)
    apart, labels, measures = (
        squareform(pdist(frame, "cityblock")),
        model.codes,
        model.quality().measures,
    )
    same = labels == labels[:, None]
    assert measures["dunn"] == pytest.approx(apart[~same].min() / apart[same].max())
    assert measures["silhouette"] == pytest.approx(
        metrics.silhouette_score(frame, labels, metric="manhattan")
    )
    within = (apart**2 * same / np.bincount(labels)[labels]).sum() / 2
    between = (apart**2).sum() / 240 / 2 - within
    assert measures["calinski_harabasz"] == pytest.approx(between / 3 / (within / 236))


def test_validation_rows_are_measured_as_they_are_scored():
    frame, _ = planted()
    model = wb.KMeans(clusters=3, rescale="none").fit(wb.load(frame, partition=(60, 40, 0)))
    held = model.score(rows="validate")
    expected = metrics.calinski_harabasz_score(held[frame.columns], held["kmeans"])
    assert model.quality("validate").measures["calinski_harabasz"] == pytest.approx(expected)
    assert list(model.qualities()) == ["Training", "Validation"]
    with pytest.raises(wb.WorkbenchError, match="no such rows"):
        model.quality("test")


def test_a_sample_is_named_and_agrees_with_the_result():
    model = wb.KMeans(clusters=3, runs=1).fit(planted((9000, 3000, 20))[0])
    quality = model.quality()
    assert (quality.sampled, quality.rows) == (10_000, 12_020)
    assert quality.measures["silhouette"] == pytest.approx(model.shown_silhouette())
    assert quality.measures["calinski_harabasz"] == pytest.approx(model.calinski_harabasz)


@pytest.mark.parametrize("method", WITH_CENTERS)
def test_planted_groups_are_solid(method):
    model = method(clusters=3).fit(planted()[0])
    stability = model.stability(resamples=6)
    assert stability.index.tolist() == [1, 2, 3]
    assert (stability["jaccard"] > 0.97).all()
    assert set(stability["verdict"]) == {"solid"}
    assert model.verdict().startswith("Well separated")


def test_dense_shapes_are_solid_though_not_round():
    model = wb.Density().fit(crescents()[0])
    assert set(model.stability(resamples=6)["verdict"]) == {"solid"}
    assert model.verdict().startswith("Real groups")


@pytest.mark.parametrize("method", WITH_CENTERS)
@pytest.mark.parametrize("shape", ["uniform", "lognormal"])
def test_noise_is_never_called_well_clustered(method, shape):
    frame = pd.DataFrame(
        getattr(np.random.default_rng(3), shape)(size=(500, 2)), columns=["x", "y"]
    )
    model = method(clusters=4, **{"runs": 2} if "runs" in method.options() else {}).fit(frame)
    assert model.verdict().startswith("No clear groups")
    assert "solid" not in set(model.stability(resamples=3)["verdict"])


def test_noise_can_be_stable_and_a_split_group_is_not():
    square = pd.DataFrame(np.random.default_rng(0).random((2000, 2)), columns=["x", "y"])
    assert wb.KMeans(clusters=4).fit(square).stability()["jaccard"].min() > 0.9
    frame, _ = planted((400, 60), columns=8)
    model = wb.KMeans(clusters=6, rescale="none").fit(frame)
    verdicts = model.stability()["verdict"]
    assert verdicts[model.sizes == 60].tolist() == ["solid"]
    assert "dissolved" in set(verdicts) and "solid" not in set(verdicts[model.sizes != 60])
    assert model.verdict().startswith("Only cluster")


def test_stability_repeats_itself_on_any_number_of_threads(monkeypatch):
    def run(threads):
        monkeypatch.setenv("WORKBENCH_THREADS", threads)
        return wb.KMeans(clusters=5).fit(wb.load_sample("wholesale")).stability()

    assert run("1").equals(run("3"))


def test_comparing_finds_the_rows_that_differ(penguins):
    found = penguins.compare("species")
    species = wb.load_sample("penguins").frame["species"]
    np.testing.assert_array_equal(found.table, pd.crosstab(penguins.labels, species))
    usual = species.groupby(penguins.labels).transform(lambda each: each.mode()[0])
    assert found.differing.tolist() == species.index[usual.notna() & (usual != species)].tolist()
    assert kinds(found.notes) == ["left-out"]


def test_comparing_results_ignores_their_numbers(penguins, tmp_path):
    turned = wb.KMeans(start=penguins.centers[::-1]).fit(wb.load_sample("penguins"))
    turned.save(tmp_path / "model.json")
    for other in (turned, wb.load_model(tmp_path / "model.json")):
        found = penguins.compare(other)
        assert (found.adjusted_rand, len(found.differing)) == (1, 0)
    tree = wb.Hierarchical(clusters=4).fit(penguins.data)
    assert penguins.compare(tree).adjusted_rand == pytest.approx(
        metrics.adjusted_rand_score(penguins.codes, tree.codes)
    )


AWKWARD = {
    "one cluster": (planted()[0], 1),
    "one column": (planted()[0][["x0"]], 2),
    "a cluster of one row": (
        pd.DataFrame({"x": [*np.linspace(0, 1, 30), 99], "y": [*np.linspace(0, 1, 30) ** 2, 99]}),
        2,
    ),
    "three rows": (pd.DataFrame({"x": [1.5, 2, 9], "y": [4.5, 1, 0]}), 3),
    "duplicates": (pd.DataFrame({"x": [1.5, 2, 9] * 10, "y": [4.5, 1, 0] * 10}), 3),
}


@pytest.mark.parametrize("method", [*WITH_CENTERS, wb.BiCluster])
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_results_can_be_assessed(method, case):
    frame, k = AWKWARD[case]
    try:
        model = method(clusters=k).fit(frame)
    except wb.WorkbenchError:
        pytest.skip("the method refuses it")
    assert model.quality().clusters["rows"].tolist() == model.sizes.tolist()
    assert model.stability(resamples=2)["jaccard"].dropna().between(0, 1).all()
    assert "nan" not in model.verdict() + "".join(model.profile().sentences)


def _table(numbers):
    return pd.DataFrame(numbers).add_prefix("x")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["gower", "indicators", "shares", "bicluster"])
def test_noise_with_a_built_in_pattern_is_no_group(kind, seed):
    random = np.random.default_rng(seed)
    mixed = _table(random.normal(size=(600, 2))).assign(
        g=random.choice(list("MF"), 600), h=random.choice(list("xyz"), 600)
    )
    skewed = np.exp(1.5 * random.normal(size=(600, 1)) + 0.5 * random.normal(size=(600, 4)))
    method, table = {
        "gower": (wb.Hierarchical(clusters=6, distance="gower"), mixed),
        "indicators": (wb.KMeans(clusters=6), wb.load(mixed).transform(wb.Indicators())),
        "shares": (wb.KMeans(clusters=3), _table(random.dirichlet([1] * 3, 600))),
        "bicluster": (wb.BiCluster(clusters=3), _table(skewed)),
    }[kind]
    assert method.fit(table).verdict().startswith("No clear groups")


@pytest.mark.parametrize("seed", range(3))
def test_groups_in_one_column_among_noise_are_solid(seed):
    numbers = np.random.default_rng(seed).normal(size=(400, 5))
    numbers[:200, 0] += 20
    assert set(wb.KMeans(clusters=2).fit(_table(numbers)).stability()["verdict"]) == {"solid"}


def test_an_outlier_is_no_solid_cluster():
    numbers = np.random.default_rng(0).normal(size=(200, 2))
    numbers[:100] += 10
    numbers[0] = 60, -60
    found = wb.KMeans(clusters=3).fit(_table(numbers)).stability()
    assert found["verdict"].tolist() == ["solid", "solid", "doubtful"]


def test_a_finer_cut_of_the_classes_is_not_called_chance():
    found = wb.KMeans(clusters=40).fit(wb.load_sample("penguins")).compare("species")
    assert found.adjusted_rand < 0.2
    assert str(found).startswith("Mostly, these clusters split the other groups further")


@pytest.mark.parametrize(
    ("rows", "down", "across"),
    [(2, 1, 1), (12, 1, 4), (12, 40, 40), (300, 4, 4), (300, 3, 200), (150_000, 2, 3)],
)
def test_the_adjusted_rand_index_matches_scikit_learn(rows, down, across):
    random = np.random.default_rng(rows + across)
    first = random.integers(down, size=rows)
    second = np.where(random.random(rows) < 0.5, first % across, random.integers(across, size=rows))
    table = wb.load(pd.DataFrame({"a": first, "b": second}), categorical=["a", "b"])
    found = Agreement.of(table, *(each.values for each in table.columns), are_classes=True)
    assert found.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(first, second))


@pytest.mark.parametrize("name", ["euclidean", "canberra"])
def test_the_table_of_all_pairs_matches_scipy(name):
    points = np.random.default_rng(0).normal(size=(300, 3))
    found = Metric(name, (1, 1, 1)).formula.among(points, lambda done: None)
    np.testing.assert_allclose(found, squareform(pdist(points, name)))
