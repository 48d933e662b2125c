import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from support import cells, crescents, kinds, planted

import workbench as wb


@pytest.mark.parametrize("seed", range(3))
def test_two_crescents_among_scattered_points(seed):
    frame, groups = crescents(seed=seed)
    model = wb.Density().fit(frame)
    labels = model.labels.to_numpy(int)
    assert model.k == 2
    assert (labels == groups)[groups > 0].mean() > 0.98
    assert (labels[groups == 0] == 0).mean() > 0.5
    assert model.rest == (labels == 0).sum()


def test_its_options_are_hdbscans():
    frame, _ = crescents()
    peer = HDBSCAN(min_cluster_size=8, min_samples=3, copy=True).fit(frame).labels_
    model = wb.Density(min_size=8, neighbors=3, rescale="none").fit(frame)
    assert adjusted_rand_score(peer, model.labels) == 1
    assert (model.labels == 0).tolist() == (peer < 0).tolist()
    means = frame.groupby(model.labels.to_numpy()).mean()
    assert model.centers.to_numpy() == pytest.approx(means.to_numpy()[1:])


def test_noise_is_0_and_rows_outside_the_fit_are_blank(tmp_path):
    table = wb.load(crescents()[0], partition=(80, 20))
    model = wb.Density().fit(table)
    notes = model.write_scores(tmp_path / "scored.csv", center_distance=True)
    scores = np.array([row[-1] for row in cells(tmp_path / "scored.csv")[1:]])
    assert kinds(notes) == ["not-fitted", "no-centers"]
    assert (set(scores[table.parts == 0]), set(scores[table.parts > 0])) == ({"0", "1", "2"}, {""})
    with pytest.raises(wb.WorkbenchError, match="can't score others"):
        model.score(rows="test")
    with pytest.raises(wb.WorkbenchError, match="can't score others"):
        model.score(pd.DataFrame({"other": [1.5]}))
    assert kinds(model.save(tmp_path / "model.json")) == ["no-rule"]


def test_only_cluster_numbers_named_density_are_taken_for_scores():
    frame = pd.DataFrame({"x": [1.5, 2.5, 4.1, 8.2]})
    values = ([0.99, 1.0, 0.98, 1.01], [120, 80, 45, 3000], [0, 1, 2, 1])
    roles = [wb.load(frame.assign(density=each)).columns[1].role for each in values]
    assert roles == ["input", "input", "ignore"]


def test_a_run_of_minutes_is_not_started_unasked():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400_000, 4)))
    with pytest.raises(
        wb.WorkbenchError, match=r"400,000 rows would take about \d+ minutes"
    ) as warning:
        wb.Density().fit(frame)
    assert warning.value.remedy.changes == {"long_run": True}


def test_lumps_in_one_cloud_are_called_chance():
    random = np.random.default_rng(0)
    for points in (
        random.normal(size=(500, 2)),
        random.random((2000, 2)),
        random.integers(5, size=(600, 2)),
    ):
        assert kinds(wb.Density().fit(pd.DataFrame(points)).notes) == ["chance"]
    assert wb.Density().fit(crescents()[0]).notes == ()


@pytest.mark.parametrize("level", [0, 1e9])
def test_a_wide_table_gets_the_clusters_of_a_search_tree(level):
    frame, groups = planted(columns=40)
    strays = pd.DataFrame(np.random.default_rng(0).normal(0, 9, (12, 40)), columns=frame.columns)
    frame = pd.concat([frame, strays], ignore_index=True)
    peer = HDBSCAN(15, 8, algorithm="kd_tree", copy=True).fit(frame).labels_
    labels = wb.Density(min_size=15, neighbors=8, rescale="none").fit(frame + level).labels
    assert adjusted_rand_score(peer, labels) == 1
    assert labels.tolist() == [*groups, *[0] * 12]
