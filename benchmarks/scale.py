"""Open, cluster, plot and export in the window, on a million rows and on ten million."""

import sys
from pathlib import Path

from benchmarks.harness import process


def main_job(path):
    from benchmarks.stopwatch import Stopwatch

    watch = Stopwatch(path.parent, print)
    watch.settle()
    steps = (
        lambda: watch.window.open_path(path),
        lambda: watch.go("cluster").execute(),
        lambda: watch.go("evaluate"),
        watch.answering("scored.csv", lambda: watch.desk.tab.export()),
    )
    figures = [(*watch.measure(step), watch.peak.megabytes()) for step in steps]
    seconds, held, megabytes = zip(*figures, strict=True)
    assert (path.parent / "scored.csv").stat().st_size > path.stat().st_size
    print(*seconds, max(held), max(megabytes))
    watch.window.close_unasked()


def compare():
    from benchmarks.tables import groups, scratch, write_csv

    print(
        "\n| Rows x 12 | Open | Cluster and plot | Score | Save | In all | Longest freeze | "
        "Memory |"
    )
    print("|---" * 8 + "|")
    for rows in (1_000_000, 10_000_000):
        with scratch() as folder:
            path = write_csv(groups(rows, 12, 10, 1.2).round(3), folder / "table.csv")
            printed = process("-m", "benchmarks.scale", path)().stdout
        *seconds, held, megabytes = map(float, printed.split())
        times = " | ".join(f"{each:.1f} s" for each in (*seconds, sum(seconds)))
        print(f"| {rows:,} | {times} | {1000 * held:.0f} ms | {megabytes:,.0f} MB |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        main_job(Path(sys.argv[1]))
    else:
        compare()
