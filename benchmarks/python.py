"""Each feature on one table, from Python, beside pandas, scikit-learn or the fastest library."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn import metrics, tree

import workbench as wb
from benchmarks import peers
from benchmarks.harness import Peak, cell, in_words, timed
from benchmarks.tables import case_asked_for
from workbench.gui.warmup import load_kernels
from workbench.project import Draft, Project, Result
from workbench.results.assessment import Memory


def exploring(case, table, frame):
    numbers, look = frame[case.numbers], partial(wb.explore, table, case.numbers)
    yield "Open", lambda: wb.load(case.path).notes, lambda: pd.read_csv(case.path, engine="pyarrow")
    yield "Summary", lambda: look().summary(), lambda: peers.summary(numbers)
    yield "Blanks", lambda: look().missing(), lambda: numbers.isna().value_counts()
    yield "Pearson", lambda: look().correlations(), numbers.corr
    yield "Spearman", lambda: look().correlations("spearman"), lambda: numbers.corr("spearman")
    yield "Components", lambda: look().components(), lambda: peers.components(numbers)
    yield (
        "Notes on harms",
        lambda: look().notes(),
        lambda: (numbers.skew(), numbers.corr(), numbers.isna().sum()),
    )


def steps(case, table, frame):
    names, numbers, kinds = case.numbers, frame[case.numbers], frame["kind"].astype("category")
    a, b, c = names[:3]
    other = pd.DataFrame({"kind": kinds.cat.categories}).assign(score=lambda each: each.index / 7)

    def ends():
        return numbers.quantile([0.01, 0.99]).to_numpy()

    def trimmed():
        low, high = ends()
        return frame[~((numbers < low) | (numbers > high)).any(axis=1)]

    def most_normal():
        return [each.skew() for each in (numbers, np.sqrt(numbers), np.log1p(numbers))]

    def by_quantile():
        return [pd.qcut(numbers[each], 4, duplicates="drop") for each in names]

    def merged():
        rare = kinds.map(kinds.value_counts(True)).astype(float) < 0.01
        return kinds.cat.add_categories("Rare").mask(rare, "Rare")

    jobs = [
        (wb.Log(names), lambda: peers.logs(numbers)),
        (wb.SquareRoot(names), lambda: np.sign(numbers) * np.sqrt(numbers.abs())),
        (wb.MostNormal(names), most_normal),
        (wb.Rank(names), lambda: numbers.rank(pct=True)),
        (wb.Rescale(names), lambda: (numbers - numbers.mean()) / numbers.std()),
        (wb.Winsorize(names), lambda: numbers.clip(*ends(), axis=1)),
        (wb.Trim(names[:10]), trimmed),
        (wb.Fill(names), lambda: numbers.fillna(numbers.median())),
        (wb.Bin(names), by_quantile),
        (wb.Indicators("kind"), lambda: pd.get_dummies(kinds, dtype=float)),
        (wb.MergeRare("kind"), merged),
        (wb.Formula("new", f"({a} + {b}) / {c}"), lambda: frame.eval(f"({a} + {b}) / {c}")),
        (wb.Filter(f"{a} > {b} / 100"), lambda: frame.query(f"{a} > {b} / 100")),
        (wb.PrincipalComponents(names, 3), lambda: peers.components(numbers)),
        (
            wb.Group("kind", True, (), a, b),
            lambda: numbers.groupby(kinds).agg({c: "size", a: "sum", b: "mean"}),
        ),
        (wb.Join(other, "kind"), lambda: frame.merge(other, how="left", validate="m:1")),
    ]
    if "day" in frame:
        days = pd.to_datetime(frame["day"])
        jobs.append((wb.DaysSince("day"), lambda: (days.max() - days.dt.normalize()).dt.days))
    for step, peer in jobs:
        yield step.title, partial(table.transform, step), peer


def methods(case, table, frame):
    def run(method, peer, most_rows=np.inf, data=table):
        peer = peer and case.rows <= most_rows and partial(peer, frame)
        return type(method).__name__, partial(method.fit, data), peer

    yield run(wb.KMeans(), peers.kmeans)
    yield (
        "Iterate",
        partial(wb.KMeans().iterate, table),
        case.rows < 100_000 and partial(peers.iterate, frame),
    )
    yield run(wb.Hierarchical(), peers.hierarchical, 60_000)
    yield run(wb.EwKm(), None)
    yield run(wb.BiCluster(), None)
    yield run(wb.KPrototypes(), peers.kprototypes, 1_000, table.with_roles({"kind": "input"}))
    yield run(wb.Fuzzy(fuzziness=1.5), peers.fuzzy)
    yield run(wb.Mixture(), peers.mixture)
    yield run(wb.Density(min_size=20), peers.density, 20_000)
    few = wb.load(case.path, inputs=case.numbers[:10])
    yield run(wb.Associate(baskets="off", support=0.01), peers.associate, data=few)


def evaluating(case, table, frame):
    model, other = wb.KMeans(8).fit(table), wb.KMeans(9, runs=1).fit(table)
    points, labels = peers.scaled(frame), model.codes
    fitted = frame.loc[points.index]

    def anew():
        return replace(model, memory=Memory())

    def profile():
        figures = fitted[case.numbers].groupby(labels).agg(["mean", "median", "std"])
        return figures, fitted.groupby([labels, "kind"]).size()

    def quality():
        scores = (metrics.calinski_harabasz_score, metrics.davies_bouldin_score)
        width = metrics.silhouette_score(points, labels, sample_size=10_000)
        return [each(points, labels) for each in scores], width

    def shallow_tree():
        return tree.DecisionTreeClassifier(max_depth=5).fit(points[:20_000], labels[:20_000])

    def agreement():
        scores = (metrics.adjusted_rand_score, metrics.confusion_matrix)
        return [each(labels, other.codes) for each in scores]

    def shifts():
        tenths = np.linspace(0, 1, 11)
        columns = points.to_numpy().T
        return [np.histogram(each, np.quantile(each[:50_000], tenths)) for each in columns]

    yield "Profile", lambda: anew().profile(), profile
    yield "Quality", lambda: anew().quality(), quality
    yield "Stability", lambda: anew().stability(), partial(peers.kmeans, frame, 8)
    yield "Short rules", lambda: anew().short_rules(), shallow_tree
    yield "Compare", lambda: model.compare(other), agreement
    yield "New data", lambda: model.drift(table), shifts
    yield "Refit", lambda: wb.refit(model, table), partial(peers.refit, frame)
    yield "Score", lambda: model.score(table), partial(peers.score, frame)
    scored = peers.score(frame)
    for kind in ("csv", "parquet"):
        out = case.beside(f"out.{kind}")
        write = partial(getattr(scored, f"to_{kind}"), out)
        yield f"Save scores as .{kind}", partial(model.write_scores, out), write
    yield "SQL", lambda: wb.to_sql(model), None
    yield "PMML", lambda: wb.to_pmml(model), None
    yield "Report", lambda: wb.write_report(case.beside("report.pdf"), anew()), None
    result, path = Result(model), case.beside("a.mwb")
    yield (
        "Save a project",
        lambda: wb.save_project(Project(Draft(table), [result], [result]), path),
        write,
    )
    yield "Open a project", lambda: wb.open_project(path), partial(pd.read_parquet, out)


def main(case):
    load_kernels()
    table, frame, peak = wb.load(case.path, inputs=case.numbers), pd.read_csv(case.path), Peak()
    for features in (exploring, steps, methods, evaluating):
        for name, ours, peer in features(case, table, frame):
            turns = []
            try:
                while len(turns) < 5 and sum(own + other for own, _, other in turns) < 1:
                    peak.megabytes()
                    turns.append((timed(ours)[0], peak.megabytes(), timed(peer)[0] if peer else 0))
            except wb.WorkbenchError:
                cell(name, "refused")
                continue
            own, megabytes, other = np.median(turns, axis=0)
            cell(name, in_words(own), peer and f"{other / own:.1f}x", f"{megabytes:,.0f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with case_asked_for() as asked:
        main(asked)
