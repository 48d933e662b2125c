import csv
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

SAMPLES = Path(str(files("workbench.datasets")))
FIXTURES = Path(__file__).parent / "fixtures"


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


def planted_blocks(sizes, others, columns, width, seed=0):
    """Additive blocks in noise, and each row's block, or 0. `attrs` has each block's columns."""
    random = np.random.default_rng(seed)
    groups = random.permutation(np.repeat(np.arange(len(sizes) + 1), (others, *sizes)))
    frame = pd.DataFrame(random.uniform(0, 100, (len(groups), columns))).add_prefix("x")
    for number, size in enumerate(sizes, 1):
        chosen = frame.columns[np.sort(random.choice(columns, width, replace=False))]
        effects = random.uniform(0, 30, (size, 1)) + random.uniform(0, 70, width)
        frame.loc[groups == number, chosen] = effects + random.normal(0, 0.5, (size, width))
        frame.attrs[number] = list(chosen)
    return frame, groups


def crescents(rows=600, strays=80, seed=0):
    """Two crescents, numbered 1 and 2, among scattered points, numbered 0."""
    random = np.random.default_rng(seed)
    groups = np.repeat([1, 2, 0], [rows // 2 + 30, rows // 2 - 30, strays])
    angles = random.uniform(0, np.pi, len(groups))
    arcs = np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.where(groups[:, None] == 1, arcs, [1, 0.5] - arcs) + random.normal(
        0, 0.05, arcs.shape
    )
    points[groups == 0] = random.uniform([-1.6, -1.1], [2.6, 1.6], (strays, 2))
    return pd.DataFrame(points, columns=["x", "y"]), groups


def workbook(place, far=None, **sheets):
    """An xlsx file of sheets given as rows. `far` is a stray cell's row and column."""
    with xlsxwriter.Workbook(place, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if far:
            sheet.write(*far, "stray")
    return place


def invoice_lines(customers=60, orders=300, seed=0):
    """Invented lines of invoices, of which some have no customer."""
    random = np.random.default_rng(seed)
    order = np.repeat(np.arange(orders), random.integers(1, 6, orders))
    owners = np.where(
        random.random(orders) < 0.1, np.nan, 100 + random.zipf(1.2, orders) % customers
    )
    minutes = pd.to_timedelta(random.integers(0, 500_000, orders), "min")
    return pd.DataFrame(
        {
            "InvoiceNo": 5000 + order,
            "CustomerID": owners[order],
            "Country": random.choice(["Spain", "Chile"], orders)[order],
            "InvoiceDate": (pd.Timestamp("2024-01-01") + minutes)[order],
            "Quantity": random.geometric(0.2, len(order)),
            "UnitPrice": random.lognormal(1, 1, len(order)).round(2),
        }
    )
