"""Fuzzy c-means."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from workbench.algorithms.alternating import Alternation, Step
from workbench.algorithms.method import Method
from workbench.algorithms.shared_options import (
    clusters_option,
    max_iterations_option,
    runs_option,
    seed_option,
    unfinished_notes,
)
from workbench.core.arrays import Codes, Floats, Mask, spread_rows
from workbench.core.notes import Note, Remedy
from workbench.core.options import number_option
from workbench.core.parallel import tallied
from workbench.core.progress import Progress, part
from workbench.core.words import agree, listed
from workbench.data.preparation import blanks_option, rescale_option
from workbench.evaluation.distances import nearest, rows_a_chunk
from workbench.evaluation.metrics import PLAIN
from workbench.evaluation.shares import CELLS_A_CHUNK, nearness, raised
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.soft import FuzzyCenters

# Two centers are one if they are closer than this share of a usual row's distance to its own.
_COLLAPSED = 0.05
_LADDER = (2.0, 1.5, 1.25, 1.1)
# A tally has a row a cluster: the weighted sums of the columns, then these two.
_MASS, _OBJECTIVE = -2, -1
_SQUARED = PLAIN.squared()
_ROWS_FOR_A_MEDIAN = 5000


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
    fuzziness: float | None = number_option(
        None,
        "Fuzziness",
        "Above 1, up to 10: how widely rows are shared; Auto is 2, or less if centers collapse.",
        least=1 + 1e-12,
        most=10,
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    max_iterations: int = max_iterations_option()

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        ladder, points = (self.fuzziness,) if self.fuzziness else _LADDER, task.points
        if isinstance(start := task.start, FuzzyCenters):
            ladder = (start.fuzziness,)
        some = points[spread_rows(len(points), _ROWS_FOR_A_MEDIAN)]
        for rung, fuzziness in enumerate(ladder):
            searching = part(progress, 0.3 * rung / len(ladder), 0.3 * (rung + 1) / len(ladder))
            alternation = Alternation(partial(step, fuzziness), self.max_iterations)
            if start:
                state = start.centers
            else:
                best = alternation.search(points, self.clusters, self.runs, 0, self.seed, searching)
                state = best.state
            if fuzziness == ladder[-1] or not _collapsed(state, some).any():
                found = alternation.finish(points, state, part(progress, 0.3, 0.85))
                collapsed = _collapsed(found.state, some)
                if not collapsed.any():
                    break
        rule = FuzzyCenters(found.state, fuzziness=fuzziness)
        labels, _ = rule.nearest(points, part(progress, 0.85, 0.9))
        notes = unfinished_notes(found.converged, self.max_iterations)
        if rung and not collapsed.any():
            text = (
                f"At a fuzziness of {ladder[0]:g} some centers collapsed into one, so "
                f"{fuzziness:g} was used."
            )
            notes.append(Note("fuzziness", text))
        figures = {"objective": found.objective, "fuzziness": fuzziness}
        result = self._result(task, rule, labels, part(progress, 0.9, 1), notes, figures)
        if not collapsed.any():
            return result
        # Which of the equal centers wins a row is luck, and so are the clusters' sizes.
        others = [note for note in result.notes if note.kind != "specks"]
        has_rows = np.bincount(labels, minlength=self.clusters) > 0
        numbers = np.sort(result.rule.codes[collapsed[has_rows]]) + 1
        note = _collapse_note(int(collapsed.sum()), numbers, fuzziness)
        return replace(result, notes=(note, *others))


def _collapsed(centers: Floats, points: Floats) -> Mask:
    reach = np.sqrt(np.median(nearest(points, centers).squared))
    return np.asarray((PLAIN.between(centers, centers) < _COLLAPSED * reach).sum(axis=1) > 1)


def _collapse_note(centers: int, numbers: Codes, fuzziness: float) -> Note:
    lower = 1 + float(f"{(fuzziness - 1) / 2:.2g}")
    text = (
        f"{centers} centers have collapsed into each other "
        f"({agree(len(numbers), 'cluster', 'clusters')} "
        f"{listed(numbers, 12)}), so rows belong to them equally. Lower Fuzziness or Clusters."
    )
    return Note(
        "collapsed", text, Remedy(f"Use fuzziness {lower:.12g}", "settings", {"fuzziness": lower})
    )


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
