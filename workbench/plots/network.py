"""Where the nodes of a small graph go. No Qt here: it runs on a worker."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats

_ROUNDS = 200
_GAP = 7


@dataclass(frozen=True, eq=False)
class Network:
    labels: list[str]  # of the items, which are the first nodes; the rules follow
    tips: list[str]  # of all the nodes
    sizes: Floats  # each node's width and height in pixels
    edges: list[tuple[int, int]]
    lifts: Floats
    places: Floats | None = None

    def laid_out(self, width: float, height: float) -> "Network":
        if not self.edges:
            return replace(self, places=np.zeros((0, 2)))
        page = np.array([width, height], float)
        places = _by_stress(self._hops())
        # The long axis of the drawing goes along the long axis of the page.
        places = places @ np.linalg.svd(places - places.mean(axis=0), full_matrices=False)[2].T
        low, high = self.sizes / 2 + _GAP, page - self.sizes / 2 - _GAP
        spread = min(1, 0.3 + len(places) / 25)
        shares = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
        places = low + (0.5 + spread * (shares - 0.5)) * (high - low)
        return replace(self, places=_parted(places, self.sizes + _GAP, low, high))

    def _hops(self) -> Floats:
        hops = np.full((len(self.sizes),) * 2, np.inf)
        np.fill_diagonal(hops, 0)
        starts, ends = np.array(self.edges).T
        hops[starts, ends] = hops[ends, starts] = 1
        for via in range(len(hops)):
            np.minimum(hops, hops[:, [via]] + hops[[via]], out=hops)
        # Unconnected parts stand a little farther apart than anything that is connected.
        return np.where(np.isinf(hops), max(4, 0.7 * hops[np.isfinite(hops)].max() + 1), hops)


def _by_stress(hops: Floats) -> Floats:
    """Places whose distances follow `hops`, by stress majorization from classical scaling."""
    centered = np.eye(len(hops)) - 1 / len(hops)
    values, vectors = np.linalg.eigh(-0.5 * centered @ hops**2 @ centered)
    places = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))
    places += np.random.default_rng(0).normal(0, 0.2, places.shape)
    weights = 1 / np.where(hops > 0, hops, np.inf) ** 2
    for _ in range(_ROUNDS):
        apart = np.hypot(*(axis[:, None] - axis for axis in places.T))
        pull = weights * hops / np.maximum(apart, 1e-9)
        goal = (weights - pull) @ places + pull.sum(axis=1)[:, None] * places
        places = (places + goal / weights.sum(axis=1)[:, None]) / 2
    return np.asarray(places)


def _parted(places: Floats, sizes: Floats, low: Floats, high: Floats) -> Floats:
    """Push overlapping boxes apart, each pair along the axis on which that takes least."""
    reach = (sizes[:, None] + sizes) / 2
    tie = np.sign(np.arange(len(places))[:, None] - np.arange(len(places)))[:, :, None] * 1e-6
    for _ in range(_ROUNDS):
        apart = places[:, None] - places + tie
        depth = reach - np.abs(apart)
        overlapping = (depth > 0.5).all(axis=2) & tie[:, :, 0].astype(bool)
        if not overlapping.any():
            break
        push = np.sign(apart) * depth * (depth == depth.min(axis=2, keepdims=True))
        places = np.clip(places + 0.6 * (push * overlapping[:, :, None]).sum(axis=1), low, high)
    return places
