"""The pictures of a bicluster: the table reordered around it, and its members' profiles."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg

from workbench.core.arrays import Floats, Mask, Rows, spread_rows
from workbench.core.words import shorten
from workbench.plots.canvas import Canvas
from workbench.plots.cloud import DIMMED, extent
from workbench.plots.heat_map import Heat
from workbench.plots.theme import cluster_color, see_through
from workbench.results.clustering import Clustering
from workbench.results.own_rows import Blocks

_MOST_HEAT_ROWS, _MOST_PROFILES, _MOST_VERTICES = 600, 150, 5000
_FULL_SHADE = 2.5  # standard deviations
_OUTSIDE = 0.3  # the strength of a cell that is in no block


@dataclass(frozen=True, eq=False)
class Block:
    code: int
    heat: Heat
    names: list[str]
    points: Rows  # the members that are drawn
    profiles: Floats
    scaled: bool

    @classmethod
    def of(cls, result: Clustering, code: int, scaled: bool) -> "Block":
        assert isinstance(result.rule, Blocks)
        points, inputs = result.prepared.points, result.preparation.inputs
        chosen = np.vstack(
            [result.rule.columns[result.rule.order] > 0, np.zeros(len(inputs), bool)]
        )
        own = np.flatnonzero(chosen[code])
        columns = np.argsort(~chosen[code], kind="stable")
        rows, bands = _rows_by_cluster(result, chosen)
        values = points[rows][:, columns]
        shades = np.clip((values - values.mean()) / (_FULL_SHADE * values.std() or 1), -1, 1)
        shades *= np.where(chosen[result.codes[rows]][:, columns], 1, _OUTSIDE)

        def describe(row: int, column: int) -> str:
            name = inputs[columns[column]]
            cells = result.data.by_name[name]
            cell = cells.shown(int(result.prepared.rows[rows[row]]))
            return f"{result.place_point(int(rows[row]))}\n{shorten(name)}: {shorten(cell)}"

        heat = Heat(
            shades, [inputs[each] for each in columns], bands, describe, None, (code, len(own))
        )
        members = np.flatnonzero(result.codes == code)
        drawn = members[
            spread_rows(len(members), max(5, min(_MOST_PROFILES, _MOST_VERTICES // len(own))))
        ]
        units = [
            points[drawn, each] if scaled else result.in_own_units(each)[drawn]
            for each in own.tolist()
        ]
        return cls(
            code, heat, [inputs[each] for each in own], drawn, np.column_stack(units), scaled
        )


def _rows_by_cluster(result: Clustering, chosen: Mask) -> tuple[Rows, list[tuple[int, int, int]]]:
    """Some rows of each cluster, highest first, and then some of the rest."""
    sizes = result.groups.sizes[:-1].copy()
    sizes[result.k :] = np.minimum(sizes[result.k :], sizes[: result.k].sum() // 2 + 1)
    shares = np.ceil(sizes * min(1, _MOST_HEAT_ROWS / sizes.sum())).astype(int)
    order = np.argsort(result.codes % (result.k + 1), kind="stable")
    groups = np.split(order, result.groups.sizes[:-2].cumsum())
    rows, bands, start = [], [], 0
    for members, share in zip(groups, shares.tolist(), strict=True):
        code, members = int(result.codes[members[0]]), members[spread_rows(len(members), share)]
        levels = result.prepared.points[members] @ (chosen[code] | (code < 0))
        rows.append(members[np.argsort(-levels, kind="stable")])
        bands.append((code, start, start := start + share))
    return np.concatenate(rows), bands


class Profiles(Canvas):
    def __init__(self) -> None:
        self.block: Block | None = None
        super().__init__("Profiles")
        self.selected: Mask | None = None
        self.view.setMouseEnabled(False, False)
        self.view.sigResized.connect(self._label)
        self.show_grid(False, True)

    def show_block(self, block: Block, selected: Mask | None) -> None:
        self.block, self.selected = block, selected
        self.plotItem.clear()
        self.set_titles("", "Scaled value" if block.scaled else "Value")
        places, color = np.arange(len(block.names)), cluster_color(block.code)
        lit = np.ones(len(block.points), bool) if selected is None else selected[block.points]
        strong = np.clip(20 / max(lit.sum(), 1), 0.3, 0.8)
        for profiles, opacity in (
            (block.profiles[~lit], DIMMED / 2),
            (block.profiles[lit], strong),
        ):
            joined = np.tile(places[::-1] > 0, len(profiles))
            self._add_line(
                np.tile(places, len(profiles)),
                profiles.ravel(),
                self.pen(see_through(color, opacity)),
                joined,
            )
        self._add_line(places, block.profiles.mean(axis=0), self.pen(self.theme.text, 2), "all")
        self.view.setRange(xRange=(-0.5, len(places) - 0.5), padding=0)
        self.view.setYRange(*extent(block.profiles.ravel()), padding=0.05)
        self._label()

    def restyle(self) -> None:
        super().restyle()
        if self.block:
            self.show_block(self.block, self.selected)

    def _add_line(self, x: Rows, y: Floats, pen: Any, joined: Any) -> None:
        self.addItem(pg.PlotCurveItem(x.astype(float), y, pen=pen, connect=joined, antialias=True))

    def _label(self) -> None:
        if self.block:
            self.getAxis("bottom").name_columns(
                dict(enumerate(self.block.names)), self.width() - 80
            )
