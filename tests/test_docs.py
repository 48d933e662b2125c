"""The manual's code and commands run as written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from workbench.cli import main
from workbench.gui.manual import anchor_of, pages

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert (tmp_path / "scored.csv").exists()
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("workbench "):
            assert main(shlex.split(line)[1:]) == 0


def test_links_lead_somewhere():
    links = [
        (page.parent / (name or page.name), anchor)
        for page in PAGES
        for name, anchor in re.findall(r"]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert links
    assert [target for target, _ in links if not target.exists()] == []
    assert [link for link in links if link[1] and link[1] not in anchors(link[0])] == []


def anchors(page):
    return [anchor_of(each) for each in re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)]


def test_both_tables_of_contents_have_every_page():
    assert set(pages()) == {page.name for page in PAGES} - {"README.md"}
    listed = re.findall(r"^\| \[.+?]\(docs/(.+?)\)", PAGES[0].read_text("utf-8"), re.M)
    assert listed == list(pages())
