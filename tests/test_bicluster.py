import numpy as np
import pandas as pd
import pytest
from support import cells, kinds, planted_blocks

import workbench as wb


def residue(block):
    values = block.to_numpy()
    return ((values - values.mean(0) - values.mean(1, keepdims=True) + values.mean()) ** 2).mean()


def test_yeast_gives_cheng_and_churchs_first_bicluster(public):
    table = wb.load(public / "tables/yeast.txt", missing=["-1"])
    model = wb.BiCluster(clusters=5, delta=300, alpha=1.2, rescale="none").fit(table)
    assert len(model.codes) == 2882
    found = model.biclusters
    assert found.rows[1] * len(found["columns"][1]) >= 10_000
    for number, bicluster in found.iterrows():
        block = table.frame.loc[(model.labels == number).fillna(False), bicluster["columns"]]
        assert len(block) == bicluster.rows
        assert residue(block) == pytest.approx(bicluster.residue)
        assert residue(block) <= 300


@pytest.mark.kernels
@pytest.mark.parametrize("rescale", ["standard", "none"])
@pytest.mark.parametrize("seed", range(3))
def test_planted_blocks_are_found_with_their_columns(rescale, seed):
    frame, groups = planted_blocks((70, 45), 150, 20, 9, seed)
    model = wb.BiCluster(clusters=2, rescale=rescale).fit(frame)
    assert model.labels.fillna(0).tolist() == groups.tolist()
    assert model.biclusters["columns"].tolist() == [frame.attrs[1], frame.attrs[2]]


def test_wide_tables_lose_their_columns_many_at_a_time():
    frame, groups = planted_blocks((90,), 60, 300, 120)
    model = wb.BiCluster(clusters=1).fit(frame)
    assert model.labels.fillna(0).tolist() == groups.tolist()
    assert model.biclusters["columns"][1] == frame.attrs[1]


def test_the_default_delta_is_a_tenth_of_the_tables_residue():
    frame, _ = planted_blocks((70,), 100, 12, 6)
    model = wb.BiCluster(1, rescale="none").fit(frame * 1000)
    assert model.figures["delta"] == pytest.approx(residue(frame * 1000) / 10)


def test_rows_in_none_are_blank_in_the_file(tmp_path):
    frame, groups = planted_blocks((70,), 100, 16, 9)
    wb.BiCluster(1).fit(frame).write_scores(tmp_path / "scored.csv")
    scores = [row[-1] for row in cells(tmp_path / "scored.csv")]
    assert scores == ["bicluster", *("1" if group else "" for group in groups)]


def test_an_exactly_additive_table_is_one_bicluster():
    frame = pd.DataFrame(np.add.outer(np.sqrt(np.arange(30)), [0.1, 5.3, 2.7]))
    model = wb.BiCluster(3, delta=0, rescale="none").fit(frame)
    assert (model.sizes.tolist(), kinds(model.notes)) == ([30], ["fewer"])


def test_what_noise_yields_is_called_chance():
    frame, _ = planted_blocks((), 300, 10, 0)
    assert "Biclusters 1, 2 and 3 could be chance" in str(wb.BiCluster(3).fit(frame).notes[0])
    assert wb.BiCluster(1).fit(planted_blocks((70,), 100, 16, 9)[0]).notes == ()
    skewed = pd.DataFrame(np.random.default_rng(0).lognormal(size=(500, 8)))
    assert "Biclusters 1, 2 and 3 could" in str(wb.BiCluster(3).fit(skewed).notes[0])
