"""What is slow to work out from a mesh is kept for as long as the mesh is."""

import functools
import threading
from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from synoptic.geometry.mesh import Mesh

T = TypeVar("T")


class PerMesh(Generic[T]):
    """Decorates a function of a mesh. Its result must not refer to the mesh, or neither is freed.

    Threads that ask about the same mesh wait for one answer; other meshes are not held up.
    """

    def __init__(self, work: Callable[[Mesh], T]) -> None:
        self._work = work
        self._results: WeakKeyDictionary[Mesh, T] = WeakKeyDictionary()
        self._locks: WeakKeyDictionary[Mesh, threading.Lock] = WeakKeyDictionary()
        self._guard = threading.Lock()
        functools.update_wrapper(self, work)

    def __call__(self, mesh: Mesh) -> T:
        with self._guard:
            lock = self._locks.setdefault(mesh, threading.Lock())
        with lock:
            if (result := self._results.get(mesh)) is None:
                result = self._results[mesh] = self._work(mesh)
            return result

    def knows(self, mesh: Mesh) -> bool:
        return mesh in self._results
