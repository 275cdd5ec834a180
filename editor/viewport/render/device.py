"""Owns one context's OpenGL objects, and frees those that are no longer used."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Literal, TypeVar

from OpenGL import GL
from PySide6.QtCore import Qt
from PySide6.QtGui import QOpenGLContext

T = TypeVar("T")
Kind = Literal["Buffers", "Textures", "Renderbuffers", "Framebuffers", "VertexArrays", "Program"]
Name = tuple[Kind, int]

# What outlives its context, because contexts share it. The next one to draw frees it.
_SHARED = ("Buffers", "Textures", "Renderbuffers", "Program")
_orphans: list[Name] = []


class Device:
    def __init__(self, context: QOpenGLContext) -> None:
        self.made: Counter[str] = Counter()  # ever, by group
        self._kept: dict[tuple[str, Hashable], Any] = {}
        self._names: dict[tuple[str, Hashable], list[Name]] = defaultdict(list)
        self._used: set[tuple[str, Hashable]] = set()
        self._making: list[tuple[str, Hashable]] = []
        common = QOpenGLContext.globalShareContext()
        self._shares = common is not None and QOpenGLContext.areSharing(context, common)
        if self._shares:
            orphan = partial(_orphan, self._names)
            context.aboutToBeDestroyed.connect(orphan, Qt.ConnectionType.DirectConnection)

    def keep(self, group: str, key: Hashable, make: Callable[[], T]) -> T:
        """Made once, and kept until a sweep of its group finds that it has not been asked for."""
        entry = group, key
        self._used.add(entry)
        if entry not in self._kept:
            self._making.append(entry)
            try:
                self._kept[entry] = make()
            finally:
                self._making.pop()
            self.made[group] += 1
        return self._kept[entry]

    def touch(self, group: str, key: Hashable) -> None:
        """Spare it from the next sweep, if it is there."""
        self._used.add((group, key))

    def has(self, group: str, key: Hashable) -> bool:
        return (group, key) in self._kept

    def count(self, group: str) -> int:
        return sum(entry[0] == group for entry in self._kept)

    def new(self, kind: Kind) -> int:
        """An OpenGL object that lives as long as the thing that is being made."""
        name = int(GL.glCreateProgram() if kind == "Program" else getattr(GL, f"glGen{kind}")(1))
        self._names[self._making[-1]].append((kind, name))
        return name

    def free(self, group: str, key: Hashable) -> None:
        self._kept.pop((group, key), None)
        self._used.discard((group, key))
        for name in self._names.pop((group, key), ()):
            _delete(name)

    def sweep(self, *groups: str) -> None:
        for entry in [e for e in self._kept if e[0] in groups and e not in self._used]:
            self.free(*entry)
        self._used = {entry for entry in self._used if entry[0] not in groups}
        while self._shares and _orphans:
            _delete(_orphans.pop())


def _orphan(names: dict[Any, list[Name]]) -> None:
    _orphans.extend(name for owned in names.values() for name in owned if name[0] in _SHARED)
    names.clear()


def _delete(name: Name) -> None:
    kind, number = name
    if kind == "Program":
        GL.glDeleteProgram(number)
    else:
        getattr(GL, f"glDelete{kind}")(1, [number])
