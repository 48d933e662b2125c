"""Time everything, and print the tables of docs/performance.md.

Each part runs in a process of its own for each table, so that one's memory is not another's.
"""

import subprocess
import sys
from argparse import ArgumentParser

from benchmarks.tables import CASES

ON_EACH_TABLE = {"window": "Window", "commands": "Command line", "python": "Python"}
ON_THEIR_OWN = (
    *("starting", "largest", "scale"),
    *("kmeans", "hierarchical", "methods", "rules", "reading", "scoring"),
)


def cells_of(part, case):
    command = [sys.executable, "-m", f"benchmarks.{part}", case]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return dict(line.split("\t") for line in printed.splitlines())


def print_matrix(part, cases):
    columns = [cells_of(part, case) for case in cases]
    print(f"\n| {ON_EACH_TABLE[part]} | {' | '.join(map(str.title, cases))} |")
    print("|---" * (len(cases) + 1) + "|")
    for name in dict.fromkeys(name for each in sorted(columns, key=len)[::-1] for name in each):
        print(f"| {name} | {' | '.join(each.get(name, '') for each in columns)} |", flush=True)


if __name__ == "__main__":
    parts = [*ON_EACH_TABLE, *ON_THEIR_OWN]
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--part", action="append", choices=parts, help="Run only these.")
    parser.add_argument("--table", action="append", choices=CASES, help="Use only these.")
    asked = parser.parse_args()
    for part in asked.part or parts:
        if part in ON_EACH_TABLE:
            print_matrix(part, asked.table or list(CASES))
        else:
            subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
