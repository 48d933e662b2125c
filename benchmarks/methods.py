"""EwKm, BiCluster, KPrototypes, Fuzzy, Mixture and Density beside their peers.

BiCluster needs yeast.txt in WORKBENCH_TEST_DATA, and Rscript with the package biclust.
"""

import os
import shutil
import subprocess
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from kmodes.kprototypes import KPrototypes
from skfuzzy import cmeans
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.mixture import GaussianMixture

import workbench as wb
from benchmarks.harness import heading, race, row, timed
from benchmarks.tables import flights, groups, standardized
from workbench.algorithms import ewkm
from workbench.algorithms.fuzzy import step as fuzzy_step
from workbench.core.progress import silent


def mixed(rows):
    """Four numbers and four categories, which follow the groups loosely."""
    frame = groups(rows, 8, 6, 1.2)
    for name, levels in zip(frame.columns[4:], (2, 3, 5, 12), strict=True):
        frame[name] = pd.qcut(frame[name], levels, labels=list("abcdefghijkl"[:levels])).astype(str)
    return frame


def kprototypes():
    heading("KPrototypes, k = 6", "kmodes")
    for rows, runs in ((300, 10), (10_000, 1)):
        frame = mixed(rows)
        data, cells = (
            wb.load(frame),
            np.hstack([standardized(frame.iloc[:, :4]), frame.iloc[:, 4:]]),
        )
        race(
            f"{rows:,} x 8, runs = {runs}",
            lambda data=data, runs=runs: wb.KPrototypes(6, runs=runs).fit(data),
            lambda cells=cells, runs=runs: KPrototypes(
                6, gamma=1.2, n_init=runs, random_state=0, n_jobs=min(runs, 2)
            ).fit(cells, categorical=[4, 5, 6, 7]),
            1,
            lambda ours, theirs: f"cost {ours.figures['cost'] / theirs.cost_ - 1:+.2%}",
        )
    for rows in (100_000, 1_000_000):
        data = wb.load(mixed(rows))
        seconds, _ = timed(lambda data=data: wb.KPrototypes(6).fit(data))
        tracemalloc.start()
        wb.KPrototypes(6).fit(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(f"{rows:,} x 8, runs = 10", seconds, said=f"{peak / 1e6:.0f} MB at most")


def fuzzy():
    heading("Fuzzy", "scikit-fuzzy")
    frame = groups(100_000, 10, 10, 2)
    points = standardized(frame)
    for fuzziness in (2, 1.7):
        race(
            f"100,000 x 10, k = 10, fuzziness {fuzziness}, 30 iterations",
            lambda m=fuzziness: fuzzy_iterations(points, m, 30),
            lambda m=fuzziness: cmeans(points.T, 10, m, 0, 30, seed=0),
            5,
            lambda _, theirs: f"theirs made {theirs[5]}",
        )
    for name, frame, k in (
        ("Flights", flights(), 5),
        ("Wholesale", wb.load_sample("wholesale").frame.iloc[:, 2:], 4),
    ):
        data, turned = wb.load(frame), standardized(frame).T
        race(
            f"{name}, {len(frame):,} x {frame.shape[1]}, k = {k}, fuzziness 1.5, to the end",
            lambda data=data, k=k: wb.Fuzzy(k, fuzziness=1.5).fit(data),
            lambda turned=turned, k=k: cmeans(turned, k, 1.5, 0.005, 1000, seed=0),
            1,
            lambda ours, theirs: f"objective {ours.figures['objective'] / theirs[4][-1] - 1:+.2%}",
        )


def fuzzy_iterations(points, fuzziness, number):
    """A fit would stop sooner than the peer's, since it starts from a sample's centers."""
    centers, ones = points[:10].copy(), np.ones(len(points))
    for _ in range(number):
        centers = fuzzy_step(fuzziness, points, ones, centers, silent).state


def ewkm_iteration():
    heading("EwKm, one iteration", "scikit-learn's Lloyd")
    for rows, columns, k in ((300_000, 15, 5), (1_000_000, 10, 10), (100_000, 100, 20)):
        points = standardized(groups(rows, columns, k, 0.5))
        turns = [one_iteration_of_each(points, k) for _ in range(5)]
        row(f"{rows:,} x {columns}, k = {k}", *np.median(turns, axis=0))


def one_iteration_of_each(points, k):
    prior, ones = np.full(points.shape[1], 1 / points.shape[1]), np.ones(len(points))
    state = np.hstack([points[:k], np.tile(prior, (k, 1))])
    own, _ = timed(
        lambda: [ewkm.step(0, 0.3, prior, points, ones, state, silent) for _ in range(20)]
    )
    # The difference leaves out what scikit-learn spends before its first iteration.
    short, long = (
        timed(lambda most=most: KMeans(k, init=points[:k], max_iter=most, tol=0).fit(points))
        for most in (1, 21)
    )
    return own / 20, (long[0] - short[0]) / (long[1].n_iter_ - short[1].n_iter_)


def bicluster():
    yeast = Path(os.environ.get("WORKBENCH_TEST_DATA", "")) / "tables/yeast.txt"
    if not (yeast.exists() and shutil.which("Rscript")):
        return
    heading("BiCluster", "R's biclust")
    data = wb.load(yeast, missing=["-1"])
    for number in (1, 10, 100):
        script = (
            "library(biclust); x <- as.matrix(read.table(commandArgs(TRUE))); "
            "x <- x[rowSums(x == -1) == 0, ]; cat(median(replicate(5, system.time("
            f"biclust(x, BCCC(), delta=300, alpha=1.2, number={number}))[3])))"
        )
        method = wb.BiCluster(number, delta=300, rescale="none")
        peer = subprocess.run(["Rscript", "-e", script, yeast], capture_output=True, check=True)
        own = np.median([timed(lambda method=method: method.fit(data))[0] for _ in range(5)])
        row(f"yeast.txt, {number} wanted", own, float(peer.stdout))


def scaled_bic(model):
    """A row's, in standard scores."""
    return model.figures["bic"] / len(model.codes) - 2 * np.log(model.spreads).sum()


def on_scikit_learn():
    heading("Mixture and Density", "scikit-learn")
    for name, frame, k in (
        ("penguins", wb.load_sample("penguins").frame.iloc[:, 2:6].dropna(), 3),
        ("overlapping", groups(100_000, 10, 8, 1.2), 8),
    ):
        data, points = wb.load(frame), standardized(frame)
        race(
            f"Mixture, {name}, {len(frame):,} x {frame.shape[1]}, k = {k}, 10 starts",
            lambda data=data, k=k: wb.Mixture(k, covariance="full").fit(data),
            lambda points=points, k=k: GaussianMixture(
                k, n_init=10, reg_covar=1e-4, random_state=0
            ).fit(points),
            1,
            lambda ours, theirs, x=points: (
                f"BIC a row {scaled_bic(ours) - theirs.bic(x) / len(x):+.3f}"
            ),
        )
    frame = groups(20_000, 5, 6, 4)
    data, points = wb.load(frame), standardized(frame)
    race(
        "Density, 20,000 x 5",
        lambda: wb.Density(min_size=100, neighbors=20).fit(data),
        lambda: HDBSCAN(100, 20, copy=True).fit(points),
        1,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for benchmark in (kprototypes, fuzzy, ewkm_iteration, bicluster, on_scikit_learn):
        benchmark()
