"""A name to suggest for each cluster."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.words import shorten
from workbench.data.inputs import Input, Kind

NOTABLE = 0.25  # standard deviations from the overall mean
_EXTREME, _IN_EVERY_INPUT = 3, 0.6 * NOTABLE
_NAME_LENGTH, _LONGEST_PAIR, _MOST_TRAITS = 36, 42, 6
_FEW_INPUTS = 3
_UNIT = re.compile(r"(?<=\S) ?(\([^()]*\)|\[[^][]*\])$")
_SAY_NOTHING_ALONE = ("true", "false", "other", "none", "high")
_FEW_OTHERS = 0.3  # of the rows


class _Trait(NamedTuple):
    side: str  # such as "high", if it has one
    subject: str


def set_apart(standing: Floats, share: float) -> Floats:
    """A cluster with most of the rows is near the average by force, but not near the others.

    So its standing is then measured from their mean.
    """
    return standing / (1 - share) if 0 < 1 - share < _FEW_OTHERS else standing


def value_in_words(column: str, level: str) -> str:
    """A value alone if it speaks for itself, and otherwise with its column."""
    is_plain = len(level) > 3 and level[0].isalpha() and level.lower() not in _SAY_NOTHING_ALONE
    column, level = shorten(column, _NAME_LENGTH), shorten(level, _NAME_LENGTH)
    if is_plain:
        return level
    return f"{column} {level}" if level[:1].isalpha() else f"{column} = {level}"


def suggested_names(
    origins: Sequence[Input], flags: Sequence[bool], means: Floats, standing: Floats
) -> tuple[str, ...]:
    """From the one or two columns that a cluster stands out in, or more to tell two apart."""
    subjects = _without_units([each.name for each in origins])
    traits = [
        _traits(origins, subjects, flags, *pair) for pair in zip(means, standing, strict=True)
    ]
    told = [each[: 2 if len(_joined(each[:2])) <= _LONGEST_PAIR else 1] for each in traits]
    for most in (2, 3):
        alike = Counter(map(frozenset, told))
        told = [
            own[:most] if alike[frozenset(some)] > 1 else some
            for some, own in zip(told, traits, strict=True)
        ]
    names = list(map(_joined, told))
    times = Counter(names)
    return tuple(
        f"{name} ({number})" if times[name] > 1 else name for number, name in enumerate(names, 1)
    )


def _without_units(names: list[str]) -> list[str]:
    """Such as the "(kg)" of "Weight (kg)", unless it tells two columns apart."""
    bare = [_UNIT.sub("", name) for name in names]
    times = Counter(bare)
    return [short if times[short] == 1 else name for short, name in zip(bare, names, strict=True)]


def _traits(
    origins: Sequence[Input],
    subjects: list[str],
    flags: Sequence[bool],
    means: Floats,
    standing: Floats,
) -> list[_Trait]:
    traits = []
    measured = standing[[not each.is_unordered for each in origins]]
    least = _IN_EVERY_INPUT if len(measured) > _FEW_INPUTS else NOTABLE
    for side, sign in (("high", 1), ("low", -1)):
        if len(measured) > 2 and (sign * measured > least).all():
            traits.append(_Trait(side, "overall"))
    for place in np.argsort(-np.abs(standing), kind="stable")[:_MOST_TRAITS].tolist():
        origin = origins[place]
        if abs(standing[place]) < NOTABLE:
            break
        subject = shorten(subjects[place], _NAME_LENGTH)
        if flags[place] and origin.kind is Kind.NUMBER:
            traits.append(_Trait("", subject if standing[place] > 0 else f"not {subject}"))
        elif not origin.is_unordered:
            side = "high" if standing[place] > 0 else "low"
            is_extreme = abs(standing[place]) > _EXTREME
            traits.append(_Trait(f"very {side}" if is_extreme else side, subject))
        elif standing[place] > 0:
            level = origin.level_near(means[place] if origin.kind is Kind.CODE else 0)
            traits.append(_Trait("", value_in_words(origin.column, level)))
    return traits


def _joined(traits: Sequence[_Trait]) -> str:
    if not traits:
        return "Average"
    name = " ".join(traits[0]).strip()
    for last, trait in pairwise(traits):
        if last.subject == "overall":
            if len(traits) > 2:
                name += f", most of all in {trait.subject}"
        elif trait.side and trait.side == last.side:
            name += f" and {trait.subject}"
        else:
            name += ", " + " ".join(trait).strip()
    return name[:1].upper() + name[1:]
