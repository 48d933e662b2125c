"""Values of a category that differ only in how they are spelled."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.arrays import Rows, first_rows
from workbench.core.words import listed, quoted


def look_alikes(names: pa.Array) -> list[list[str]]:
    """Groups of names that differ only in letter case, spacing, width or a final period."""
    keys = _keys(names)
    groups: dict[int, list[str]] = defaultdict(list)
    shared = np.flatnonzero(np.bincount(keys)[keys] > 1)
    for key, name in zip(keys[shared].tolist(), names.take(shared).to_pylist(), strict=True):
        groups[key].append(name)
    return list(groups.values())


def look_alikes_in_words(groups: list[list[str]]) -> str:
    return listed((" / ".join(map(quoted, group[:3])) for group in groups), 3)


def commonest_spellings(names: pa.Array, counts: Rows) -> pa.Array:
    """For each name, the commonest of those that look like it."""
    keys, by_count = _keys(names), np.argsort(-counts, kind="stable")
    return names.take(by_count[first_rows(keys[by_count], len(keys))[keys]])


def places_among(names: pa.Array, known: Sequence[str]) -> pa.Array:
    """Each name's place, or else a look-alike's (north for North, 1.0 for 1), or else null."""
    others = pa.array(known, pa.string())
    return pc.coalesce(
        pc.index_in(names, others),
        pc.index_in(_folded(names), _folded(others)),
        pc.index_in(_as_plain_numbers(names), _as_plain_numbers(others)),
    )


def _folded(names: pa.Array) -> pa.Array:
    folded = pc.utf8_normalize(pc.utf8_lower(names), "NFKC")
    return pc.replace_substring_regex(folded, r"\s+|\.$", "")


def _keys(names: pa.Array) -> Rows:
    return np.asarray(_folded(names).dictionary_encode().indices, np.int64)


def _as_plain_numbers(names: pa.Array) -> pa.Array:
    """Without zeros at either end, and with a decimal point. Words stay, but for true and false."""
    for word, digit in (("true", "1"), ("false", "0")):
        names = pc.replace_substring_regex(names, f"(?i)^{word}$", digit)
    pointed = pc.replace_substring_regex(names, r"^(-?[0-9]+),([0-9]{1,2})$", r"\1.\2")
    trimmed = pc.replace_substring_regex(
        pointed, r"^(-?[0-9]+)(?:\.0+|(\.[0-9]*[1-9])0*)$", r"\1\2"
    )
    return pc.replace_substring_regex(trimmed, r"^0+([0-9]+)$", r"\1")
