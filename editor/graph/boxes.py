"""Rectangles in the graph's plane. A point is a complex number, x + yj, with y downward."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_CELL = 128


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, corner: complex, size: complex) -> "Box":
        return cls(corner.real, corner.imag, corner.real + size.real, corner.imag + size.imag)

    @classmethod
    def between(cls, *points: complex) -> "Box":
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def corner(self) -> complex:
        return complex(self.left, self.top)

    @property
    def size(self) -> complex:
        return complex(self.right - self.left, self.bottom - self.top)

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def moved(self, offset: complex) -> "Box":
        return Box.at(self.corner + offset, self.size)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom

    def encloses(self, other: "Box") -> bool:
        return self.holds(other.corner) and self.holds(complex(other.right, other.bottom))

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def border_toward(self, point: complex) -> complex:
        """Where the ray from the centre to the point crosses the border."""
        ray, half = point - self.centre or 1 + 0j, self.size / 2
        return self.centre + ray / max(abs(ray.real) / half.real, abs(ray.imag) / half.imag)

    def sides_from(self, point: complex) -> list[complex]:
        """The nearest point of each side, the nearest of them first."""
        x = min(max(point.real, self.left), self.right)
        y = min(max(point.imag, self.top), self.bottom)
        sides = [(self.right, y), (self.left, y), (x, self.bottom), (x, self.top)]
        return sorted((complex(*side) for side in sides), key=lambda side: abs(side - point))


class BoxIndex:
    """Finds the boxes at a place without looking at all of them."""

    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[tuple[str, Box]]] = defaultdict(list)

    def add(self, key: str, box: Box) -> None:
        for cell in cells(box, _CELL):
            self._cells[cell].append((key, box))

    def at(self, point: complex) -> list[str]:
        x, y = point.real, point.imag
        nearby = self._cells.get((int(x // _CELL), int(y // _CELL)), ())
        return [key for key, box in nearby if box[0] <= x <= box[2] and box[1] <= y <= box[3]]

    def overlapping(self, box: Box) -> Iterator[tuple[str, Box]]:
        for cell in cells(box, _CELL):
            for key, other in self._cells.get(cell, ()):
                if other.overlaps(box):
                    yield key, other


def cells(box: Box, side: int) -> list[tuple[int, int]]:
    rows = range(int(box.top // side), int(box.bottom // side) + 1)
    return [(x, y) for x in range(int(box.left // side), int(box.right // side) + 1) for y in rows]
