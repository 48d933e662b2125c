"""Each command on one table, as a whole process, beside a script that does the same."""

import subprocess

import numpy as np

import workbench as wb
from benchmarks import peers
from benchmarks.harness import cell, in_words, measured
from benchmarks.tables import case_asked_for
from workbench.project import Draft, Project, Result

_FEW_ROWS = 20_000  # past these, some peers take minutes


def commands(case):
    """Each one's name, its arguments and its peer."""
    path, out, model = case.path, ("--out", case.beside("out.csv")), case.beside("model.json")
    data = wb.load(path, inputs=case.numbers)
    result = Result(wb.KMeans().fit(data))
    result.model.save(model)
    wb.save_project(Project(Draft(data), [result], [result]), project := case.beside("a.mwb"))
    inputs = [each for name in case.numbers for each in ("--inputs", name)]
    is_short = case.rows <= _FEW_ROWS
    yield "describe", [path], peers.describe
    yield "explore", [path], peers.summary
    yield "transform", [path, "--steps", '[{"step": "Log"}]', *out], peers.logs
    yield "cluster", [path, *inputs, *out], peers.kmeans
    yield "cluster --iterate", [path, *inputs, *out], is_short and peers.iterate
    yield "cluster --method hierarchical", [path, *inputs, *out], is_short and peers.hierarchical
    rules = ["--baskets", "off", "--support", 0.01, *inputs[:20]]
    yield "associate", [path, *rules, *out], peers.associate
    yield "score", [model, path, *out], peers.score
    yield "refit", [model, path, "--out", case.beside("new.json")], peers.refit
    yield "export", [model, "--format", "sql", "--out", case.beside("a.sql")], None
    yield "report", [project, "--out", case.beside("report.html")], None


def main(case):
    for name, arguments, peer in commands(case):
        ours = ["-m", "workbench", *name.split(), *arguments]
        theirs = peer and [peers.__file__, peer.__name__, case.path, case.beside("peer.csv")]
        turns = []
        try:
            while len(turns) < 3 and sum(own[0] + other[0] for own, other in turns) < 3:
                turns.append((measured(*ours), measured(*theirs) if peer else (0, 0)))
        except subprocess.CalledProcessError:  # past a stated limit
            cell(f"`{name}`", "refused")
            continue
        (own, megabytes), (other, _) = np.median(turns, axis=0)
        cell(f"`{name}`", in_words(own), peer and f"{other / own:.1f}x", f"{megabytes:,.0f} MB")


if __name__ == "__main__":
    with case_asked_for() as asked:
        main(asked)
