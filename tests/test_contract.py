"""What every clustering method must do."""

import numpy as np
import pandas as pd
import pytest
from support import planted, planted_blocks

import workbench as wb
from workbench.algorithms.methods import METHODS
from workbench.core.errors import Stopped

pytestmark = [pytest.mark.kernels, pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)]

# Rows enough to be split among threads, for a method whose time is quadratic.
LARGE = {wb.Hierarchical: 9_000, wb.Density: 3_000, wb.BiCluster: 20_000, wb.Mixture: 40_000}
OWN_ROWS = (wb.BiCluster, wb.Density)
BASE = planted((12, 8))[0]
AWKWARD = {
    "one column": BASE[["x0"]],
    "a constant column": BASE.assign(rate=0.1),
    "duplicate rows": pd.concat([BASE.head(2)] * 30, ignore_index=True),
    "blanks": BASE.mask(np.eye(20, 3, dtype=bool)),
    "values near 1e9": BASE + 1e9,
    "more columns than rows": planted((3, 2), columns=40)[0],
    "as many rows as clusters": BASE.head(2),
}
REFUSED = {
    (wb.BiCluster, "one column"): "two numeric inputs",
    (wb.Density, "more columns than rows"): "No two dense groups",
    (wb.Density, "as many rows as clusters"): "No two dense groups",
}
HOPELESS = {
    "one row": BASE.head(1),
    "equal rows": pd.concat([BASE.head(1)] * 9),
    "no complete row": BASE.mask(np.resize(np.eye(3, dtype=bool), (20, 3))),
    "no numbers": pd.DataFrame({"kind": list("aabb")}),
    "huge values": BASE * 1e200,
}


def made(method, clusters, **options):
    return method(**options) if method is wb.Density else method(clusters=clusters, **options)


def groups_for(method):
    """A bicluster is a pattern and not a place, so its groups differ in their profiles."""
    return planted_blocks((120, 80, 40), 0, 8, 8) if method is wb.BiCluster else planted()


def test_finds_planted_groups(method):
    frame, groups = groups_for(method)
    options = {"rescale": "none"} if method is wb.BiCluster else {}  # its blocks share one unit
    assert made(method, 3, **options).fit(wb.load(frame)).labels.tolist() == groups.tolist()


def test_values_near_1e9_cluster_as_small_ones_do(method):
    frame, groups = groups_for(method)
    assert made(method, 3, rescale="none").fit(frame + 1e9).labels.tolist() == groups.tolist()


def test_repeats_itself_on_any_number_of_threads(method, monkeypatch, tmp_path):
    points = np.random.default_rng(0).standard_t(3, (LARGE.get(method, 140_000), 3))
    points[::3] += 8 * (method is wb.Density)
    table = wb.load(pd.DataFrame(points))
    files = set()
    for threads in ("1", "2", "8"):
        monkeypatch.setenv("WORKBENCH_THREADS", threads)
        model = made(method, 4).fit(table)
        model.write_scores(tmp_path / "scores.csv", center_distance=True)
        model.save(tmp_path / "model.json")
        files.add(tuple(path.read_bytes() for path in sorted(tmp_path.iterdir())))
    assert len(files) == 1


def test_leaves_its_input_alone(method):
    table = wb.load(AWKWARD["blanks"])
    model = made(method, 2, blanks="fill").fit(table)
    centers = model.centers
    centers.iloc[0, 0] = 999
    pd.testing.assert_frame_equal(table.frame, AWKWARD["blanks"])
    assert model.centers.iloc[0, 0] != 999


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gets_a_result(method, name):
    frame = AWKWARD[name]
    table = wb.load(frame, inputs=frame.columns)
    if refusal := REFUSED.get((method, name)):
        with pytest.raises(wb.WorkbenchError, match=refusal):
            made(method, 2).fit(table)
        return
    model = made(method, 2).fit(table)
    blank, incomplete = model.labels.isna(), frame.isna().any(axis=1)
    assert blank[incomplete].all()
    assert blank[~incomplete].sum() == (model.rest if method is wb.BiCluster else 0)
    assert (
        model.labels[model.labels > 0].value_counts().sort_index().tolist() == model.sizes.tolist()
    )
    assert model.sizes.is_monotonic_decreasing
    assert np.isfinite(model.centers.to_numpy()).all()
    assert model.score()[model.score_column].equals(model.labels)
    overlaps = model.stability(resamples=5)["jaccard"]
    assert overlaps.index.equals(model.sizes.index)
    assert overlaps.dropna().between(0, 1).all()


@pytest.mark.parametrize("name", HOPELESS)
def test_hopeless_data_gets_a_named_error(method, name):
    if (method, name) == (wb.KPrototypes, "no numbers"):
        assert method(clusters=2).fit(HOPELESS[name]).labels.tolist() == [1, 1, 2, 2]
        return
    with pytest.raises(
        wb.WorkbenchError, match=r"different row|lacks a value|no numeric|too large"
    ):
        made(method, 2).fit(wb.load(HOPELESS[name]))


def test_stops_wherever_it_is_asked_to(method):
    table = wb.load(planted((9000, 5000))[0])
    reports = []
    made(method, 5).fit(table, reports.append)
    assert len(reports) > 20
    # A wait for another process reports by the clock, so its count differs from run to run.
    steady = len(reports) // 3 if method is wb.Density else len(reports)
    assert 0 <= min(reports) < 0.1 < 0.8 < max(reports) <= 1
    for allowed in (0, steady // 2, steady - 3):
        calls = []

        def stop(done, calls=calls, allowed=allowed):
            calls.append(done)
            if len(calls) > allowed:
                raise Stopped

        with pytest.raises(Stopped):
            made(method, 5).fit(table, stop)
        assert len(calls) <= allowed + 10


def test_survives_saving_and_loading(method, tmp_path):
    model = made(method, 3, blanks="fill").fit(planted()[0])
    model.save(tmp_path / "model.json")
    loaded = wb.load_model(tmp_path / "model.json")
    new = AWKWARD["blanks"] * 0.7
    extras = {"center_distance": True, "probabilities": True}
    if method in OWN_ROWS:
        with pytest.raises(wb.WorkbenchError, match="labels the rows that it was built on"):
            loaded.score(new)
    else:
        pd.testing.assert_frame_equal(
            loaded.score(new, **extras), model.score(new, **extras), check_exact=True
        )
    pd.testing.assert_frame_equal(loaded.centers, model.centers, check_exact=True)
    assert (loaded.settings, loaded.figures) == (model.settings, model.figures)
    assert (loaded.explained, loaded.example_row()) == (model.explained, model.example_row())


def test_a_row_scores_the_same_alone_as_in_a_file(method):
    model = made(method, 5).fit(planted()[0])
    new = planted((50, 20, 9), seed=1)[0]
    if method in OWN_ROWS:
        with pytest.raises(wb.WorkbenchError, match="labels the rows that it was built on"):
            model.score(new)
        return
    alone = pd.concat(model.score(new.iloc[[row]], center_distance=True) for row in range(len(new)))
    assert alone.iloc[:, 3:].equals(model.score(new, center_distance=True).iloc[:, 3:])
