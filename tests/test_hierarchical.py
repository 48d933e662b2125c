import json
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from sklearn import metrics
from support import SAMPLES, cells, kinds, note, planted

import workbench as wb

# From R 4.4's hclust on the standardized columns; centroid and median on squared distances.
R_UTILITIES = json.loads((Path(__file__).parent / "fixtures/utilities-trees.json").read_text())
SCIPY_LINKAGES = {"mcquitty": "weighted"}
SCIPY_DISTANCES = {"manhattan": "cityblock", "maximum": "chebyshev"}


def plain(values, **settings):
    return wb.Hierarchical(**{"clusters": 2, "rescale": "none"} | settings).fit(
        wb.load(pd.DataFrame(values), inputs=pd.DataFrame(values).columns)
    )


def same_partition(one, other):
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


@pytest.mark.parametrize(
    "case", R_UTILITIES, ids=lambda case: f"{case['distance']}-{case['linkage']}"
)
def test_utilities_agree_with_r(case):
    tree = wb.Hierarchical(6, case["distance"], case["linkage"]).fit(wb.load_sample("utilities"))
    assert tree.heights == pytest.approx(case["heights"], rel=1e-8)
    assert same_partition(tree.labels, case["cut_at_6"])


def test_the_mall_agrees_with_r(public):
    inputs = ["Annual Income (k$)", "Spending Score (1-100)"]
    data = wb.load(public / "tables/mall_customers.csv", inputs=inputs)
    tree = wb.Hierarchical(linkage="complete", rescale="none").fit(data).cut(5)
    assert tree.sizes.tolist() == [85, 39, 32, 23, 21]
    assert tree.centers[inputs[0]].tolist() == pytest.approx(
        [55.81176471, 86.53846154, 89.40625, 26.30434783, 25.0952381]
    )
    assert tree.deviations[inputs[0]].tolist() == pytest.approx(
        [9.731507637, 16.31248497, 16.61297467, 7.893811055, 7.133756107]
    )
    assert wb.Hierarchical().fit(data).suggested == 5
    # With Age, the largest jump is at 2, where the silhouette is at its worst.
    with_age = wb.load(public / "tables/mall_customers.csv")
    assert wb.Hierarchical(linkage="complete").fit(with_age).suggested == 5


@pytest.mark.kernels
@given(
    rows=st.sampled_from([2, 3, 17, 64, 65, 200]),
    columns=st.integers(3, 7),
    seed=st.integers(0, 99),
    pair=st.tuples(st.just("euclidean"), st.sampled_from(["ward", "centroid", "median"]))
    | st.tuples(
        st.sampled_from(["euclidean", "manhattan", "maximum", "canberra", "cosine", "correlation"]),
        st.sampled_from(["single", "complete", "average", "mcquitty"]),
    ),
)
def test_trees_agree_with_scipy(rows, columns, seed, pair):
    distance, linkage = pair
    points = np.random.default_rng(seed).lognormal(size=(rows, columns))
    tree = plain(points, distance=distance, linkage=linkage)
    apart = pdist(points, SCIPY_DISTANCES.get(distance, distance))
    merges = hierarchy.linkage(apart, SCIPY_LINKAGES.get(linkage, linkage))
    assert tree.heights == pytest.approx(merges[:, 2], rel=1e-7, abs=1e-12)
    if rows > 3:
        assert tree.cophenetic == pytest.approx(hierarchy.cophenet(merges, apart)[0])
        cut = tree.cut(4)
        merges[:, 2] = np.arange(rows - 1)
        assert same_partition(cut.labels, hierarchy.fcluster(merges, 4, "maxclust"))
        assert cut.silhouette() == pytest.approx(
            metrics.silhouette_score(squareform(apart), cut.labels, metric="precomputed"), abs=1e-7
        )


@pytest.mark.kernels
@given(
    points=st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=0, max_size=12),
    linkage=st.sampled_from(["single", "complete", "ward"]),
    scale=st.sampled_from([1, 0.1, 1 / 7]),
)
def test_among_ties_the_lowest_rows_merge_first(points, linkage, scale):
    points = np.array([(0, 0), (5, 5), *points])
    squared = ((points[:, None] - points) ** 2).sum(axis=2)
    tree = plain(points * scale + 0.3, linkage=linkage)

    def cost(a, b):
        if linkage == "single":
            return min((squared[i, j], min(i, j), max(i, j)) for i in a for j in b)
        if linkage == "complete":
            return squared[np.ix_(a, b)].max(), a[0], b[0]
        apart = len(b) * points[a].sum(axis=0) - len(a) * points[b].sum(axis=0)
        return (apart**2).sum() / (len(a) * len(b) * (len(a) + len(b))), a[0], b[0]

    clusters = [[row] for row in range(len(points))]
    while len(clusters) > 1:
        a, b = min(combinations(clusters, 2), key=lambda pair: cost(*pair))
        clusters = sorted([sorted(a + b), *(each for each in clusters if each not in (a, b))])
        labels = tree.cut(len(clusters)).labels
        assert sorted(rows.tolist() for rows in labels.groupby(labels).indices.values()) == clusters


def test_the_other_distances():
    random = np.random.default_rng(0)
    ticks, numbers = random.random((40, 9)) < 0.4, random.normal(size=(30, 12))
    for values, distance, apart in [
        (ticks * 3.0, "binary", pdist(ticks, "jaccard")),
        (numbers, "spearman", pdist(rankdata(numbers, axis=1), "correlation")),
        # R leaves out terms of 0 / 0 and scales up the others.
        ([[0, 1, 2], [0, 3, 2], [5, 0, 0]], "canberra", [0.75, 3, 3]),
    ]:
        heights = plain(values, distance=distance, linkage="single").heights
        assert heights == pytest.approx(hierarchy.linkage(apart, "single")[:, 2])


def test_gower_takes_mixed_columns_and_scores_new_rows(tmp_path):
    data = wb.load(SAMPLES / "penguins.csv", ignore=["year", "island"])
    tree = wb.Hierarchical(6, "gower", "average").fit(data)
    frame = data.frame.drop(columns=["year", "island"]).dropna()
    numbers = frame.select_dtypes("number")
    apart = pdist(numbers / (numbers.max() - numbers.min()), "cityblock")
    apart += sum(
        pdist(frame[name].cat.codes.to_numpy()[:, None], "hamming") for name in ("species", "sex")
    )
    assert tree.heights[-8:] == pytest.approx(hierarchy.linkage(apart / 6, "average")[-8:, 2])
    assert "11 in sex" in note(tree.notes, "left-out").text
    assert set(tree.centers["sex=male"]) == {0, 1}
    tree.save(tmp_path / "tree.json")
    scored = wb.load_model(tmp_path / "tree.json").score(data.frame[data.frame.columns[::-1]])
    assert scored["hclust"].equals(tree.labels)
    filled = wb.Hierarchical(6, "gower", "average", blanks="fill").fit(data)
    assert filled.sizes.sum() == 344
    assert (filled.centers["sex=male"] + filled.centers["sex=female"]).tolist() == pytest.approx(
        [1] * 6
    )


def test_the_two_forms_of_ward():
    values = [8, 10, 16, 19, 24, 29]
    assert plain(values).heights == pytest.approx([2, 3, 5, 12.0208, 21.6372], abs=1e-4)
    assert plain(values, linkage="ward.D").heights == pytest.approx([2, 3, 5, 14, 26])


def test_the_export_agrees_with_the_tree(write, tmp_path):
    tree = wb.Hierarchical(2, linkage="single").fit(
        wb.load(write("x / 0 / 2 / 4 / 6 / 8 / 10 / 13 / 14"))
    )
    assert tree.write_scores(tmp_path / "out.csv") == []
    assert [row[1] for row in cells(tmp_path / "out.csv")] == ["hclust", *"11111122"]
    notes = tree.write_scores(tmp_path / "out.csv", wb.load(write("x / 10", "new.csv")))
    assert cells(tmp_path / "out.csv")[1] == ["10", "2"]
    assert "88% of its own rows" in note(notes, "nearest-center").text


@pytest.mark.parametrize("linkage", ["single", "centroid", "average"])
def test_a_cut_gives_exactly_k_with_ties_and_inversions(linkage):
    tree = plain([(0, 0), (2, 0), (1, 1.8), *[(9, 9)] * 3000], linkage=linkage)
    assert [tree.cut(k).labels.nunique() for k in (1, 2, 3, 4, 7)] == [1, 2, 3, 4, 7]
    assert "equal-rows" in kinds(tree.cut(7).notes)
    with pytest.raises(wb.WorkbenchError, match="1 to 1,000"):
        tree.cut(0)


@pytest.mark.parametrize(("distance", "row"), [("cosine", "0,0,0"), ("correlation", "4,4,4")])
def test_a_row_with_no_distance_is_named_and_left_out(write, distance, row):
    data = wb.load(write(f"name,x,y,z / a,1,2,4 / odd,{row} / b,2,4,9 / c,9,1,0"))
    tree = wb.Hierarchical(2, distance, "average", rescale="none").fit(data)
    assert note(tree.notes, "undefined").text.endswith("left out: odd.")
    assert tree.score()["hclust"].fillna(0).tolist() == [1, 0, 1, 2]


def test_only_pairs_that_make_sense():
    with pytest.raises(wb.WorkbenchError, match=r"needs the euclidean.*average"):
        wb.Hierarchical(distance="cosine", linkage="ward")
    assert wb.Hierarchical(distance="cosine").linkage == "average"


def test_a_tree_that_is_too_much_is_refused_at_once_for_two_stages(monkeypatch):
    frame, groups = planted((200_000, 120_000, 80_000))
    data = wb.load(frame)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=8e9))
    for linkage, cause in (("ward", "minutes"), ("average", "640.0 GB of memory")):
        with pytest.raises(wb.WorkbenchError, match=cause) as refusal:
            wb.Hierarchical(3, linkage=linkage).fit(data)
    tree = wb.Hierarchical(3, linkage=linkage, **refusal.value.remedy.changes).fit(data)
    assert (tree.labels == groups).all()
    assert tree.title.startswith("Two-stage")
    assert "two-stage" in kinds(tree.notes)


@pytest.mark.parametrize("linkage", ["ward", "ward.D", "average", "centroid"])
def test_the_groups_of_a_two_stage_tree_weigh_as_their_rows(linkage):
    random = np.random.default_rng(0)
    points = np.repeat(random.normal(size=(30, 2)), random.integers(1, 200, 30), axis=0)
    exact, rough = (plain(points, linkage=linkage, stages=stages) for stages in ("exact", "two"))
    assert rough.heights == pytest.approx(exact.heights[-29:])


def test_kmeans_starts_from_the_means_of_a_cut():
    data = wb.load_sample("wholesale")
    cut = wb.Hierarchical().fit(data).cut(4)
    model = wb.KMeans(start=cut).fit(data)
    assert model.within_ss < cut.within_ss
    assert (model.labels == cut.labels).mean() > 0.7


@pytest.mark.parametrize("distance", ["binary", "cosine"])
def test_a_constant_column_counts_where_the_distance_sees_it(distance):
    points = np.array([(1, 1, 0), (1, 0, 0), (1, 1, 1), (1, 0, 1), (1, 0, 0)])
    apart = pdist(points, "jaccard" if distance == "binary" else distance)
    heights = plain(points, distance=distance, linkage="single").heights
    assert heights == pytest.approx(hierarchy.linkage(apart, "single")[:, 2])


def test_categories_alone():
    ticks = np.random.default_rng(0).random((30, 6)) < 0.5
    words = pd.DataFrame(np.where(ticks, "Yes", "No"))
    heights = wb.Hierarchical(2, "binary", "single").fit(words).heights
    assert heights == pytest.approx(hierarchy.linkage(pdist(ticks, "jaccard"), "single")[:, 2])
    with pytest.raises(wb.WorkbenchError, match="no numeric inputs") as refusal:
        wb.Hierarchical(2).fit(words)
    tree = wb.Hierarchical(2, **refusal.value.remedy.changes).fit(words)
    scores = tree.scores(
        words.head(2).replace({3: {"Yes": "Maybe", "No": "Maybe"}}), tree.scoring()
    )
    assert '"Maybe"' in note(scores.notes, "unseen").text


def test_the_fitted_rows_get_their_cut_when_loaded_again():
    frame = pd.DataFrame({"x": [0, 2, 4, 6, 8, 10, 13, 14]})
    tree = wb.Hierarchical(2, linkage="single").fit(frame)
    assert tree.score(frame.copy())["hclust"].tolist() == [1] * 6 + [2] * 2


def test_equal_heights_suggest_nothing():
    tree = wb.Hierarchical(2, linkage="single").fit(
        pd.DataFrame(np.indices((10, 10)).reshape(2, -1).T)
    )
    assert (tree.suggested, np.isnan(tree.cophenetic)) == (None, True)
