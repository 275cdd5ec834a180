"""Taking what an outline on the screen covers out of a patch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.frames import Array
from synoptic.geometry.hulls import small_hull
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.geometry.rays import cast
from synoptic.geometry.regions import signed_areas, triangulate
from synoptic.geometry.selection.pieces import Piece
from synoptic.geometry.selection.screen import Screen
from synoptic.geometry.selection.selecting import EDGE_ON_PX2, select
from synoptic.geometry.selection.sheets import sheets
from synoptic.geometry.topology import Mask
from synoptic.geometry.view import View

_SUNK_M = 2e-3  # a patch this far under the mesh is still drawn, so it can be erased
_CRUMB = 0.01


@dataclass(frozen=True, eq=False)
class Eraser:
    """Without occluders it goes all the way through. Its methods give None if it misses."""

    view: View
    region: BaseGeometry
    occluders: Sequence[Placed] | None = None

    def on_sheet(self, sheet: Piece) -> list[Piece] | None:
        covered = self._within(sheet, self.region)
        if covered is None or not (gone := self._reaches(covered)).any():
            return None
        rest = self._within(sheet, self._silhouette(sheet).buffer(2).difference(self.region))
        unseen = [covered.where(~gone), self._too_near(sheet), self._edge_on(sheet)]
        return sheets([rest, *unseen] if rest else unseen)

    def on_hull(self, hull: Piece) -> list[Piece] | None:
        """A hull is cut right through, since no part of it is more hidden than the rest."""
        covered = self._within(hull, self.region)
        if covered is None or not self._reaches(covered).any():
            return None
        silhouette = self._silhouette(hull)
        # Every corner of the bite costs another hull, so it gets few.
        rough_px = 0.12 * np.sqrt(silhouette.intersection(self.region).area)
        bite = self.region.buffer(rough_px / 2).simplify(rough_px)
        shares = _convex_shares(silhouette.envelope.buffer(2, join_style="mitre").difference(bite))
        solids = [self._too_near(hull)] + [
            self._within(hull, share)
            for share in shares
            if share.intersection(silhouette).area > _CRUMB * silhouette.area
        ]
        hulls = [Piece(*small_hull(solid.points, hull.facing)) for solid in solids if solid]
        return [piece for piece in hulls if len(piece.faces)]

    def _within(self, piece: Piece, region: BaseGeometry) -> Piece | None:
        screen = Screen(self.view, [Placed(Mesh(piece.points, piece.faces), np.eye(4))])
        found = select(screen, region, through=True)
        return Piece.joined(found) if found else None

    @property
    def _near_plane(self) -> Array:
        return self.view.world_to_clip[2] + self.view.world_to_clip[3]

    def _too_near(self, piece: Piece) -> Piece:
        return piece.below(self._near_plane)

    def _edge_on(self, piece: Piece) -> Piece:
        """The faces that cover no pixel, and so are neither inside the region nor outside it."""
        beyond = piece.below(-self._near_plane)
        return beyond.where(
            np.abs(signed_areas(self.view.project(beyond.triangles))) <= EDGE_ON_PX2
        )

    def _silhouette(self, piece: Piece) -> BaseGeometry:
        points = piece.below(-self._near_plane).points
        return shapely.MultiPoint(self.view.project(points).tolist()).convex_hull

    def _reaches(self, piece: Piece) -> Mask:
        if self.occluders is None:
            return piece.areas > 0
        middles = piece.triangles.mean(axis=1)
        origins, ways = self.view.rays(self.view.project(middles))
        distances = np.linalg.norm(middles - origins, axis=1)
        shows = cast(self.occluders, origins, ways).distance > distances - _SUNK_M
        return shows & (np.einsum("ij,ij->i", piece.normals, ways) < 0)


def _convex_shares(region: BaseGeometry) -> list[BaseGeometry]:
    """Triangles, joined for as long as they stay convex."""
    shares: list[BaseGeometry] = []
    for share in np.asarray(shapely.polygons(triangulate(region)[0])).tolist():
        for other in list(shares):
            both = shapely.union(share, other).convex_hull
            if both.area <= (share.area + other.area) * (1 + 1e-9):
                shares.remove(other)
                share = both
        shares.append(share)
    return shares
