"""Hierarchical clustering beside fastcluster. The workbench's time includes scaling and a cut."""

import fastcluster
import numpy as np

import workbench as wb
from benchmarks.harness import heading, race, row, timed
from benchmarks.tables import flights, groups, standardized


def beside_fastcluster(name, frame, linkage, rounds=1):
    data, points = wb.load(frame), standardized(frame)
    peer = fastcluster.linkage_vector if linkage in ("ward", "single") else fastcluster.linkage
    race(
        f"{linkage.title()}, {name}, {len(frame):,} x {frame.shape[1]}",
        lambda: wb.Hierarchical(linkage=linkage).fit(data),
        lambda: peer(points, linkage),
        rounds,
        lambda ours, theirs: "same heights" if np.allclose(ours.heights, theirs[:, 2]) else "",
    )


if __name__ == "__main__":
    heading("Hierarchical", "fastcluster")
    for linkage in ("ward", "single", "complete", "average"):
        beside_fastcluster("overlapping", groups(20_000, 10, 10, 1.2), linkage)
    beside_fastcluster("flights", flights().sample(20_000, random_state=0), "ward")
    beside_fastcluster("wholesale", wb.load_sample("wholesale").frame.iloc[:, 2:], "ward", rounds=9)
    table = wb.load(groups(2_000_000, 10, 10, 1.2))
    row(
        "Ward in two stages, 2,000,000 x 10",
        timed(lambda: wb.Hierarchical(stages="two").fit(table))[0],
    )
