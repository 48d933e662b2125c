import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage as scipy_linkage
from sklearn.cluster import KMeans

import workbench as wb
from workbench.data.basketing import Basketing
from workbench.lessons import apriori, kmeans, merging
from workbench.lessons.points import FOR_KMEANS, FOR_TREES, Points


def run(name, rescales=False):
    points = FOR_KMEANS[name]
    return kmeans.frames_of(points, points.centers, rescales)


def test_the_eight_points_go_as_on_the_blackboard():
    frames = run("Eight points")
    assert [each.title for each in frames] == [
        "Start",
        "Assign 1",
        "Move 1",
        "Assign 2",
        "Move 2",
        "Done",
    ]
    assert "(2.5, 4.5) and (5.83, 6.67)" in frames[2].text
    assert frames[3].text.startswith("C is now nearer") and frames[3].changed.sum() == 1
    assert "(2.67, 5.33) and (6.4, 6.6)" in frames[4].text
    assert "ABC and DEFGH" in frames[5].text


@pytest.mark.parametrize("name", FOR_KMEANS)
def test_each_example_falls_to_where_scikit_learn_ends(name):
    last, points = run(name)[-1], FOR_KMEANS[name]
    peer = KMeans(len(points.centers), init=points.centers, n_init=1, tol=0).fit(points.xy)
    assert last.labels.tolist() == peer.labels_.tolist()
    assert last.errors[-1] == pytest.approx(peer.inertia_) and (np.diff(last.errors) <= 1e-9).all()


def test_each_pitfall_happens():
    best = KMeans(3, n_init=10, random_state=0).fit(FOR_KMEANS["A poor start"].xy).inertia_
    assert run("A poor start")[-1].errors[-1] > 3 * best
    by_age = [0] * 30 + [1] * 30
    assert run("Different scales", True)[-1].labels.tolist() == by_age
    assert 0.3 < np.mean(run("Different scales")[-1].labels == by_age) < 0.7
    pulled, heaps = run("An outlier")[-1].centers, FOR_KMEANS["An outlier"].without(14)
    assert pulled[1, 0] > heaps.xy[:, 0].max()
    assert kmeans.frames_of(heaps, pulled)[-1].centers[1] == pytest.approx(
        heaps.xy[7:].mean(axis=0)
    )
    assert 0.1 < np.mean(run("Two crescents")[-1].labels == np.repeat([0, 1], 40)) < 0.9


def test_an_empty_cluster_a_single_point_and_none():
    one = Points.of([(1, 1)], "")
    frames = kmeans.frames_of(one, np.array([[0.0, 0], [9, 9]]), True)
    assert "Center 2 has no points" in frames[2].text and frames[-1].centers.tolist() == [
        [1, 1],
        [9, 9],
    ]
    assert kmeans.start_for(one, 3, True, True, 0).tolist() == [[1, 1]]
    for points in (one, one.adding([1, 1]), one.without(0)):
        assert len(merging.frames_of(points, merging.tree_of(points, "ward", False), "ward")) == 1


@pytest.mark.parametrize("rescales", [False, True])
@pytest.mark.parametrize("linkage", merging.LINKAGES)
def test_the_least_in_each_table_is_the_next_merge_and_scipys(linkage, rescales):
    points = Points.of(np.random.default_rng(1).random((8, 2)) * [1, 3], "")
    tree = merging.tree_of(points, linkage, rescales)
    frames = merging.frames_of(points, tree, linkage, rescales)
    heights = scipy_linkage(
        points.xy / (points.xy.std(axis=0, ddof=1) if rescales else 1), linkage
    )[:, 2]
    assert [each.table.min(axis=None) for each in frames[:-1]] == pytest.approx(heights)
    assert tree.heights == pytest.approx(heights) and len(frames[-1].groups) == 1


def test_single_linkage_chains_the_line_and_complete_does_not():
    def after_three(linkage):
        points = FOR_TREES["Seven points on a line"]
        frame = merging.frames_of(points, merging.tree_of(points, linkage, False), linkage)[3]
        return list(map(points.named, frame.groups.values()))

    assert after_three("single") == ["ABCD", "E", "F", "G"]
    assert after_three("complete") == ["AB", "CD", "EF", "G"]


def test_the_seven_baskets():
    shop = apriori.Shop.of(apriori.EXAMPLE, 0.4, 0.7)
    frames = shop.frames(shop.first_rule)
    by_title = {each.title: each for each in frames[::-1]}
    assert shop.caption(shop.first_rule) == "Chicken, Potatoes → Clothes"
    assert [line.figure for line in by_title["Lift"].lines[1:]] == ["3/7", "3/3", "3/3 ÷ 3/7"]
    assert np.flatnonzero(by_title["Confidence"].counted).tolist() == [0, 3, 5]
    assert "pruned: Milk, Potatoes is rare" in [
        e.remark for e in by_title["Level 3: candidates"].lines
    ]
    assert [(e.subject, e.figure) for e in frames[-1].lines[::2]] == [
        ("Chicken → Milk", ""),
        ("Confidence", "3/4"),
    ]
    assert "Below 1" in frames[-1].text


@pytest.mark.parametrize("seed", range(5))
def test_the_levels_find_the_itemsets_that_the_miner_does(seed):
    held = np.random.default_rng(seed).random((12, 7)) < 0.55
    shop = apriori.Shop.of(
        "\n".join(",".join(np.array([*"abcdefg"])[row]) for row in held), 0.25, 0.6
    )
    found = {
        line.subject
        for frame in shop.frames(-1)
        for line in frame.lines
        if line.remark == "frequent"
    }
    assert found == {", ".join(sorted(items)) for items in shop.rules.itemsets()["items"]}


def test_a_large_table_is_sampled_and_says_so():
    points = Points.from_table(wb.load_sample("wholesale"), "Milk", "Fresh", 300)
    assert len(points) == 300 and "300 of the 440" in points.about
    text, about = apriori.baskets_from(
        wb.load_sample("grocery_baskets"), Basketing(), lambda _: None
    )
    assert len(apriori.Shop.of(text, 0.2, 0.5).contents) == 10 and "10 of the 3,000" in about


def test_an_ordered_category_is_drawn_by_its_ranks(write):
    table = wb.load(write("size,n / low,5 / high,7 / low,9"), order={"size": ["low", "high"]})
    assert Points.from_table(table, "size", "n", 10).xy.tolist() == [[1, 5], [2, 7], [1, 9]]
