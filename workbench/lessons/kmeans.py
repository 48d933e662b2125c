"""K-means, one Assign or Move at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.algorithms.seeding import greedy_start
from workbench.core.arrays import Codes, Floats, Mask
from workbench.core.progress import silent
from workbench.core.words import agree, count, figure, listed
from workbench.data.scaling import offset_and_scale
from workbench.evaluation.distances import nearest
from workbench.lessons.points import Points
from workbench.results.centers import means_of

MOST_POINTS, MOST_CENTERS, _MOST_ROUNDS, _MOST_TOLD = 300, 8, 200, 4


@dataclass(frozen=True, eq=False)
class Frame:
    title: str
    text: str
    trail: tuple[Floats, ...]  # where the centers have been, ending in where they are
    labels: Codes | None = None
    changed: Mask | None = None
    errors: tuple[float, ...] = ()  # the within SS after each step so far

    @property
    def centers(self) -> Floats:
        return self.trail[-1]


def scales_of(points: Points, rescales: bool) -> Floats:
    """What each axis is divided by: with Re-Scale, its standard deviation."""
    scales = np.ones(2)
    for axis, values in enumerate(points.xy.T):
        if rescales and len(values) > 1 and np.ptp(values):
            scales[axis] = offset_and_scale(values, "standard")[1]
    return scales


def start_for(points: Points, k: int, spreads: bool, rescales: bool, seed: int) -> Floats:
    """Points drawn at random or, if it `spreads`, by k-means++."""
    random, scales = np.random.default_rng(seed), scales_of(points, rescales)
    different = np.unique(points.xy, axis=0)
    if not spreads or len(different) <= k:
        return random.permutation(different)[:k]
    return greedy_start(points.xy / scales, np.ones(len(points)), k, random, silent) * scales


def frames_of(points: Points, centers: Floats, rescales: bool = False) -> list[Frame]:
    if not len(points) or not len(centers):
        wanted = "Shift and click to put a center" if len(points) else "Click to put some points"
        return [Frame("Start", f"{wanted} in the picture.", (centers,))]
    text = (
        f"There {agree(len(centers), 'is', 'are')} "
        f"{count(len(centers), 'center')}{_places(centers, 'at')}."
    )
    first = Frame("Start", f"{text} No point belongs to one yet.", (centers,))
    return [first, *_steps(points, first, scales_of(points, rescales))]


def _steps(points: Points, frame: Frame, scales: Floats) -> Iterator[Frame]:
    scaled, k = points.xy / scales, len(frame.centers)
    for round_ in range(1, _MOST_ROUNDS + 1):
        found = nearest(scaled, frame.centers / scales)
        labels, error = found.labels, float(found.squared.sum())
        changed = None if frame.labels is None else labels != frame.labels
        if changed is not None and not changed.any():
            text = (
                f"No point changes sides, so it stops with {_groups(points, labels)}. The within "
                f"SS is {number(error)}."
            )
            yield replace(frame, title="Done", text=text, changed=None)
            return
        text = _assigned(points, labels, changed, error)
        frame = Frame(
            f"Assign {round_}", text, frame.trail, labels, changed, (*frame.errors, error)
        )
        yield frame
        empty = np.bincount(labels, minlength=k) == 0
        with np.errstate(invalid="ignore"):
            centers = np.where(empty[:, None], frame.centers, means_of(points.xy, labels, k))
        after = float((((points.xy - centers[labels]) / scales) ** 2).sum())
        text = f"Each center moves to the mean of its points{_places(centers, 'to')}."
        if numbers := (np.flatnonzero(empty) + 1).tolist():
            subject = agree(len(numbers), "Center {} has", "Centers {} have")
            text += f" {subject.format(listed(numbers))} no points to move to."
        change = "falls to" if number(after) != number(error) else "stays at"
        text += f" The within SS {change} {number(after)}."
        frame = Frame(
            f"Move {round_}", text, (*frame.trail, centers), labels, None, (*frame.errors, after)
        )
        yield frame


def _assigned(points: Points, labels: Codes, changed: Mask | None, error: float) -> str:
    if changed is None:
        return (
            f"Each point goes to its nearest center, which gives {_groups(points, labels)}. The "
            f"squared distances add up to {number(error)}: the within SS."
        )
    movers = np.flatnonzero(changed).tolist()
    who = listed(points.named(movers)) if points.is_lettered else count(len(movers), "point")
    verb = agree(
        len(movers),
        "is now nearer to another center, and changes",
        "are now nearer to another center, and change",
    )
    return f"{who} {verb} sides. The within SS falls to {number(error)}."


def _groups(points: Points, labels: Codes) -> str:
    members = [np.flatnonzero(labels == each).tolist() for each in np.unique(labels)]
    if points.is_lettered:
        return listed(map(points.named, members), MOST_CENTERS)
    return (
        f"{agree(len(members), 'a cluster', 'clusters')} of "
        f"{listed(map(len, members), MOST_CENTERS)}"
    )


def _places(centers: Floats, word: str) -> str:
    told = listed(f"({number(x)}, {number(y)})" for x, y in centers.tolist())
    return f", {word} {told}" if len(centers) <= _MOST_TOLD else ""


def number(value: float) -> str:
    """With up to two decimals, as on a blackboard."""
    if not 0.1 <= abs(value) < 1000:
        return figure(value) if value else "0"
    return figure(value, 2).rstrip("0").rstrip(".")
