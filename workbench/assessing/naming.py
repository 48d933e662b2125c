"""A name to suggest for each cluster."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.words import shorten
from workbench.data.inputs import Input, Kind

NOTABLE = 0.25  # standard deviations from the overall mean
_EXTREME = 3
_NAME_LENGTH = 36


def value_in_words(column: str, level: str) -> str:
    """A value alone if it speaks for itself, and otherwise with its column."""
    is_plain = (
        len(level) > 3
        and level[0].isalpha()
        and level.lower() not in ("true", "false", "other", "none", "high")
    )
    column, level = shorten(column, _NAME_LENGTH), shorten(level, _NAME_LENGTH)
    return level if is_plain else f"{column}{' ' if level[:1].isalpha() else ' = '}{level}"


def suggested_names(
    origins: Sequence[Input], flags: Sequence[bool], means: Floats, standing: Floats
) -> tuple[str, ...]:
    """From the one or two columns that a cluster stands out in, or more to tell two apart."""
    traits = [_traits(origins, flags, *pair) for pair in zip(means, standing, strict=True)]
    told = [each[: 2 if len(_joined(each[:2])) <= _NAME_LENGTH else 1] for each in traits]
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


def _traits(
    origins: Sequence[Input], flags: Sequence[bool], means: Floats, standing: Floats
) -> list[tuple[str, str]]:
    """Each is a side, if it has one, and its subject."""
    traits = []
    measured = standing[[not each.is_unordered for each in origins]]
    for side, sign in (("high", 1), ("low", -1)):
        if len(measured) > 2 and (sign * measured > 0.6 * NOTABLE).all():
            traits.append((side, "overall"))
    for place in np.argsort(-np.abs(standing), kind="stable")[:6].tolist():
        origin = origins[place]
        if abs(standing[place]) < NOTABLE:
            break
        subject = shorten(origin.name, _NAME_LENGTH)
        if flags[place] and origin.kind is Kind.NUMBER:
            traits.append(("", subject if standing[place] > 0 else f"not {subject}"))
        elif not origin.is_unordered:
            side = "high" if standing[place] > 0 else "low"
            traits.append(("very " * bool(abs(standing[place]) > _EXTREME) + side, subject))
        elif standing[place] > 0:
            level = origin.level_near(means[place] * (origin.kind is Kind.CODE))
            traits.append(("", value_in_words(origin.column, level)))
    return traits


def _joined(traits: Sequence[tuple[str, str]]) -> str:
    name, last = "", ("", "")
    for side, subject in traits:
        if last[1] == "overall":
            name += f", most of all in {subject}" * (len(traits) > 2)
        elif side and side == last[0]:
            name += f" and {subject}"
        else:
            name += ", " * bool(name) + f"{side} {subject}".strip()
        last = (side, subject)
    return name[0].upper() + name[1:] if name else "Average"
