"""Fuzzy c-means."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from workbench.algorithms.alternating import Alternation, Step
from workbench.algorithms.method import (
    Method,
    clusters_option,
    max_iterations_option,
    runs_option,
    seed_option,
    unfinished_notes,
)
from workbench.core.arrays import Floats
from workbench.core.notes import Note, Remedy
from workbench.core.options import number_option
from workbench.core.parallel import tallied
from workbench.core.progress import Progress, part
from workbench.core.words import listed
from workbench.data.preparation import blanks_option, rescale_option
from workbench.evaluation.distances import rows_a_chunk
from workbench.evaluation.metrics import PLAIN
from workbench.evaluation.shares import CELLS_A_CHUNK, nearness, raised
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.soft import FuzzyCenters

# Two centers are one if they are closer than this share of the distance to their own rows.
_COLLAPSED = 0.05
# A tally has a row a cluster: the weighted sums of the columns, then these two.
_MASS, _OBJECTIVE = -2, -1
_SQUARED = PLAIN.squared()


@dataclass(frozen=True)
class Fuzzy(Method):
    """Every row is a member of every cluster, to a degree (Bezdek, 1981).

    An iteration costs rows x inputs x clusters, and keeps no table of memberships.
    """

    when_to_choose: ClassVar[str] = "Groups that blend, where a row may belong partly to several."
    score_column: ClassVar[str] = "fuzzy"

    clusters: int = clusters_option()
    seed: int = seed_option()
    runs: int = runs_option()
    fuzziness: float = number_option(
        2.0,
        "Fuzziness",
        "Above 1 and up to 10; near 1 a row belongs to one cluster, and higher it is shared more.",
        least=1 + 1e-12,
        most=10,
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    max_iterations: int = max_iterations_option()

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        alternation = Alternation(partial(step, self.fuzziness), self.max_iterations)
        found = alternation.best(
            task.points, self.clusters, self.runs, 0, self.seed, part(progress, 0, 0.85)
        )
        rule = FuzzyCenters(found.state, fuzziness=self.fuzziness)
        labels, _ = rule.nearest(task.points, part(progress, 0.85, 0.9))
        notes = unfinished_notes(found.converged, self.max_iterations)
        figures = {"objective": found.objective}
        result = self._result(task, rule, labels, part(progress, 0.9, 1), notes, figures)
        return replace(result, notes=(*self._collapse_notes(result), *result.notes))

    def _collapse_notes(self, result: Clustering) -> list[Note]:
        centers, clusters = result.rule.by_number(), result.clusters
        reach = np.sqrt(clusters.within_ss / clusters.sizes)
        close = PLAIN.between(centers, centers) < _COLLAPSED * np.minimum.outer(reach, reach)
        sets = dict.fromkeys(tuple(np.flatnonzero(row) + 1) for row in close if row.sum() > 1)
        sets = {each: None for each in sets if not any(set(each) < set(other) for other in sets)}
        if not sets:
            return []
        lower = 1 + float(f"{(self.fuzziness - 1) / 2:.2g}")
        text = (
            f"The centers of clusters {'; '.join(listed(each) for each in list(sets)[:3])} have "
            "collapsed into one, so rows belong to them equally. Lower Fuzziness or Clusters."
        )
        remedy = Remedy(f"Use fuzziness {lower:.12g}", "settings", {"fuzziness": lower})
        return [Note("collapsed", text, remedy)]


def step(
    fuzziness: float, points: Floats, masses: Floats, centers: Floats, progress: Progress
) -> Step:
    def add(start: int, stop: int, tally: Floats) -> None:
        rows = points[start:stop]
        ratios, closest = nearness(_SQUARED.between(rows, centers))
        pulls = raised(ratios, 1 / (fuzziness - 1))
        totals = pulls.sum(axis=0)
        # membership ** fuzziness is pull * ratio / total ** fuzziness, which spares a power a cell.
        factors = masses[start:stop] / totals**fuzziness
        pulls *= ratios
        pulls *= factors
        tally[:, :_MASS] += pulls @ rows
        tally[:, _MASS] += pulls.sum(axis=1)
        tally[0, _OBJECTIVE] += (factors * totals * closest).sum()

    shape = (len(centers), points.shape[1] + 2)
    size = max(1, min(CELLS_A_CHUNK // len(centers), rows_a_chunk(centers) // 4))
    tally = tallied(add, len(points), size, shape, progress)
    mass = tally[:, _MASS]
    moved = np.divide(tally[:, :_MASS], mass[:, None], out=centers.copy(), where=mass[:, None] > 0)
    return Step(moved, float(tally[0, _OBJECTIVE]), mass)
