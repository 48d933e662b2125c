"""K-means, Iterate Clusters and the silhouette beside scikit-learn, from Python and a shell.

From Python, the workbench's time includes scaling, while scikit-learn is handed scaled numbers.
"""

import os
import tempfile
from pathlib import Path

import pandas as pd
from sklearn import cluster, metrics

import workbench as wb
from benchmarks.harness import heading, process, race
from benchmarks.tables import flights, groups, standardized

PEER_SCRIPT = """
import sys, pandas as pd
from sklearn.cluster import KMeans
frame = pd.read_csv(sys.argv[1])
frame["kmeans"] = KMeans(10, n_init=10).fit_predict((frame - frame.mean()) / frame.std()) + 1
frame.to_csv(sys.argv[2], index=False)
"""


def tables():
    yield "Wholesale", wb.load_sample("wholesale").frame.iloc[:, 2:], 6
    if folder := os.environ.get("WORKBENCH_TEST_DATA"):
        yield (
            "Credit cards",
            pd.read_csv(f"{folder}/tables/credit_cards.csv").iloc[:, 1:].dropna(),
            8,
        )
    yield "Overlapping", groups(9_000, 17, 8, 0.8), 8
    yield "Clean blobs", groups(9_000, 17, 8, 4, tails=None), 8
    yield "Overlapping", groups(200_000, 50, 30, 0.6), 30
    yield "Flights", flights(), 10
    yield "Overlapping", groups(1_000_000, 10, 10, 1.2), 10
    yield "Clean blobs", groups(1_000_000, 10, 10, 5, tails=None), 10


def peer_fit(points, k):
    return cluster.KMeans(k, n_init=10, random_state=0).fit(points)


def fit(name, frame, k):
    data, points = wb.load(frame), standardized(frame)
    race(
        f"{name}, {len(frame):,} x {frame.shape[1]}, k = {k}",
        lambda: wb.KMeans(k).fit(data),
        lambda: peer_fit(points, k),
        rounds=9 if len(frame) < 10_000 else 1,
        remark=lambda ours, peer: f"within SS {ours.within_ss / peer.inertia_ - 1:+z.2%}",
    )


def iterate(frame):
    data, points = wb.load(frame), standardized(frame)
    race(
        f"Iterate to 10, {len(frame):,} x {frame.shape[1]}",
        lambda: wb.KMeans(10).iterate(data),
        lambda: [peer_fit(points, k) for k in range(2, 11)],
        rounds=5 if len(frame) < 10_000 else 1,
    )


def silhouette(frame):
    data, points = wb.load(frame), standardized(frame)
    models = [wb.KMeans(10).fit(data) for _ in range(2)]  # a model remembers its silhouette
    labels = models[0].labels.to_numpy(int)
    race(
        f"Exact silhouette, {len(frame):,} x {frame.shape[1]}",
        lambda: models.pop().silhouette(),
        lambda: metrics.silhouette_score(points, labels),
        rounds=1,
        remark=lambda ours, peer: f"differs by {abs(ours - peer):.0e}",
    )


def command(rows, folder):
    source, out = folder / "table.csv", folder / "scored.csv"
    groups(rows, 12, 10, 1.2).round(3).to_csv(source, index=False)
    race(
        f"`workbench cluster`, {rows:,} x 12, file to scored file",
        process("-m", "workbench", "cluster", source, "--out", out),
        process("-c", PEER_SCRIPT, source, out),
        rounds=3 if rows < 10_000 else 1,
    )


if __name__ == "__main__":
    heading("K-means", "scikit-learn")
    for table in tables():
        fit(*table)
    iterate(wb.load_sample("wholesale").frame.iloc[:, 2:])
    iterate(groups(1_000_000, 10, 10, 1.2))
    silhouette(groups(50_000, 10, 10, 1.2))
    with tempfile.TemporaryDirectory() as scratch:
        for size in (1_000, 1_000_000):
            command(size, Path(scratch))
