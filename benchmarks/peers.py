"""What a user of the fastest peer would write. Each imports only what it needs.

As a script it takes a function's name, a CSV file, and a file for the result.
"""

import sys

import numpy as np
import pandas as pd


def scaled(frame):
    numbers = frame.select_dtypes("number").dropna()
    return (numbers - numbers.mean()) / numbers.std()


def describe(frame):
    return frame.describe(include="all")


def summary(frame):
    numbers = frame.select_dtypes("number")
    commonest = [numbers[each].value_counts().index[0] for each in numbers]
    return numbers.describe().T.assign(skew=numbers.skew(), commonest=commonest)


def logs(frame):
    numbers = frame.select_dtypes("number")
    return np.sign(numbers) * np.log1p(numbers.abs())


def components(frame):
    points = scaled(frame)
    return points @ np.linalg.eigh(points.cov())[1][:, :-4:-1]


def kmeans(frame, clusters=10, runs=10):
    from sklearn.cluster import KMeans

    points = scaled(frame)
    return _with_labels(frame, points, KMeans(clusters, n_init=runs).fit_predict(points))


def refit(frame):
    return kmeans(frame, runs=1).groupby("cluster").mean(numeric_only=True)


def iterate(frame):
    return [kmeans(frame, clusters) for clusters in range(2, 11)][-1]


def hierarchical(frame):
    from fastcluster import linkage_vector
    from scipy.cluster.hierarchy import fcluster

    points = scaled(frame)
    return _with_labels(frame, points, fcluster(linkage_vector(points, "ward"), 10, "maxclust"))


def kprototypes(frame):
    from kmodes.kprototypes import KPrototypes

    points = scaled(frame).join(frame["kind"])
    labels = KPrototypes(10, n_init=1).fit_predict(points, categorical=[points.shape[1] - 1])
    return _with_labels(frame, points, labels)


def fuzzy(frame):
    from skfuzzy import cmeans

    points = scaled(frame)
    shares = cmeans(points.to_numpy().T, 10, 1.5, 0.005, 100, seed=0)[1]
    return _with_labels(frame, points, shares.argmax(axis=0))


def mixture(frame):
    from sklearn.mixture import GaussianMixture

    points = scaled(frame)
    return _with_labels(frame, points, GaussianMixture(10, reg_covar=1e-4).fit_predict(points))


def density(frame):
    from sklearn.cluster import HDBSCAN

    points = scaled(frame)
    return _with_labels(frame, points, HDBSCAN(20, copy=True).fit_predict(points))


def score(frame):
    from sklearn.metrics import pairwise_distances_argmin

    points = scaled(frame)
    return _with_labels(frame, points, pairwise_distances_argmin(points, points[:10]))


def associate(frame):
    from fim import eclat

    numbers = frame.select_dtypes("number").iloc[:, :10]
    items = [
        pd.qcut(numbers[each], 3, False, duplicates="drop") + 3 * place
        for place, each in enumerate(numbers)
    ]
    baskets = pd.concat(items, axis=1).fillna(-1).astype(int).to_numpy().tolist()
    return pd.DataFrame(eclat(baskets, "r", supp=1, conf=10, zmin=2, report="asclx", mode="o"))


def _with_labels(frame, points, labels):
    return frame.assign(cluster=pd.Series(labels, points.index))


if __name__ == "__main__":
    name, source, out = sys.argv[1:]
    globals()[name](pd.read_csv(source)).to_csv(out)
