"""Which surfaces a change of mesh has left in mid-air, or buried."""

import numpy as np
from numpy.typing import NDArray

from synoptic.geometry.distances import distances_to_mesh
from synoptic.geometry.frames import Array
from synoptic.model import Shape, Surface, SynopticObject
from synoptic.model.edits.parts import joined

_ON_MESH_M = 0.005
_PROBES = 24
_ENOUGH = 0.8


def adrift(before: SynopticObject, after: SynopticObject) -> list[Surface]:
    """Floor regions and free-standing sensors never sat on the mesh, so they are not listed."""
    lost = []
    for surface in after.surfaces:
        if surface.derived or not surface.patches:
            continue
        if surface.part is None and surface.kind != "interaction":
            continue
        if _shapes(before, surface) == _shapes(after, surface):
            continue
        for patch in surface.patches:
            probes = np.array(patch.points[:: -(-len(patch.points) // _PROBES)])
            if (sat := _sitting(before, surface, probes)).mean() >= 0.5:
                probes = probes[sat]
            elif surface.kind != "interaction":
                continue
            if _sitting(after, surface, probes).mean() < _ENOUGH:
                lost.append(surface)
                break
    return lost


def _shapes(obj: SynopticObject, surface: Surface) -> tuple[Shape, ...]:
    """Those that move with the surface."""
    mover = obj.mover(surface.part)
    return tuple(
        shape for part in obj.parts if obj.mover(part.id) is mover for shape in part.shapes
    )


def _sitting(obj: SynopticObject, surface: Surface, points: Array) -> NDArray[np.bool_]:
    return distances_to_mesh(points, joined(_shapes(obj, surface))) < _ON_MESH_M
