"""How states and arrows are painted."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from editor import theme
from editor.graph.boxes import Box
from editor.graph.captions import LINE_HEIGHT, Caption, font
from editor.graph.curves import Curve
from editor.graph.routing import Route
from editor.tools.overlay import HIGHLIGHT
from synoptic.model.machines import StateKind

_LEGIBLE_ZOOM = 0.35
RELATED = QColor.fromRgbF(*HIGHLIGHT)  # as the viewport outlines the surface itself


class Marks(NamedTuple):
    selected: bool = False
    active: bool = False
    related: bool = False
    hovered: bool = False
    breakpoint: bool = False


@dataclass(frozen=True)
class StateLook:
    box: Box
    header: Box | None
    caption: Caption
    kind: StateKind
    initial: bool
    region: bool  # one of the parts of a parallel state
    depth: int


@dataclass(frozen=True)
class ArrowLook:
    route: Route
    caption: Caption


Look = TypeVar("Look", StateLook, ArrowLook)


def to_point(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)


def to_rect(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)


def mixed(base: QColor | str, tint: QColor | str, share: float) -> QColor:
    a, b = QColor(base), QColor(tint)
    pairs = ((a.redF(), b.redF()), (a.greenF(), b.greenF()), (a.blueF(), b.blueF()))
    red, green, blue = (low + (high - low) * share for low, high in pairs)
    return QColor.fromRgbF(red, green, blue)


def draw_arrow(painter: QPainter, curve: Curve, color: QColor, width: float) -> None:
    heading = curve.heading(1)
    path = QPainterPath(to_point(curve.start))
    path.cubicTo(to_point(curve.first), to_point(curve.second), to_point(curve.end - heading * 6))
    painter.strokePath(path, QPen(color, width))
    head = QPainterPath(to_point(curve.end))
    head.lineTo(to_point(curve.end + heading * (-9 + 4j)))
    head.lineTo(to_point(curve.end + heading * (-9 - 4j)))
    painter.fillPath(head, color)


def _draw_caption(painter: QPainter, caption: Caption, box: Box, centred: bool = True) -> None:
    if painter.worldTransform().m11() < _LEGIBLE_ZOOM:
        return
    colors = theme.colors()
    inks = {"guard": colors.warning, "note": colors.muted}
    across = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
    flags = int(across | Qt.AlignmentFlag.AlignVCenter) | Qt.TextFlag.TextDontClip
    top = box.centre.imag - LINE_HEIGHT * len(caption) / 2
    for index, line in enumerate(caption):
        painter.setFont(font(line.style))
        painter.setPen(QColor(inks.get(line.style, colors.text)))
        area = QRectF(box.left, top + index * LINE_HEIGHT, box.size.real, LINE_HEIGHT)
        painter.drawText(area, flags, line.text)


class Item(QGraphicsRectItem, Generic[Look]):
    """The rectangle is only its bounds, kept on Qt's side so that culling calls no Python."""

    look: Look

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.marks = Marks()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.set_look(look)

    def set_look(self, look: Look) -> None:
        self.look = look
        if isinstance(look, StateLook):
            self.setRect(to_rect(look.box.grown(7)))
            self.setZValue(look.depth - 1000 if look.header else 2)
        else:
            self.setRect(to_rect(look.route.bounds.grown(12)))
        self.update()

    def set_marks(self, marks: Marks) -> None:
        if marks != self.marks:
            self.marks = marks
            self.update()

    def _emphasis(self) -> QColor | None:
        colors, marks = theme.colors(), self.marks
        if marks.selected:
            return QColor(colors.accent_text)
        if marks.active:
            return QColor(colors.good)
        return RELATED if marks.related else None


class StateItem(Item[StateLook]):
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        look, marks, colors = self.look, self.marks, theme.colors()
        tint = {"stable": colors.accent_text, "undetermined": colors.warning}.get(look.kind)
        fill = QColor(colors.panel) if look.header else mixed(colors.raised, colors.muted, 0.07)
        if marks.active or tint:
            share = (0.38 if marks.active else 0.16) * (0.4 if look.header else 1)
            fill = mixed(fill, colors.good if marks.active or not tint else tint, share)
        usual = mixed(colors.line, tint or colors.muted, 1 if marks.hovered else 0.55)
        pen = QPen(self._emphasis() or usual, 2 if self._emphasis() else 1)
        if look.kind == "undetermined" or look.region:
            pen.setDashPattern([4, 2.5])
        radius = 11 if tint and not look.header else 5
        painter.setPen(pen)
        painter.setBrush(fill)
        painter.drawRoundedRect(to_rect(look.box), radius, radius)
        if look.kind == "final":
            painter.setPen(QPen(pen.color(), 1))
            painter.drawRoundedRect(to_rect(look.box.grown(-3)), 3, 3)
        words = look.header or look.box
        if look.initial:
            self._draw_start_mark(painter, complex(words.left + 9, words.centre.imag))
        words = words._replace(left=words.left + 10 * look.initial + 10 * bool(look.header))
        _draw_caption(painter, look.caption, words, centred=not look.header)
        if marks.breakpoint:
            painter.setPen(QPen(QColor(colors.field), 1.5))
            painter.setBrush(QColor("#e5322d"))
            painter.drawEllipse(to_point(look.box.corner + 1 + 1j), 5.5, 5.5)

    @staticmethod
    def _draw_start_mark(painter: QPainter, at: complex) -> None:
        mark = QPainterPath(to_point(at - 4j))
        mark.lineTo(to_point(at + 6.5))
        mark.lineTo(to_point(at + 4j))
        painter.fillPath(mark, QColor(theme.colors().accent_text))


class ArrowItem(Item[ArrowLook]):
    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        colors, emphasis = theme.colors(), self._emphasis()
        ink = emphasis or QColor(colors.text if self.marks.hovered else colors.muted)
        draw_arrow(painter, self.look.route.curve, ink, 2.2 if emphasis else 1.2)


class LabelItem(Item[ArrowLook]):
    """Apart from its arrow, so that no other arrow is ever drawn over the words."""

    def set_look(self, look: ArrowLook) -> None:
        super().set_look(look)
        self.setZValue(1)
        self.setVisible(look.route.label is not None)
        if label := look.route.label:
            self.setRect(to_rect(Box.around((label, Box.between(look.route.anchor))).grown(3)))

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        _, label, anchor = self.look.route
        if label is None:
            return
        colors, marks, emphasis = theme.colors(), self.marks, self._emphasis()
        if not label.holds(anchor):
            painter.setPen(QPen(emphasis or QColor(colors.muted), 1, Qt.PenStyle.DotLine))
            painter.drawLine(to_point(anchor), to_point(label.sides_from(anchor)[0]))
        tint = QColor(colors.good) if marks.active else emphasis
        painter.setBrush(mixed(colors.field, tint, 0.25) if tint else QColor(colors.field))
        outline = emphasis or (QColor(colors.muted) if marks.hovered else None)
        painter.setPen(QPen(outline, 1.5 if emphasis else 1) if outline else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(to_rect(label), 4, 4)
        _draw_caption(painter, self.look.caption, label)
