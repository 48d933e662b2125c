"""Guided examples: a sample with its roles and options set, and what to look for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

_BOOKS = ["ChildBks", "YouthBks", "CookBks", "DoItYBks", "RefBks", "ArtBks", "GeogBks"]
_BOOKS += ["ItalCook", "ItalAtlas", "ItalArt", "Florence"]


@dataclass(frozen=True)
class Guide:
    sample: str
    text: str
    options: Mapping[str, Any]  # of a method, or with no `method` of Associate
    view: str = ""
    ticks: tuple[str, ...] = ()  # boxes of that view
    roles: Mapping[str, Any] = field(default_factory=dict)
    takes_logs: bool = False


GUIDES = {
    "Wholesale Segments, Unscaled": Guide(
        "wholesale",
        "Six clusters on the raw spending, as in the well-known Rattle tutorial. A few big "
        "buyers get clusters of their own, while most customers crowd into two. Then try the next "
        "example, with logs.",
        {"method": "kmeans", "clusters": 6, "rescale": "none"},
    ),
    "Wholesale Segments, With Logs": Guide(
        "wholesale",
        "With logs, twice as much is the same step for a small shop as for a giant. The "
        "clusters are now nearer in size, and differ in what they buy. Read who they are on "
        "Evaluate, under Profile.",
        {"method": "kmeans", "clusters": 6},
        takes_logs=True,
    ),
    "The Utilities": Guide(
        "utilities",
        "22 companies in six clusters, on standard scores. See which come from the same part "
        "of the US. Then untick Re-Scale and press Execute: Sales, with its large numbers, "
        "decides alone.",
        {"method": "kmeans", "clusters": 6},
        view="Scatter",
        ticks=("Labels",),
    ),
    "Penguins Against Their Species": Guide(
        "penguins",
        "Three clusters from four measurements, found without the species. The Gentoo stand apart, "
        "while some Adelie and Chinstrap are mixed up. Click a cell to select those birds.",
        {"method": "kmeans", "clusters": 3},
        view="Compare",
    ),
    "A Dendrogram of Shoppers": Guide(
        "shoppers",
        "These 200 shoppers are generated, in five plain groups. Long branches mean clusters "
        "far apart: drag the cut up and down, and see that five hold over a wide range of heights.",
        {"method": "hierarchical", "clusters": 5},
        view="Dendrogram",
    ),
    "Faceplate Rules": Guide(
        "faceplate",
        "Ten purchases, few enough to check by hand under Baskets. Every basket with Green "
        "also holds Red and White, at a lift of 2.5, but that rests on two baskets.",
        {"support": 0.2, "confidence": 0.5, "several_right": True},
    ),
    "The Book Club": Guide(
        "charles_book_club",
        "Which of eleven kinds of book do 4,000 members buy together? Many rules say the "
        "same thing in other words: fold them into families, and compare the lifts.",
        {"baskets": "wide", "support": 0.05, "confidence": 0.5},
        roles={"ident": ["Seq#", "ID#"], "inputs": _BOOKS},
    ),
    "Grocery Baskets": Guide(
        "grocery_baskets",
        "3,000 real baskets. The highest lifts are for things that are used together, such as "
        "shampoo and conditioner. Sort by Baskets, and everyday goods lead, with far lower lifts.",
        {"support": 0.005, "confidence": 0.2},
    ),
}
