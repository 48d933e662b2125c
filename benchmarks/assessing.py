"""The Evaluate tab's analyses, beside pandas and scikit-learn. It takes a number of rows."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import flights, groups, heading, race, standardized, timed
from sklearn import cluster, metrics, tree

import workbench as wb
from workbench.assessing.slicing import Slice
from workbench.results.assessment import Memory

ROWS = int(sys.argv[1]) if sys.argv[1:] else 1_000_000


def assess(name, numbers, k):
    frame = numbers.assign(kind=np.random.default_rng(0).choice([*"abcde"], len(numbers)))
    model = wb.KMeans(clusters=k).fit(wb.load(frame, ignore="kind", numeric=list(numbers)))
    points, labels = standardized(numbers), model.codes
    other = wb.KMeans(clusters=k + 1, runs=1).fit(model.data)

    def anew():
        return replace(model, memory=Memory())

    def slice_in_pandas():
        chosen = frame["kind"] == "b"
        return numbers.iloc[:, :4][chosen].groupby(labels[chosen]).agg(["mean", "size"])

    def sliced():
        rows = Slice(category=("kind", "b")).in_any_cluster(model.segments)
        return model.segments.averages(model.segments.measures[:4], rows, lambda _: None)

    def quality_in_scikit():
        scores = (metrics.calinski_harabasz_score, metrics.davies_bouldin_score)
        return [each(points, labels) for each in scores], metrics.silhouette_score(
            points, labels, sample_size=10_000
        )

    heading(name, "pandas or scikit-learn")
    race(
        "Profile (means, medians, deviations, cross table)",
        lambda: anew().profile(),
        lambda: (
            numbers.groupby(labels).agg(["mean", "median", "std"]),
            frame.groupby([labels, "kind"]).size(),
        ),
    )
    race("A click on the sheet", sliced, slice_in_pandas)
    race("Quality (the peer has no Dunn)", lambda: anew().quality(), quality_in_scikit)
    race(
        "20 refits and the noise (the peer: one fit of 10 starts)",
        lambda: anew().stability(),
        lambda: cluster.KMeans(k, n_init=10, random_state=0).fit(points),
        rounds=1,
    )
    race(
        "Short rules (the peer: on 20,000 rows)",
        lambda: anew().short_rules(),
        lambda: tree.DecisionTreeClassifier(max_depth=5).fit(points[:20_000], labels[:20_000]),
    )
    race(
        "Compare",
        lambda: model.compare(other),
        lambda: (
            metrics.adjusted_rand_score(labels, other.codes),
            metrics.confusion_matrix(labels, other.codes),
        ),
    )
    race(
        "New data (the peer: ten quantile bins a column)",
        lambda: model.drift(model.data),
        lambda: [
            np.histogram(each, np.quantile(each[:50_000], np.linspace(0, 1, 11)))
            for each in points.T
        ],
    )
    with tempfile.TemporaryDirectory() as folder:
        seconds = timed(lambda: wb.write_report(Path(folder) / "report.pdf", anew()))[0]
    print(f"| A PDF report, with all of that | {seconds:.3g} s | | | |")


if __name__ == "__main__":
    assess(f"{ROWS:,} x 10, 8 clusters", groups(ROWS, 10, 8, 2), 8)
    assess("Flights, 6 clusters", flights(), 6)
