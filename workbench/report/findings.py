"""All that a report tells, worked out before anything is drawn."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.assessing.profile import Profile
from workbench.assessing.quality import Quality
from workbench.assessing.short_rules import ShortRules
from workbench.core.errors import SettingError, WorkbenchError
from workbench.core.progress import Progress, part, silent, still
from workbench.data.table import Table
from workbench.plots.panel import Panel
from workbench.plots.profiles import profile_panels
from workbench.plots.scatter import Scene
from workbench.results.axes import axis_names, column_axis, telling_inputs
from workbench.results.clustering import Clustering
from workbench.results.rules import Rules
from workbench.results.scorer import Scorer

CHARTS_A_SEGMENT, MOST_CHARTED, MOST_RULES = 3, 50, 15


@dataclass(frozen=True, eq=False)
class Segments:
    result: Clustering
    profile: Profile
    panels: list[list[Panel]]
    scene: Scene
    short_rules: ShortRules | None
    qualities: dict[str, Quality]
    verdict: str
    stability: pd.DataFrame

    @classmethod
    def of(cls, result: Clustering, progress: Progress) -> "Segments":
        profile, alive = result.profile(part(progress, 0, 0.15)), still(progress, 0.15)
        panels = [
            profile_panels(result, number, profile.ranked(number)[:CHARTS_A_SEGMENT], alive)
            for number in range(1, min(result.k, MOST_CHARTED) + 1)
        ]
        names = [*telling_inputs(result, 2), axis_names(result)[-1]][:2]
        scene = Scene.of(
            result, column_axis(result, names[0]), column_axis(result, names[1]), progress=alive
        )
        rules = None
        with suppress(WorkbenchError):  # too few rows
            rules = result.short_rules(part(progress, 0.2, 0.3))
        qualities, verdict = (
            result.qualities(part(progress, 0.3, 0.45)),
            result.verdict(part(progress, 0.45, 0.55)),
        )
        return cls(
            result,
            profile,
            panels,
            scene,
            rules,
            qualities,
            verdict,
            result.stability(progress=part(progress, 0.55, 1)),
        )


@dataclass(frozen=True, eq=False)
class Findings:
    table: Table
    segments: Segments | None
    rules: Rules | None
    top_rules: Rules | None

    @classmethod
    def of(cls, results: Sequence[Scorer], progress: Progress = silent) -> "Findings":
        clusterings = [each for each in results if isinstance(each, Clustering)]
        mined = [each for each in results if isinstance(each, Rules) and each.read]
        if not 0 < len(results) == len(clusterings[:1] + mined[:1]):
            raise SettingError(
                "A report takes a fitted clustering, mined rules, or one of each. A model "
                "from a file holds no rows."
            )
        table = (clusterings or mined)[0].fitted_table
        assert table is not None
        rules = mined[0] if mined else None
        top = rules and rules.taken(
            np.flatnonzero(~rules.redundant(still(progress, 0)) & (rules.measure("lift") > 1))[
                :MOST_RULES
            ]
        )
        if top:
            top.by_chance()
        return cls(
            table.summarized(),
            Segments.of(clusterings[0], progress) if clusterings else None,
            rules,
            top,
        )
