import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from support import cells, kinds, note, planted

import workbench as wb


def test_penguins_as_with_e1071():
    table = wb.load_sample("penguins")
    model = wb.Fuzzy(clusters=3, fuzziness=2).fit(table)
    frame = table.frame[list(model.centers)].dropna()
    standard = ((model.centers - frame.mean()) / frame.std()).to_numpy()
    expected = [
        [-1.003879065, 0.4269373659, -0.8773437048, -0.7985357082],
        [0.6595877779, -1.064057069, 1.147004511, 1.10162582],
        [0.6625965691, 0.7702017638, -0.2680188361, -0.3648076021],
    ]
    assert standard == pytest.approx(np.array(expected), abs=1e-4)
    assert model.figures["objective"] == pytest.approx(267.2979038)
    assert model.sizes.tolist() == [132, 123, 87]


@pytest.mark.kernels
@pytest.mark.parametrize("fuzziness", [1.3, 1.5, 2, 3])
def test_memberships_and_centers_are_each_others_answer(fuzziness):
    frame, _ = planted()
    model = wb.Fuzzy(3, fuzziness=fuzziness, rescale="none").fit(frame)
    apart = cdist(frame, model.centers)
    shares = apart ** (-2 / (fuzziness - 1))
    shares /= shares.sum(axis=1, keepdims=True)
    assert model.memberships.to_numpy() == pytest.approx(shares)
    pulls = shares**fuzziness
    assert model.centers.to_numpy() == pytest.approx(
        pulls.T @ frame.to_numpy() / pulls.sum(axis=0)[:, None], abs=1e-4
    )
    assert model.figures["objective"] == pytest.approx((pulls * apart**2).sum())


@pytest.mark.parametrize("fuzziness", [1.001, 1 + 1e-9])
def test_fuzziness_just_above_1_is_kmeans(fuzziness):
    frame, groups = planted()
    model = wb.Fuzzy(3, fuzziness=fuzziness, rescale="none").fit(frame * 1e6)
    assert model.memberships.to_numpy().tolist() == np.eye(3)[groups - 1].tolist()


def test_fuzziness_1_is_refused():
    with pytest.raises(wb.WorkbenchError, match="Above 1"):
        wb.Fuzzy(fuzziness=1)


def test_a_row_on_a_center_belongs_to_it_wholly(write, tmp_path):
    model = wb.Fuzzy(2, rescale="none").fit(wb.load(write("x / 1.5 / 1.5 / 1.5 / 9.5 / 9.5")))
    model.write_scores(tmp_path / "scored.csv")
    assert cells(tmp_path / "scored.csv")[::3] == [
        ["x", "fuzzy", "fuzzy_membership_1", "fuzzy_membership_2"],
        ["1.5", "1", "1", "0"],
    ]
    again = wb.load(tmp_path / "scored.csv")
    assert [column.role for column in again.columns] == ["input", "ignore", "ignore", "ignore"]


def test_collapsed_centers_get_a_note_and_a_remedy():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 30)))
    frame.iloc[:250, :3] += 3
    collapsed = note(wb.Fuzzy(3, fuzziness=2).fit(frame).notes, "collapsed")
    assert collapsed.remedy.changes == {"fuzziness": 1.5}
    auto = wb.Fuzzy(2).fit(frame)
    assert kinds(auto.notes) == ["fuzziness"]
    assert abs(np.corrcoef(auto.labels.to_numpy(int), np.arange(500) < 250)[0, 1]) > 0.97
    assert auto.centers.equals(wb.Fuzzy(2, fuzziness=auto.figures["fuzziness"]).fit(frame).centers)


def test_the_shades_follow_the_centers_that_are_shown():
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(size=(300, 3)))
    model = wb.Fuzzy(3).fit(frame)
    expected = (model.centers - frame.mean().to_numpy()) / frame.std().to_numpy()
    assert model.standing()[:3] == pytest.approx(expected.to_numpy())
