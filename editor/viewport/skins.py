"""The skin for each body, made away from the interface."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from editor.viewport.background import Background
from synoptic.agent.body import Body
from synoptic.agent.skin import Skin

_KEPT = 16


def built_in(body: Body) -> Skin:
    from synoptic.agent.mannequin import mannequin  # slow to import

    return mannequin(body)


class Skins:
    def __init__(self, background: Background, source: Callable[[Body], Skin] = built_in) -> None:
        self._background = background
        self._source = source
        self._made: dict[Body, Future[Skin]] = {}
        self._latest: Skin | None = None

    def get(self, body: Body) -> Skin | None:
        """Until a body's own skin is ready the last one stands in, stretched by the bones."""
        future = self._made.pop(body, None) or self._background.start(partial(self._source, body))
        self._made[body] = future
        if len(self._made) > _KEPT:
            del self._made[next(iter(self._made))]
        if future.done():
            # A failure is raised once, and then the stand-in stays.
            if future.exception():
                self._made[body] = Future()
            self._latest = future.result()
        return self._latest
