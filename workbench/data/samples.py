"""The tables that come with the workbench, each with its roles and something to try."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent

if TYPE_CHECKING:
    from workbench.data.table import Table


@dataclass(frozen=True)
class Sample:
    title: str
    try_this: str
    roles: dict[str, Any]


SAMPLES = {
    "wholesale": Sample(
        "Wholesale customers",
        "Tick Iterate clusters, read the elbow, and split 440 customers by what they buy.",
        {"ignore": ["Channel", "Region"]},
    ),
    "penguins": Sample(
        "Penguins",
        "Ask for 3 clusters, and see whether four measurements find the three species.",
        {"target": "species", "ignore": ["island", "sex", "year"]},
    ),
    "utilities": Sample(
        "Utilities",
        "Make 6 clusters of 22 companies, then untick Re-Scale and watch Sales take over.",
        {"ident": "Company"},
    ),
    "charles_book_club": Sample(
        "Charles Book Club",
        "Segment 4,000 members by money, recency, frequency and time since joining.",
        {"ident": ["Seq#", "ID#"], "inputs": ["M", "R", "F", "FirstPurch"]},
    ),
    "faceplate": Sample(
        "Faceplates",
        "On Associate, check the rules of ten purchases by hand, at support 0.2.",
        {"ident": "Transaction"},
    ),
    "grocery_baskets": Sample(
        "Grocery baskets",
        "On Associate, press Execute to see what 3,000 shoppers buy together.",
        {"ident": "basket_id", "target": "product_type"},
    ),
    "shoppers": Sample(
        "Shoppers (generated)",
        "Grow a tree of 200 made-up shoppers, and find their five groups.",
        {"ident": "Shopper"},
    ),
}


def load_sample(name: str, progress: Progress = silent, **keywords: Any) -> "Table":
    """It takes the keywords of `load`. Any role among them replaces all of the sample's own."""
    # The opening screen lists the samples before pandas has been imported.
    from workbench.data.loading import load

    if name not in SAMPLES:
        raise WorkbenchError(f"There is no sample {name!r}. Choose from: {', '.join(SAMPLES)}.")
    has_roles = keywords.keys() & {"ident", "target", "ignore", "inputs"}
    roles = {} if has_roles else SAMPLES[name].roles
    return load(_path(name), progress=progress, **keywords, **roles)


def sample_at(path: Path | None) -> str | None:
    return next((name for name in SAMPLES if _path(name).absolute() == path), None)


def _path(name: str) -> Path:
    return Path(str(files("workbench.datasets") / f"{name}.csv"))
