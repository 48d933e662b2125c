"""Measures of a rule, from four counts. The definitions are those of R's arules."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.arrays import Array, Floats, Mask, Rows
from workbench.core.kernels import kernel, subkernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, silent

FEWEST_BASKETS = 5
_SIGNIFICANCE, _HYPER_LIFT_QUANTILE = 0.05, 0.99
_RULES_A_CHUNK = 50_000


@dataclass(frozen=True, eq=False)
class Counts:
    """For each rule, the baskets that hold both sides, the left side and the right side."""

    both: Rows
    left: Rows
    right: Rows
    baskets: int
    tests: int  # the number of rules that were found
    progress: Progress = silent

    @cached_property
    def excess(self) -> Rows:
        """Above what independent sides would give, times the baskets. In integers, it is exact."""
        return self.both * self.baskets - self.left * self.right

    @property
    def phi(self) -> Floats:
        # In floats, since a product of four counts can overflow.
        left_spread = (self.left * (self.baskets - self.left)).astype(float)
        spread = left_spread * self.right * (self.baskets - self.right)
        return np.asarray(self.excess / np.sqrt(spread))

    @property
    def odds_ratio(self) -> Floats:
        neither = self.baskets - self.left - self.right + self.both
        return self.both * neither / ((self.left - self.both) * (self.right - self.both))

    @cached_property
    def fisher_p(self) -> Floats:
        return self._in_chunks(lambda both, left, right, logs: _tails(both, left, right, logs, 0.0))

    def by_chance(self) -> Mask:
        """Too few baskets, or a lift that Fisher's test can't tell from 1 among so many rules."""
        level = _SIGNIFICANCE / max(self.tests, 1)

        def judged(both: Rows, left: Rows, right: Rows, logs: Floats) -> Mask:
            # Fewer than expected with the right side is more than expected without it.
            fewer = both * self.baskets < left * right
            overlap = np.where(fewer, left - both, both)
            side = np.where(fewer, self.baskets - right, right)
            return (both < FEWEST_BASKETS) | (_tails(overlap, left, side, logs, level) > level)

        return self._in_chunks(judged)

    def hyper_lift(self) -> Floats:
        return self._in_chunks(
            lambda both, left, right, logs: both / _high_overlaps(left, right, logs)
        )

    def _in_chunks(self, compute: Callable[[Rows, Rows, Rows, Floats], Array]) -> Array:
        """`compute` takes some rules' three counts, and the logs of the factorials."""
        logs = np.empty(self.baskets + 1)
        _log_factorials(logs)

        def chunk(span: slice) -> Array:
            return compute(self.both[span], self.left[span], self.right[span], logs)

        rules = max(len(self.both), 1)  # an empty chunk gives an empty result its type
        return np.concatenate(over_chunks(chunk, rules, _RULES_A_CHUNK, self.progress))


@dataclass(frozen=True)
class Measure:
    label: str
    help: str
    formula: Callable[[Counts], Array]
    is_share: bool = False

    def of(self, counts: Counts) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(counts)


USUAL = {
    "count": Measure("Baskets", "How many baskets hold all of the rule's items.", lambda c: c.both),
    "support": Measure(
        "Support",
        "The share of all baskets that hold all of the rule's items.",
        lambda c: c.both / c.baskets,
        is_share=True,
    ),
    "confidence": Measure(
        "Confidence",
        "Of the baskets with the left side, the share that hold the right side too.",
        lambda c: c.both / c.left,
        is_share=True,
    ),
    "coverage": Measure(
        "Coverage",
        "The share of all baskets that hold the left side.",
        lambda c: c.left / c.baskets,
        is_share=True,
    ),
    "lift": Measure(
        "Lift",
        "How many times as often the right side comes with the left side as overall.",
        lambda c: c.both * c.baskets / (c.left * c.right),
    ),
    "leverage": Measure(
        "Leverage",
        "The support, less what it would be if the two sides were unrelated.",
        lambda c: c.excess / c.baskets**2,
    ),
    "conviction": Measure(
        "Conviction",
        "How many times as often the rule would fail if its sides were unrelated.",
        lambda c: c.left * (c.baskets - c.right) / (c.baskets * (c.left - c.both)),
    ),
}
MEASURES = USUAL | {
    "chi_squared": Measure(
        "Chi-squared",
        "Pearson's statistic for the two sides; above 3.84 is rare by chance.",
        lambda c: c.baskets * c.phi**2,
    ),
    "phi": Measure("Phi", "The correlation between the two sides, from -1 to 1.", lambda c: c.phi),
    "odds_ratio": Measure(
        "Odds ratio",
        "The odds of the right side with the left side, over its odds without.",
        lambda c: c.odds_ratio,
    ),
    "hyper_lift": Measure(
        "Hyper-lift",
        "The count, over the most that chance would give 99 times in 100.",
        Counts.hyper_lift,
    ),
    "hyper_confidence": Measure(
        "Hyper-confidence",
        "The probability that chance would give a lower count.",
        lambda c: 1 - c.fisher_p,
    ),
    "fisher_p": Measure(
        "Fisher's p",
        "The probability that chance would give this count or more.",
        lambda c: c.fisher_p,
    ),
    "corrected_p": Measure(
        "Corrected p",
        "Fisher's p times the number of rules found (Bonferroni's correction).",
        lambda c: np.minimum(c.fisher_p * c.tests, 1),
    ),
}


@kernel
def _log_factorials(logs: Floats) -> None:
    for number in range(len(logs)):
        logs[number] = math.lgamma(number + 1.0)


@subkernel
def _chance_of(both: int, left: int, right: int, logs: Floats) -> float:
    """The hypergeometric probability of exactly this overlap."""
    total = len(logs) - 1
    margins = logs[left] + logs[total - left] + logs[right] + logs[total - right] - logs[total]
    cells = logs[both] + logs[left - both] + logs[right - both] + logs[total - left - right + both]
    return math.exp(margins - cells)


@subkernel
def _tail(both: int, left: int, right: int, logs: Floats, level: float) -> float:
    """The chance of this overlap or more. With a `level`, only its side of that level is right."""
    total = len(logs) - 1
    # The terms shrink away from the mean, so below it the other tail is summed.
    flipped = both * total < left * right
    if flipped:
        both, right = left - both + 1, total - right
    summed = 0.0
    if both <= min(left, right):
        term = _chance_of(both, left, right, logs)
        while term > summed * 1e-16:
            summed += term
            if level and not flipped and (summed > level or summed + term * total < level):
                break
            term *= (
                (left - both) * (right - both) / ((both + 1) * (total - left - right + both + 1))
            )
            both += 1
    return max(1 - summed, 0.0) if flipped else min(summed, 1.0)


@kernel
def _tails(both: Rows, left: Rows, right: Rows, logs: Floats, level: float) -> Floats:
    tails = np.empty(len(both))
    for rule in range(len(both)):
        tails[rule] = _tail(both[rule], left[rule], right[rule], logs, level)
    return tails


@kernel
def _high_overlaps(left: Rows, right: Rows, logs: Floats) -> Floats:
    """The overlap that unrelated sides would seldom pass."""
    overlaps = np.empty(len(left))
    for rule in range(len(left)):
        a, b = left[rule], right[rule]
        overlap = a * b // (len(logs) - 1)
        beyond = _tail(overlap, a, b, logs, 0.0) - _chance_of(overlap, a, b, logs)
        while beyond > (1 - _HYPER_LIFT_QUANTILE) * (1 + 1e-9) and overlap < min(a, b):
            overlap += 1
            beyond -= _chance_of(overlap, a, b, logs)
        overlaps[rule] = overlap
    return overlaps
