"""A ladder of powers that keep the sign, the order and zero."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats

LADDER = {
    1: "unchanged",
    0.5: "square root",
    0.25: "fourth root",
    0: "log",
    -0.5: "reciprocal root",
    -1: "reciprocal",
    2: "square",
    4: "fourth power",
}


@dataclass(frozen=True)
class Power:
    """Above 0, |x| to the power. At 0, log(1 + |x| / unit). Below, 1 - (1 + |x| / unit) ^ power."""

    power: float
    unit: float = 1

    def __post_init__(self) -> None:
        if self.power not in LADDER or not self.unit > 0:
            raise ValueError(self)
        # Or a saved 0 would come back as 0.0, and be saved again in other bytes.
        object.__setattr__(self, "power", float(self.power))
        object.__setattr__(self, "unit", float(self.unit))

    def __str__(self) -> str:
        name = LADDER[self.power]
        return name if self.unit == 1 else f"{name} in units of {self.unit:g}"

    def of(self, numbers: Floats) -> Floats:
        sizes = np.abs(numbers)
        with np.errstate(over="ignore"):
            if self.power > 0:
                sizes **= self.power
            else:
                np.log1p(sizes if self.unit == 1 else sizes / self.unit, out=sizes)
                sizes = -np.expm1(self.power * sizes) if self.power else sizes
        return np.asarray(np.copysign(sizes, numbers, out=sizes))

    def undone(self, numbers: Floats) -> Floats:
        """NaN for a number that no other leads to."""
        sizes = np.abs(numbers)
        with np.errstate(all="ignore"):
            if self.power > 0:
                sizes **= 1 / self.power
            else:
                sizes = self.unit * np.expm1(np.log1p(-sizes) / self.power if self.power else sizes)
        return np.asarray(np.copysign(sizes, numbers))
