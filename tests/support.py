import csv
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

SAMPLES = Path(str(files("workbench.datasets")))


def kinds(notes):
    return [note.kind for note in notes]


def note(notes, kind):
    (found,) = (each for each in notes if each.kind == kind)
    return found


def cells(path, separator=","):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def planted(sizes=(120, 80, 40), columns=3, seed=0):
    """Well-parted groups in shuffled rows, and each row's group, numbered largest first."""
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centers = 12 * np.eye(max(len(sizes), columns))[: len(sizes), :columns]
    points = centers[groups] + random.normal(size=(len(groups), columns))
    return pd.DataFrame(points, columns=[f"x{index}" for index in range(columns)]), groups + 1
