"""What a gesture would take, shown while it is being made."""

import math
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from editor.tools.overlay import Color, Drawing, Triangles
from editor.tools.painting.stage import PatchHit, Stage, within
from editor.tools.painting.strokes import Stroke, hit_meant, pieces_under, screen_for
from synoptic.errors import Cancelled
from synoptic.geometry.selection import Piece, Screen
from synoptic.geometry.selection.picking import detail_faces, feature_faces, piece_of
from synoptic.geometry.topology import Mask
from synoptic.model.edits.surfaces import as_piece

_MOST_DABS = 24  # each is a draw call
_BUSY_SHARE = 0.25  # of the time between updates, at most, goes to the highlight
_FREE_S = 0.015
_HITCH_S = 0.12  # a highlight that takes longer is given up; the gesture itself is not
_MOST_TRIANGLES = 300_000
_INSTANT_TRIANGLES = 50_000


class Highlight:
    def __init__(self) -> None:
        self._dabs: list[Triangles] = []
        self._screen: Screen | None = None
        self._covered: BaseGeometry = shapely.Polygon()
        self._picked: tuple[object, Mask | None] | None = None
        self._rests_until_s = 0.0

    @property
    def drawings(self) -> list[Drawing]:
        return list(self._dabs)

    def add_dab(self, stage: Stage, stroke: Stroke, color: Color) -> None:
        """Only what is new is selected, so the cost does not grow with the length of the stroke."""
        assert stroke.region is not None
        if self._screen and not np.array_equal(
            self._screen.view.world_to_clip, stroke.view.world_to_clip
        ):
            self._screen, self._covered = None, shapely.Polygon()
        self._screen = self._screen or screen_for(stage, stroke)
        fresh = replace(stroke, region=stroke.region.difference(self._covered))
        self._covered = self._covered.union(stroke.region)
        with suppress(Cancelled):
            self._dabs += _drawn(pieces_under(stage, fresh, self._screen, within(_HITCH_S)), color)
        if len(self._dabs) > _MOST_DABS:
            self._dabs = [Triangles(np.concatenate([dab.corners for dab in self._dabs]), color)]

    @property
    def rested(self) -> bool:
        """False for a while after a slow update, so that the outline keeps up with the pointer."""
        return time.perf_counter() >= self._rests_until_s

    def show_outline(self, stage: Stage, stroke: Stroke, color: Color) -> None:
        began_s = time.perf_counter()
        try:
            pieces = pieces_under(stage, stroke, progress=within(_HITCH_S))
        except Cancelled:
            self._dabs, self._rests_until_s = [], math.inf
            return
        self._dabs = _drawn(pieces, color)
        self._rest_after(began_s)

    def show_click(self, stage: Stage, stroke: Stroke, color: Color, details_only: bool) -> None:
        """With `details_only`, a whole door does not light up under a lasso about to be drawn."""
        if stroke.ground != "mesh" or (hit := hit_meant(stage, stroke)) is None:
            self._picked, self._dabs = None, _drawn(pieces_under(stage, stroke), color)
            return
        key = hit.placed.mesh, hit.placed.to_world.tobytes(), stroke.feature, color
        known, before = self._picked or (None, None)
        busy = len(hit.placed.mesh.faces) > _INSTANT_TRIANGLES and not self.rested
        if busy and key == known and before is not None and before[hit.face]:
            return
        began_s = time.perf_counter()
        faces = (
            detail_faces(hit, stage.meshes)
            if details_only
            else feature_faces(hit, stroke.feature, stage.meshes)
        )
        if faces is None:
            self._dabs = []
        elif key != known or before is None or not np.array_equal(faces, before):
            self._dabs = _drawn([piece_of(hit.placed, faces)], color)
        self._picked = key, faces
        self._rest_after(began_s)

    def show_patch(self, stage: Stage, hit: PatchHit | None, color: Color) -> None:
        self._picked, self._dabs = None, []
        if hit:
            patch = as_piece(hit.surface.patches[hit.index])
            self._dabs = _drawn([patch.moved(stage.motions[hit.surface.part])], color)

    def _rest_after(self, began_s: float) -> None:
        if (spent_s := time.perf_counter() - began_s) > _FREE_S:
            self._rests_until_s = began_s + spent_s / _BUSY_SHARE


def _drawn(pieces: list[Piece], color: Color) -> list[Triangles]:
    if not pieces:
        return []
    whole = Piece.joined(pieces)
    return [Triangles(whole.points[whole.faces[:: 1 + len(whole.faces) // _MOST_TRIANGLES]], color)]
