"""Points in a plane: the built-in examples, and two columns of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.words import count, listed
from workbench.data.preparation import refuse_huge
from workbench.data.table import Table

_MOST_LETTERED = 12


@dataclass(frozen=True, eq=False)
class Points:
    xy: Floats
    titles: tuple[str, str] = ("x", "y")
    about: str = ""
    centers: Floats | None = None  # for k-means to start from
    letters: tuple[str, ...] = ()  # each point keeps its own as others come and go

    @classmethod
    def of(
        cls, xy: object, about: str, centers: object = None, titles: tuple[str, str] = ("x", "y")
    ) -> "Points":
        points = np.array(xy, float).reshape(-1, 2)
        letters = tuple(ascii_uppercase[: len(points)]) if len(points) <= _MOST_LETTERED else ()
        return cls(
            points, titles, about, None if centers is None else np.array(centers, float), letters
        )

    @classmethod
    def from_table(cls, table: Table, across: str, up: str, most: int) -> "Points":
        columns = [each.prepared for each in table.named([across, up])]
        refuse_huge(columns)
        xy = np.column_stack([each.seen.numbers[table.kept] for each in columns])
        xy = xy[~np.isnan(xy).any(axis=1)]
        if not len(xy):
            raise WorkbenchError(f"No row has both {listed([across, up])}. Choose other columns.")
        about = (
            f"These are the {count(len(xy), 'row')} of {table.source.name} that have both columns."
        )
        if len(xy) > most:
            about = (
                f"These are {most} of the {len(xy):,} complete rows of {table.source.name}, drawn "
                "at random."
            )
            xy = xy[np.sort(np.random.default_rng(42).choice(len(xy), most, replace=False))]
        return cls.of(xy, about, titles=(columns[0].label, columns[1].label))

    def __len__(self) -> int:
        return len(self.xy)

    @property
    def is_lettered(self) -> bool:
        return len(self.letters) == len(self) > 0

    def named(self, points: Sequence[int]) -> str:
        return "".join(self.letters[each] for each in sorted(points))

    def moved(self, point: int, to: Sequence[float]) -> "Points":
        xy = self.xy.copy()
        xy[point] = to
        return replace(self, xy=xy, about="")

    def adding(self, at: Sequence[float]) -> "Points":
        free = [each for each in ascii_uppercase if each not in self.letters]
        letters = (*self.letters, *free[:1]) if len(self.letters) == len(self) else ()
        return replace(self, xy=np.vstack([self.xy, at]), about="", letters=letters)

    def without(self, point: int) -> "Points":
        letters = self.letters[:point] + self.letters[point + 1 :]
        return replace(self, xy=np.delete(self.xy, point, 0), about="", letters=letters)


def _heaps(middles: object, rows: int, spread: object) -> Floats:
    around = np.repeat(np.array(middles, float), rows, axis=0)
    return np.asarray(
        around + np.random.default_rng(3).normal(size=around.shape) * np.array(spread)
    )


def _crescents() -> Floats:
    angles = np.linspace(0, np.pi, 40)
    arc = 3 * np.column_stack([np.cos(angles), np.sin(angles)])
    return _heaps(np.vstack([arc + np.array([3.5, 4]), np.array([6.5, 5.3]) - arc]), 1, 0.13)


BLANK = Points.of([], "Click in the picture to put points there.")
FOR_KMEANS = {
    "Eight points": Points.of(
        [(2, 5), (3, 4), (3, 7), (5, 6), (5, 8), (7, 6), (7, 8), (8, 5)],
        "Few enough to check by hand.",
        [(3, 3), (6, 6)],
    ),
    "A poor start": Points.of(
        _heaps([(2, 5), (8, 7), (8, 3)], 16, 0.55),
        "Two centers start in one heap, and the third gets stuck between the others: a local "
        "optimum. Try other starts. This is why the Cluster tab has Runs.",
        [(2, 6), (2, 4), (6, 5)],
    ),
    "Different scales": Points.of(
        _heaps([(27, 52_000), (58, 52_000)], 30, (3, 14_000)),
        "Young and old are plain to see, but a year counts for no more than a dollar, so income "
        "decides alone. Tick Re-Scale.",
        [(30, 58_000), (55, 46_000)],
        ("Age", "Income"),
    ),
    "An outlier": Points.of(
        np.vstack([_heaps([(2, 3), (7, 3)], 7, 0.4), [(19, 11)]]),
        "A mean is pulled by every point, so one far point drags its center out of the heap. "
        "Remove it with a right click, and step on: the center goes back.",
        [(2, 5.5), (6, 5.5)],
    ),
    "Two crescents": Points.of(
        _crescents(),
        "The border between two centers is straight, so no start finds these. Density, or a tree "
        "with single linkage, does.",
        [(3, 7), (7, 2)],
    ),
}
FOR_TREES = {
    "Seven points on a line": Points.of(
        [(x, 0) for x in (1, 2, 3.2, 4.6, 6.2, 8, 10)],
        "Each gap is a little wider than the last. Single linkage chains them one by one, and the "
        "others form pairs first.",
    ),
    "Eight points": replace(FOR_KMEANS["Eight points"], centers=None),
    "Two heaps and a bridge": Points.of(
        np.vstack(
            [_heaps([(1.5, 4), (8.5, 4)], 11, 0.75), [(x, 4.2) for x in np.arange(3, 7.5, 0.6)]]
        ),
        "Single linkage walks over the bridge before the heaps are whole. Complete and Ward "
        "do not.",
    ),
    "Two crescents": Points.of(
        _crescents()[::2], "Here chaining is what is wanted: try single linkage."
    ),
}
