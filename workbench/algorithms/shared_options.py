"""The options that several methods have, and what is said when one of them sets a limit."""

from workbench.core import options
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import option
from workbench.core.words import count
from workbench.results.hierarchy import MOST_CLUSTERS

PATIENCE_SECONDS = 120
_MOST_ITERATIONS = 1_000_000


def clusters_option(help: str = "How many clusters to split the rows into.") -> int:
    return option(10, "Clusters", help, range=(1, MOST_CLUSTERS))


def seed_option(advanced: bool = False) -> int:
    return options.seed_option("Seed", "The same seed gives the same clusters.", advanced=advanced)


def runs_option() -> int:
    help = "How many random starts compete before the best is improved."
    return option(10, "Runs", help, range=(1, 1000))


def max_iterations_option() -> int:
    help = "The most iterations that a run may take before it is cut off."
    return option(5000, "Max iterations", help, range=(1, _MOST_ITERATIONS), advanced=True)


def long_run_option() -> bool:
    help = "Starts a run that will take minutes without asking first."
    return option(False, "Allow a long run", help, advanced=True)


def unfinished_notes(converged: bool, most: int) -> list[Note]:
    more = {"max_iterations": min(max(10 * most, 100), _MOST_ITERATIONS)}
    text = f"The fit was cut off after {count(most, 'iteration')}, with rows still moving."
    return [] if converged else [Note("unfinished", text, Remedy("Allow more", "settings", more))]


def warn_of_a_long_run(seconds: float, job: str, way_out: str) -> None:
    if seconds > PATIENCE_SECONDS:
        raise WorkbenchError(
            f"{job} would take about {duration(seconds)}. {way_out}, or allow a long run.",
            Remedy("Run it anyway", "settings", {"long_run": True}),
        )


def duration(seconds: float) -> str:
    hours = seconds / 3600
    return count(round(hours), "hour") if hours > 2 else count(round(60 * hours), "minute")
