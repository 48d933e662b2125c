"""Opening tables, beside pandas."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import workbench as wb
from benchmarks.harness import heading, race
from benchmarks.tables import flights, groups

# The program's own peak, and that of the process that guesses the encoding, while they overlap.
MEMORY = """
import sys, threading, time, psutil, workbench as wb
wb.load_sample("penguins")
me, used = psutil.Process(), []
def watch():
    while True:
        used.append(sum(each.memory_info().rss for each in [me, *me.children()]))
        time.sleep(0.005)
before = me.memory_info().rss
threading.Thread(target=watch, daemon=True).start()
wb.load(sys.argv[1])
print(max(used) - before)
"""


def customers(rows):
    """An id, nine numbers, a category and a date."""
    frame, random = (50 + 10 * groups(rows, 9, 8, 1.2)).round(3), np.random.default_rng(0)
    frame["x8"] = frame["x8"].astype(int)
    frame.insert(0, "id", np.arange(rows) + 100_000)
    frame["region"] = random.choice(["north", "south", "east", "west"], rows)
    frame["joined"] = np.datetime64("2020-01-01") + random.integers(1500, size=rows)
    return frame


def opening(name, path, peer=pd.read_csv, rounds=5, memory=False, counted=False):
    def peak(*_):
        used = subprocess.run([sys.executable, "-c", MEMORY, path], capture_output=True, check=True)
        return f"memory {int(used.stdout) / path.stat().st_size:.1f}x the file"

    race(
        name,
        lambda: wb.load(path).summarized() if counted else wb.load(path).notes,
        lambda: peer(path),
        rounds,
        peak if memory else None,
    )


def main(folder):
    heading("Opening, with types, roles, notes and the text", "pandas")
    frame, plain, other = customers(1_000_000), folder / "plain.csv", folder / "other.csv"
    frame.to_csv(plain, index=False)
    frame.to_csv(other, index=False, sep=";", decimal=",")
    opening("CSV, 1,000,000 x 12", plain, memory=True)
    opening(
        "The same with ; and decimal commas",
        other,
        lambda path: pd.read_csv(path, sep=";", decimal=","),
        memory=True,
    )
    header, rows = plain.read_bytes().split(b"\n", 1)
    other.write_bytes(header + b"\n" + rows * 10)
    opening("CSV, 10,000,000 x 12", other, rounds=1, memory=True)
    for name, table in (
        ("Flights", flights()),
        ("Wide", groups(2000, 10_000, 5, 1).round(3)),
        ("Wholesale", wb.load_sample("wholesale").frame),
    ):
        table.to_csv(other, index=False)
        opening(f"{name}, {len(table):,} x {table.shape[1]:,}", other, rounds=3)
    frame.to_parquet(folder / "t.parquet")
    opening("Parquet, 1,000,000 x 12", folder / "t.parquet", pd.read_parquet)
    wb.KMeans(2).fit(frame[:100_000]).write_scores(folder / "t.xlsx")
    opening(
        "xlsx, 100,000 x 13, against the calamine engine",
        folder / "t.xlsx",
        lambda path: pd.read_excel(path, engine="calamine"),
        3,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
