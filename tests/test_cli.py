import json
import subprocess
import sys

import pytest
from support import SAMPLES, cells

import workbench as wb
from workbench.cli import main
from workbench.commands import COMMANDS

WHOLESALE = SAMPLES / "wholesale.csv"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(command, *paths):
        try:
            code = main(command.split()[:1] + [str(path) for path in paths] + command.split()[1:])
        except SystemExit as usage:
            code = usage.code
        return code, *capsys.readouterr()

    return run


def test_cluster_and_score_write_what_python_writes(run, tmp_path):
    flags = (
        "--ignore Channel --ignore Region --clusters 6 --rescale range --out a.csv --model m.json"
    )
    code, out, err = run(f"cluster {flags}", WHOLESALE)
    assert code == 0
    assert "KMeans, 6 clusters" in out
    assert "Note" not in out
    assert run("score --out b.csv", "m.json", WHOLESALE)[:2] == (0, "440 of 440 rows scored.\n")
    model = wb.KMeans(6, rescale="range").fit(wb.load(WHOLESALE, ignore=["Channel", "Region"]))
    model.write_scores("c.csv")
    assert len({(tmp_path / f"{name}.csv").read_bytes() for name in "abc"}) == 1
    assert all(str(note) in err for note in model.notes)


def test_iterate_as_json(run):
    _, out, err = run("cluster --iterate --clusters 5 --json --out s.csv", SAMPLES / "penguins.csv")
    result = json.loads(out, parse_constant=pytest.fail)
    assert (result["suggested"], result["sizes"]) == (3, [132, 123, 87])
    assert [row["k"] for row in result["iterate"]] == [1, 2, 3, 4, 5]
    assert "(Fill them: --blanks fill)" in err
    assert {row[-1] for row in cells("s.csv")} == {"kmeans", "1", "2", "3", ""}


def test_describe(run, write):
    path = write("id;x / a;1,5 / b;-200 / c;2,5")
    result = json.loads(run("describe --missing -200 --json", path)[1])
    assert result["read_as"] == {
        "shape": "table",
        "separator": "semicolon",
        "decimal": "comma",
        "header": "line 1",
        "encoding": "utf-8",
    }
    assert result["columns"][1] == {
        "name": "x",
        "type": "numeric",
        "role": "input",
        "order": [],
        "weight": 1,
        "missing": 1,
        "distinct": 2,
        "min": 1.5,
        "max": 2.5,
        "mean": 2,
    }
    assert "3 rows, 2 columns" in run("describe", path)[1]


@pytest.mark.parametrize(
    ("command", "code", "cause"),
    [
        ("cluster --clusters 5", 1, "only 3 different rows"),
        ("cluster --ignore x", 1, "no numeric inputs"),
        ("cluster --clusters 2 --out absent/out.csv", 1, "can't be written"),
        ("cluster --clusters 2 --out table.csv", 1, "is an input"),
        ("cluster --clusters 2 --rows test --out out.csv", 1, "no testing rows"),
        ("cluster --name 2", 2, "needs an ="),
        ("cluster --clusters 0", 2, "from 1 to"),
        ("cluster --rescale z", 2, "invalid choice"),
        ("score table.csv --out out.csv", 1, "not a model file"),
    ],
)
def test_failures(run, write, command, code, cause):
    path = write("x / 1 / 5 / 9")
    found, _, err = run(command, path)
    assert (found, cause in err) == (code, True)
    assert path.read_text() == "x\n1\n5\n9\n"


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("workbench.gui.window", "numpy"),
        ("workbench.commands.parser", "numpy"),
        ("workbench", "numpy"),
    ],
)
def test_start_up_imports_only_what_it_needs(module, unwanted):
    subprocess.run(
        [sys.executable, "-c", f"import sys, {module}; assert {unwanted!r} not in sys.modules"],
        check=True,
    )


def test_associate_and_score(run, write):
    path = write("tea,milk / tea,milk / tea / jam")
    code, out, _ = run(
        "associate --baskets lines --support 50% --measure phi --out r.csv --model m.json", path
    )
    assert (code, out.splitlines()[-1]) == (0, "2 rules from 4 baskets (one basket a line).")
    assert [row[:3] for row in cells("r.csv")[1:]] in (
        [["milk", "tea", "2"], ["tea", "milk", "2"]],
        [["tea", "milk", "2"], ["milk", "tea", "2"]],
    )
    assert cells("r.csv")[0][-1] == "phi"
    assert run("score --top 1 --out s.csv", "m.json", path)[1] == "1 of 4 baskets scored.\n"
    assert cells("s.csv")[3][:4] == ["3", "tea", "milk", "tea"]
    assert "--check has no effect" in run("score --check --out s.csv", "m.json", path)[2]
    assert run("score --center-distance --out s.csv", "m.json", path)[0] == 2
    (rule,) = json.loads(
        run("associate --baskets lines --confidence 1 --json", path)[1], parse_constant=pytest.fail
    )["rules"]
    assert (rule["antecedent"], rule["conviction"]) == (["milk"], None)


def test_a_tree_from_the_command_line(run):
    flags = "--method hierarchical --linkage average --clusters 6 --out t.csv --model t.json --json"
    result = json.loads(run(f"cluster {flags}", SAMPLES / "utilities.csv")[1])
    assert result["heights"][-1] == pytest.approx(4.608094837)
    assert cells("t.csv")[0][-1] == "hclust"
    assert "KMeans, 6 clusters" in run("cluster --start t.json", SAMPLES / "utilities.csv")[1]
    code, _, err = run(
        "cluster --method hierarchical --runs 3 --iterate", SAMPLES / "utilities.csv"
    )
    assert (code, err) == (2, "--iterate and --runs can't be used with Hierarchical.\n")


def test_commands_import_only_what_they_need(tmp_path):
    """In one process, from the command that needs least."""
    wb.KMeans(2).fit(wb.load(WHOLESALE)).save(tmp_path / "m.json")
    script = f"""
import sys
from workbench.cli import main
for command, unwanted in [
    (["describe", {str(WHOLESALE)!r}], "workbench.results"),
    ("export m.json --format pmml --out m.pmml".split(), "workbench.algorithms"),
]:
    assert main(command) == 0
    assert not sys.modules.keys() & {{unwanted, "numba", "sqlglot", "PySide6"}}
assert main(["cluster", {str(WHOLESALE)!r}]) == 0
assert not sys.modules.keys() & {{"workbench.keeping", "sklearn", "PySide6"}}
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path, capture_output=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_and_wrong_usage_begin_with_one_short_line(run, command):
    code, out, _ = run(f"{command} --help")
    usage = out.splitlines()[0]
    assert code == 0
    assert usage.startswith(f"usage: workbench {command} ") and usage.endswith("[options]")
    code, _, err = run(command)
    assert (code, err.splitlines()[:-1]) == (2, [usage])


def test_only_a_model_replaces_the_start(run, tmp_path):
    wb.KMeans(2).fit(wb.load(WHOLESALE)).save(start := tmp_path / "start.txt")
    before = start.read_bytes()
    code, _, err = run("cluster --start start.txt --out start.txt", WHOLESALE)
    assert (code, "is an input" in err, start.read_bytes()) == (1, True, before)
    assert run("cluster --start start.txt --model start.txt", WHOLESALE)[0] == 0
