"""The shapes that an arrow between two boxes might take, the plainest first."""

from collections.abc import Iterator
from typing import NamedTuple

from editor.graph.boxes import Box

_BENDS = (26, 44, 70, 110)


class Curve(NamedTuple):
    """A cubic Bézier curve."""

    start: complex
    first: complex
    second: complex
    end: complex

    @classmethod
    def straight(cls, start: complex, end: complex) -> "Curve":
        return cls(start, start + (end - start) / 3, end - (end - start) / 3, end)

    def at(self, t: float) -> complex:
        a, b, c, d = self
        u = 1 - t
        return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d)

    def heading(self, t: float) -> complex:
        return _unit(self.at(min(t + 0.04, 1)) - self.at(max(t - 0.04, 0)))

    def points(self, most: int = 48) -> list[complex]:
        """Between the ends, about 10 apart."""
        a, b, c, d = self
        count = int(min(max((abs(b - a) + abs(c - b) + abs(d - c)) / 10, 4), most))
        return [self.at(step / count) for step in range(1, count)]

    def distance(self, point: complex) -> float:
        corners = [self.start, *self.points(), self.end]
        return min(map(_segment_distance, corners, corners[1:], [point] * len(corners)))


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1 + 0j


def _segment_distance(start: complex, end: complex, point: complex) -> float:
    share = min(max(((point - start) / (end - start)).real, 0), 1) if end != start else 0
    return abs(start + (end - start) * share - point)


def reach(size: complex, direction: complex) -> float:
    """How far a box of this size extends from its centre along a direction."""
    return (abs(direction.real) * size.real + abs(direction.imag) * size.imag) / 2


def direct(source: Box, target: Box) -> Curve:
    """Level or upright, where the boxes face each other squarely enough."""
    start, end = source.border_toward(target.centre), target.border_toward(source.centre)
    top, bottom = max(source.top, target.top), min(source.bottom, target.bottom)
    left, right = max(source.left, target.left), min(source.right, target.right)
    if bottom - top >= 16 and left > right:
        xs = (right, left) if source.left < target.left else (left, right)
        start, end = (complex(x, (top + bottom) / 2) for x in xs)
    elif right - left >= 30 and top > bottom:
        ys = (bottom, top) if source.top < target.top else (top, bottom)
        start, end = (complex((left + right) / 2, y) for y in ys)
    return Curve.straight(start, end)


def between(source: Box, target: Box, label_size: complex, lane: float) -> Iterator[Curve]:
    """Arrows that join the same two states have lanes: 0 is straight, more is to its left."""
    line = direct(source, target)
    span = line.end - line.start
    left = _unit(target.centre - source.centre) * -1j
    usual = lane * (2 * reach(label_size, left) + 12 if label_size else 24)

    def arc(bend: float) -> Curve:
        lift = left * bend * 1.2
        first, second = line.start + span / 4 + lift, line.end - span / 4 + lift
        return Curve(source.border_toward(first), first, second, target.border_toward(second))

    def bracket(bend: float) -> Curve:
        side = left if bend > 0 else -left
        start, end = (box.border_toward(box.centre + side) for box in (source, target))
        start, end = start + _unit(span) * 8, end - _unit(span) * 8
        lift = left * bend * 1.33
        return Curve(start, start + lift + span / 12, end + lift - span / 12, end)

    yield arc(usual) if usual else line
    for bend in _BENDS:
        for sign in (-1, 1) if lane < 0 else (1, -1):
            yield arc(usual + sign * bend)
            yield bracket(sign * bend)


def loops(box: Box, label_size: complex) -> Iterator[Curve]:
    for extra in (0, 24, 52):
        for side in (-1j, 1j, -1 + 0j, 1 + 0j):
            along = side * 1j
            foot = box.border_toward(box.centre + side)
            half = min(reach(box.size, along) - 5, 12)
            lift = side * (reach(label_size, side) + 22 + extra) * 1.33
            spread = along * (half + 22)
            yield Curve(
                foot - along * half, foot + lift - spread, foot + lift + spread, foot + along * half
            )


def to_own_border(inner: Box, outer: Box, outward: bool) -> Iterator[Curve]:
    """Between a state and one that contains it."""
    for border in outer.sides_from(inner.centre):
        if border.imag != outer.top:  # the header is there
            near = inner.border_toward(border)
            yield Curve.straight(near, border) if outward else Curve.straight(border, near)
