"""A lesson's picture under its words."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from workbench.plots.boards.board import Board


def slide(board: Board, title: str, text: str) -> QImage:
    picture, em = board.image(), board.em
    scale, head = picture.devicePixelRatio(), 5.5 * em
    size = (int(scale * (board.width() + 2 * em)), int(scale * (board.height() + head + em)))
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(board.theme.card)
    with QPainter(image) as painter:
        painter.setPen(board.theme.text)
        painter.setFont(board.font())
        words = QRectF(em, 0.6 * em, board.width(), head)
        painter.drawText(words, Qt.TextFlag.TextWordWrap, f"{title}\n{text}")
        painter.drawImage(QPointF(em, head), picture)
    return image
