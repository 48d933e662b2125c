"""A cluster's columns, each drawn against the whole table."""

from collections.abc import Sequence

from workbench.assessing.aspects import Aspect
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress
from workbench.exploring.distributions import Distribution
from workbench.plots.panel import Panel
from workbench.results.clustering import Clustering


def profile_panels(
    result: Clustering, number: int, aspects: Sequence[Aspect], progress: Progress
) -> list[Panel]:
    grouping = result.segments.grouping(result.captions, result.rest_name)

    def panel(aspect: Aspect) -> Panel:
        shown = Distribution.of(aspect.column, grouping, original=True, focus=number - 1)
        return Panel(
            shown, aspect.figures(number - 1), focus=number - 1, corner=f"tie {aspect.tie:.2f}"
        )

    return in_parallel(panel, aspects, progress)
