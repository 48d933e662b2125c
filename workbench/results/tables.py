"""The window's tables, for scripts. Each is a sheet, with `write`, `sorted_by` and `only`."""

from collections.abc import Iterable, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.progress import silent
from workbench.data.basketing import Basketing
from workbench.data.sheet import Sheet, columns_sheet, prepared_sheet
from workbench.data.table import Table
from workbench.evaluation.rule_measures import USUAL
from workbench.exploring.exploration import Exploration
from workbench.results import assessment_sheets as assessing
from workbench.results import cluster_sheets as clustered
from workbench.results.basket_scores import Recommending
from workbench.results.basket_scores import recommendations as _recommendations
from workbench.results.clustering import Clustering
from workbench.results.model import Model
from workbench.results.rule_query import RuleQuery
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer
from workbench.results.sweep import Sweep


def rows(data: Table, clusters: Clustering | None = None) -> Sheet:
    if clusters is None:
        return Sheet(list(data.columns), source=data.source).made_by("rows", data)
    labeled = [*data.columns, clusters.label_column]
    return Sheet(labeled, source=data.source).made_by("rows", data, clusters)


def columns(data: Table) -> Sheet:
    return columns_sheet(data)


def prepared(data: Table) -> Sheet:
    return prepared_sheet(data)


def summary(exploration: Exploration) -> Sheet:
    return exploration.summary_sheet()


def blanks(exploration: Exploration) -> Sheet:
    return exploration.sheet(exploration.gaps().by_column)


def patterns(exploration: Exploration) -> Sheet:
    return exploration.sheet(exploration.gaps().frame.astype(int))


def correlations(exploration: Exploration, method: str = "pearson") -> Sheet:
    return exploration.sheet(exploration.correlations(method))


def loadings(exploration: Exploration, standardize: bool = True) -> Sheet:
    return exploration.sheet(exploration.components(standardize).loadings)


def components(exploration: Exploration, standardize: bool = True) -> Sheet:
    return exploration.sheet(exploration.components(standardize).variances)


def centers(result: Clustering, scaled: bool = False, deviations: bool = False) -> Sheet:
    return clustered.centers_sheet(result, scaled, deviations)


def members(result: Clustering, number: int | None = None) -> Sheet:
    if number:  # 0 is for the rows in none
        result.check_numbers([number])
    return result.members_sheet(number)


def weights(result: Clustering) -> Sheet:
    found = result.weights
    if found is None:
        raise WorkbenchError(f"{result.method} has no weights.")
    return clustered.weights_sheet(result, found)


def biclusters(result: Clustering) -> Sheet:
    found = result.biclusters
    if found is None:
        raise WorkbenchError(f"{result.method} has no biclusters.")
    return clustered.biclusters_sheet(result, found)


def iterations(sweep: Sweep) -> Sheet:
    return sweep.sheet()


def sentences(result: Clustering) -> Sheet:
    return assessing.sentences_sheet(result, result.profile())


def averages(result: Clustering, statistic: str = "means") -> Sheet:
    profile = result.profile()
    return assessing.averages_sheet(result, profile, profile.lines(statistic))


def examples(result: Clustering, number: int, typical: bool = True) -> Sheet:
    result.check_numbers([number])
    return assessing.examples_sheet(result, result.profile(), number, typical)


def short_rules(result: Clustering) -> Sheet:
    return assessing.short_rules_sheet(result, result.short_rules())


def segments(result: Clustering) -> Sheet:
    own = [result.label_column, result.name_column, *result.data.columns]
    return Sheet(own, result.prepared.rows, result.data.source).made_by("segments", result)


def trust(
    result: Clustering, part: str = "train", resamples: int | None = 20, seed: int = 42
) -> Sheet:
    stability = result.stability(resamples, seed) if resamples else None
    return assessing.trust_sheet(result, result.quality(part), stability)


def measures(result: Clustering) -> Sheet:
    return assessing.measures_sheet(result, result.qualities())


def center_distances(result: Clustering, part: str = "train") -> Sheet:
    apart, captions = result.quality(part).center_distances.to_numpy(), result.captions
    return assessing.sheet_of(
        result, {"Cluster": captions, **dict(zip(captions, apart, strict=True))}
    ).made_by("center_distances", result, part)


def cross(result: Clustering, other: Model | str) -> Sheet:
    return assessing.cross_sheet(result, result.compare(other))


def differing(result: Clustering, other: Model | str) -> Sheet:
    return assessing.differing_sheet(result, result.compare(other), other)


def scores(model: Scorer, data: Table | None = None, **scoring: Any) -> Sheet:
    return model.scores(data, model.scoring(**scoring)).sheet


def shares(model: Model, data: Table) -> Sheet:
    return assessing.shares_sheet(model, model.drift(data))


def shifts(model: Model, data: Table) -> Sheet:
    return assessing.shifts_sheet(model, model.drift(data))


def baskets(data: Table, **basketing: Any) -> Sheet:
    return Basketing(**basketing).read_baskets(data).sheet()


def items(data: Table, **basketing: Any) -> Sheet:
    return Basketing(**basketing).read_baskets(data).items_sheet()


def rules(mined: Rules, measures: Iterable[str] = USUAL, **query: Any) -> Sheet:
    return RuleQuery(**query).answer(mined).narrowing(mined.sheet(measures))


def itemsets(mined: Rules, kind: str = "frequent") -> Sheet:
    return mined.itemsets_sheet(kind)


def recommendations(mined: Rules, basket: Sequence[str], **how: Any) -> Sheet:
    return _recommendations(mined, list(basket), Recommending(**how), silent)
