"""Making surfaces, and changing their patches."""

from collections.abc import Iterable

import numpy as np
from shapely.geometry.base import BaseGeometry

from synoptic.geometry.frames import UP
from synoptic.geometry.regions import polygons_of, triangulate
from synoptic.model.draft import Draft
from synoptic.model.surfaces import Patch, Surface, SurfaceKind


def add_surface(
    draft: Draft,
    name: str,
    kind: SurfaceKind,
    patches: Iterable[Patch] = (),
    part: str | None = None,
) -> Surface:
    """The name is numbered if another surface has it."""
    name = draft.new_name(Surface, name)
    return draft.add(Surface, name, kind=kind, patches=tuple(patches), part=part)


def floor_patches(region: BaseGeometry, height_m: float = 0.0) -> list[Patch]:
    """A level patch for each polygon of a region in X and Y, keeping its notches and holes."""
    patches = []
    for polygon in polygons_of(region)[0]:
        corners, faces = np.unique(
            triangulate(polygon)[0].reshape(-1, 2), axis=0, return_inverse=True
        )
        points = np.column_stack([corners, np.full(len(corners), height_m)])
        patches.append(Patch.from_arrays(points, faces.reshape(-1, 3), UP))
    return patches


def set_exact(draft: Draft, surface_id: str, exact: bool) -> Surface:
    return draft.update(draft.obj.get(Surface, surface_id), exact=exact)
