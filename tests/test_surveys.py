"""Ordered categories and weights."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from support import kinds, note, planted

import workbench as wb
from workbench.cli import main
from workbench.data.loading import reread
from workbench.data.surveys import likely_order

SCALE = ["poor", "fair", "good", "great"]
BY_DISTANCE = [
    wb.KMeans(3),
    wb.EwKm(3),
    wb.Hierarchical(3),
    wb.KPrototypes(3),
    wb.Fuzzy(3),
    wb.Density(),
]


def names(method):
    return type(method).__name__


@pytest.mark.parametrize(
    "method", [*BY_DISTANCE, wb.Hierarchical(3, "gower"), wb.Mixture(3), wb.BiCluster(3)], ids=names
)
def test_an_ordered_category_counts_as_its_ranks(method):
    frame, groups = planted()
    ranks = groups + (np.arange(len(groups)) % 3 == 0)
    worded = wb.load(frame.assign(q=np.array(SCALE)[ranks - 1]), order={"q": SCALE})
    ordered, numbered = method.fit(worded), method.fit(frame.assign(q=ranks))
    assert ordered.labels.equals(numbered.labels)
    pd.testing.assert_frame_equal(ordered.centers, numbered.centers)


@pytest.mark.parametrize("method", BY_DISTANCE, ids=names)
def test_a_weight_of_3_is_the_column_three_times(method):
    frame = planted()[0] + np.random.default_rng(1).normal(0, 1.5, (240, 3))
    weighted = method.fit(wb.load(frame, weights={"x1": 3}))
    repeated = method.fit(frame.assign(again=frame.x1, once_more=frame.x1))
    assert weighted.labels.equals(repeated.labels)
    assert dict(weighted.figures) == pytest.approx(dict(repeated.figures))
    if weighted.weights is None:
        assert weighted.within_ss == pytest.approx(repeated.within_ss)
    else:
        assert weighted.weights.x1.tolist() == pytest.approx((3 * repeated.weights.x1).tolist())


@pytest.mark.kernels
@pytest.mark.parametrize(
    ("distance", "peer"),
    [
        ("manhattan", "cityblock"),
        ("canberra", "canberra"),
        ("cosine", "cosine"),
        ("correlation", "correlation"),
        ("binary", "jaccard"),
    ],
)
def test_weights_hold_for_each_distance(distance, peer, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (2, 5)))
    frame = frame * np.array([[1, 1, 0, 1, 0], [0, 1, 1, 1, 0]]) if distance == "binary" else frame
    table = wb.load(frame, inputs=frame.columns, weights={"0": 3, "3": 2})
    tree = wb.Hierarchical(2, distance, rescale="none").fit(table)
    expected = pdist(np.repeat(frame.to_numpy(), [3, 1, 1, 2, 1], axis=1), peer)
    assert tree.heights == pytest.approx(expected)
    tree.save(tmp_path / "model.json")
    scored = wb.load_model(tmp_path / "model.json").score(frame + 0.5, center_distance=True)
    assert scored.equals(tree.score(frame + 0.5, center_distance=True))


def test_weights_hold_for_categories(write):
    table = wb.load(write("x,kind / 0.5,a / 4.5,b / 1.5,b"), weights={"kind": 3})
    tree = wb.Hierarchical(2, "gower", "single").fit(table)
    assert tree.heights == pytest.approx([0.75 / 4, (0.25 + 3) / 4])
    assert wb.KPrototypes(2).fit(table).labels.tolist() == [2, 1, 1]
    assert wb.KPrototypes(2).fit(table.with_weights({"kind": 0.1})).labels.tolist() == [1, 2, 1]


def test_a_heavy_weight_is_no_cause_for_a_note_unless_it_is_unused():
    table = wb.load(planted()[0], weights={"x0": 100})
    assert wb.KMeans(3).fit(table).notes == ()
    for method in (wb.Mixture(3), wb.BiCluster(1)):
        assert "x0 has no effect" in note(method.fit(table).notes, "unweighted").text


def test_a_saved_model_knows_the_order(write, tmp_path):
    table = wb.load(write("q / poor / poor / fair / great / great / unsure"), order={"q": SCALE})
    assert (
        '1 cell outside its order counts as blank: "unsure"' in note(table.notes, "unranked").text
    )
    wb.KMeans(2).fit(table).save(tmp_path / "model.json")
    model = wb.load_model(tmp_path / "model.json")
    scores = model.scores(pd.DataFrame({"q": ["Great", "good", "awful", "poor"]}), model.scoring())
    assert scores.frame["kmeans"].tolist() == [2, 2, pd.NA, 1]
    assert kinds(scores.notes) == ["unranked", "left-out"]
    assert model.example_row() == {"q": "fair"}


def test_an_ordered_pandas_category_brings_its_order():
    frame = pd.DataFrame({"q": pd.Categorical(["good", "poor", "great"], SCALE, ordered=True)})
    table = wb.load(frame)
    assert table.frame.q.sort_values().tolist() == ["poor", "good", "great"]
    assert wb.KMeans(2).fit(table).centers.q.tolist() == [3.5, 1]


def test_they_make_results_stale_and_outlast_a_second_reading(write):
    plain = wb.load(write("x,q / 1.5,poor / 2.5,good / 4,poor"))
    changed = plain.with_orders({"q": SCALE}).with_weights({"x": 2})
    assert len({each.fingerprint for each in (plain, plain.with_weights({"x": 2}), changed)}) == 3
    write("x,q / 1.5,poor / 2.5,good")
    x, q = reread(changed, changed.source.reading).columns
    assert (x.weight, q.values.order) == (2, tuple(SCALE))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"weights": {"x": 0}}, "Weight can't be 0"),
        ({"weights": {"y": 2}}, 'no column "y"'),
        ({"order": {"q": ["poor", "poor"]}}, '"poor" twice'),
        ({"order": {"q": ["low", "high"]}}, 'none of its values, which are "good" and "poor"'),
        ({"order": ["q"]}, "as dictionaries"),
        ({"order": {"q": 3}}, "as a list"),
    ],
)
def test_bad_orders_and_weights_are_named(write, keywords, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.load(write("x,q / 1.5,poor / 2.5,good / 4,poor"), **keywords)


def test_the_command_line_takes_both(write, capsys):
    path = write('x,pay / 0.5,"1,000 or less" / 0.7,more / 9.5,"1,000 or less" / 9.7,more')
    flags = [
        "--clusters",
        "2",
        "--order",
        'pay="1,000 or less", more',
        "--weights",
        "pay=9",
        "--json",
    ]
    assert main(["cluster", str(path), *flags]) == 0
    printed = capsys.readouterr().out
    assert '"pay": 1.0' in printed
    assert '"pay": 2.0' in printed


def test_the_usual_scales_come_in_their_order():
    answers = ["Agree", "Disagree", "Don't know", "Neutral", "Strongly agree"]
    assert likely_order(answers) == ["Disagree", "Neutral", "Agree", "Strongly agree"]
    assert likely_order(["ash", "high", "oak"]) == ["ash", "high", "oak"]


def test_bands_come_in_the_order_of_their_numbers():
    bands = ["Under 6", "6-10", "11-20", "21 to 999", "1,000", "Over 1,000", "other"]
    assert (
        wb.load(pd.DataFrame({"band": sorted(bands) * 2})).columns[0].values.ordered_levels()
        == bands
    )
