"""Timing a job beside its peer, and measuring its memory."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from statistics import median

import psutil

# A small process of its own starts the command, which would otherwise inherit this one's peak.
_MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def race(name, ours, peer, rounds=3, remark=None):
    """Take turns, so that a noisy machine slows both, and print the medians and their ratio."""
    ours()
    turns = [(timed(ours), timed(peer)) for _ in range(rounds)]
    own, other = (median(turn[side][0] for turn in turns) for side in (0, 1))
    said = remark(turns[-1][0][1], turns[-1][1][1]) if remark else ""
    row(name, own, other, said)


def row(name, own, other=None, said=""):
    beside = "|" if other is None else f"{in_words(other)} | {other / own:.1f}x"
    print(f"| {name} | {in_words(own)} | {beside} | {said} |", flush=True)


def heading(title, peer):
    print(f"\n| {title} | Workbench | {peer} | Ratio | |\n|---|---|---|---|---|")


def cell(name, *parts):
    """One table's entry in a row of a matrix."""
    print(name, " · ".join(filter(None, parts)), sep="\t", flush=True)


def in_words(seconds):
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{float(f'{1000 * seconds:.3g}'):g} ms"


def process(*arguments):
    return lambda: subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, capture_output=True
    )


def measured(*arguments):
    """The seconds and the peak megabytes of a Python process."""
    seconds, megabytes = process("-c", _MEASURED, sys.executable, *arguments)().stdout.split()
    return float(seconds), int(megabytes)


class Peak:
    """The most memory that this process and its helpers have held since it was last asked."""

    def __init__(self):
        self._me, self._helpers, self._most = psutil.Process(), [], 0
        threading.Thread(target=self._watch, daemon=True).start()

    def megabytes(self):
        self._helpers = self._me.children()
        most, self._most = max(self._most, self._now()), 0
        return most // 2**20

    def _now(self):
        held = 0
        for each in (self._me, *self._helpers):
            with suppress(psutil.Error):
                held += each.memory_info().rss
        return held

    def _watch(self):
        while True:
            self._most = max(self._most, self._now())
            time.sleep(0.02)
