"""A report as one HTML file, or as a PDF."""

import os
import sys
from bisect import bisect
from collections.abc import Generator
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QApplication

from workbench.core.errors import WorkbenchError
from workbench.core.files import PathLike, refuse_to_replace, write_whole
from workbench.core.progress import Progress, part, silent
from workbench.plots.theme import LIGHT
from workbench.report.findings import Findings
from workbench.report.markup import Html, Rows, joined, tag
from workbench.report.pictures import WIDTH
from workbench.report.sections import sections, title_of
from workbench.results.scorer import Scorer

_DOTS_AN_INCH, _FOOTER, _FEWEST_LINES = 96, 28, 3


def write_report(path: PathLike, *results: Scorer, progress: Progress = silent) -> None:
    """Of a clustering, of rules, or of one of each. It needs no display."""
    suffix = suffix_of(path)
    findings = Findings.of(results, part(progress, 0, 0.7))
    refuse_to_replace(
        path,
        *(
            each
            for result in results
            if result.fitted_table is not None
            for each in result.fitted_table.paths
        ),
    )
    if QApplication.instance() is None:
        has_no_display = sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM")
        QApplication(["workbench", "-platform", "offscreen"] if has_no_display else ["workbench"])
    steps = rendering(findings, suffix)
    try:
        while True:
            progress(0.7 + 0.3 * next(steps))
    except StopIteration as end:
        write_whole(path, end.value)


def suffix_of(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in (".html", ".htm", ".pdf"):
        raise WorkbenchError("Give the report a name that ends in .html or .pdf.")
    return suffix


def rendering(findings: Findings, suffix: str) -> Generator[float, None, bytes]:
    """It pauses with the share done after each picture or block, and returns the file's bytes."""
    blocks: list[Html] = []
    for block in sections(findings):
        blocks.append(block)
        yield 0.7 * (1 - 0.95 ** len(blocks))
    if suffix == ".pdf":
        return (yield from _pdf(blocks, title_of(findings)))
    head = Html(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    )
    # A browser breaks long names by itself, and they can then be searched for.
    styles = tag("style", Html(_style("report.css") + _style("report-web.css")))
    body = tag(
        "body",
        tag("main", *(tag("section", Html(block.replace("\u200b", ""))) for block in blocks)),
    )
    return joined(
        Html("<!DOCTYPE html>\n"),
        tag("html", tag("head", head, tag("title", title_of(findings)), styles), body, lang="en"),
    ).encode()


def _style(name: str) -> str:
    return (files("workbench.resources") / name).read_text("utf-8")


def _pdf(blocks: list[Html], title: str) -> Generator[float, None, bytes]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(_DOTS_AN_INCH)
    writer.setTitle(title)
    writer.setCreator("Mining Workbench")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(17, 16, 17, 10), QPageLayout.Unit.Millimeter)
    font, height, top, page = QFont(QApplication.font()), writer.height() - _FOOTER, 0.0, 1
    font.setPixelSize(12)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)

        def end_page() -> None:
            painter.setFont(font)
            painter.setPen(QColor(LIGHT.faint))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(QRectF(0, height, WIDTH, _FOOTER), corner, f"{title} · {page}")

        waiting = blocks[::-1]
        while waiting:
            block = waiting.pop()
            gap = 26 if block.startswith("<h2") else 10
            gap = gap if top else 0
            document, room = _laid_out(block, writer, font), height - top - gap
            if (
                document.size().height() > room
                and isinstance(block, Rows)
                and (lines := _fitting(block, room, writer, font))
            ):
                first, rest = block.cut_after(lines)
                waiting.append(rest)
                document = _laid_out(first, writer, font)
            if top and document.size().height() > room:
                end_page()
                writer.newPage()
                top, page = 0, page + 1
                waiting.append(block)
                continue
            painter.save()
            painter.translate(0, top + gap)
            document.drawContents(painter)
            painter.restore()
            top += gap + document.size().height()
            yield 1 - 0.3 * len(waiting) / len(blocks)
        end_page()
    return bytes(buffer.data().data())


def _laid_out(block: Html, writer: QPdfWriter, font: QFont) -> QTextDocument:
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(font)
    document.setDefaultStyleSheet(_style("report.css"))
    document.setDocumentMargin(0)
    document.setHtml(tag("body", block))
    document.setTextWidth(WIDTH)
    return document


def _fitting(block: Rows, room: float, writer: QPdfWriter, font: QFont) -> int:
    """How many of a table's lines to put on this page. It leaves no fewer than three on either."""
    counts = range(_FEWEST_LINES, len(block.lines) - _FEWEST_LINES + 1)
    fits = bisect(
        counts,
        room,
        key=lambda lines: _laid_out(block.cut_after(lines)[0], writer, font).size().height(),
    )
    return counts[fits - 1] if fits else 0
