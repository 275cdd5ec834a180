"""Making, merging and arranging parts."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from synoptic.errors import EditError
from synoptic.geometry.distances import distances_to_mesh
from synoptic.geometry.frames import Array
from synoptic.geometry.mesh import Mesh, combined
from synoptic.model.draft import Draft
from synoptic.model.objects import SynopticObject
from synoptic.model.parts import Part, Shape, at_rest
from synoptic.model.references import relink

Faces: TypeAlias = Mapping[str, NDArray[np.bool_]]
"""By part id, a mask over the faces of that part's `joined` mesh."""

_PROBES_PER_SURFACE = 12
_KEPT_MESHES = 4000
_KEPT_TRIANGLES = 4_000_000

_joined: OrderedDict[tuple[Shape, ...], Mesh] = OrderedDict()
_joined_lock = threading.Lock()


def joined(shapes: tuple[Shape, ...]) -> Mesh:
    """The bare triangles of some shapes, in order, as one mesh in the object's frame.

    Recent results are kept, and with them all that has been worked out from them.
    """
    with _joined_lock:
        if (mesh := _joined.get(shapes)) is not None:
            _joined.move_to_end(shapes)
            return mesh
    mesh = combined(at_rest(shapes))
    with _joined_lock:
        _joined[shapes] = mesh
        triangles = sum(len(kept.faces) for kept in _joined.values())
        while len(_joined) > _KEPT_MESHES or (triangles > _KEPT_TRIANGLES and len(_joined) > 4):
            triangles -= len(_joined.popitem(last=False)[1].faces)
    return mesh


def with_riders(obj: SynopticObject, ids: Iterable[str]) -> set[str]:
    """The ids of the parts among these, and of all the parts that ride on them."""
    chosen = set(ids)
    return {p.id for p in obj.parts if any(above.id in chosen for above in obj.lineage(p.id))}


def add_part(draft: Draft, name: str, *meshes: Mesh, parent_id: str | None = None) -> Part:
    """A new part from meshes that are already in the object's frame."""
    shapes = tuple(Shape(mesh) for mesh in meshes)
    return draft.add(Part, draft.new_name(Part, name), parent=parent_id, shapes=shapes)


def reparent(draft: Draft, part_id: str, parent_id: str | None) -> Part:
    """Make the part ride on another, or with None on the object. It stays where it is."""
    part = draft.obj.get(Part, part_id)
    if parent_id == part_id:
        raise EditError(f"'{part.name}' cannot be its own parent. Choose another part.")
    if parent_id is not None:
        parent = draft.obj.get(Part, parent_id)
        if any(above.id == part_id for above in draft.obj.lineage(parent_id)):
            raise EditError(
                f"'{parent.name}' rides on '{part.name}', so it cannot also be its parent. "
                f"Move '{parent.name}' out first."
            )
    return draft.update(part, parent=parent_id)


def merge_parts(draft: Draft, into_id: str, other_ids: Sequence[str]) -> Part:
    """One part takes the meshes, children, surfaces, slots and roles of others, which go."""
    obj = draft.obj
    into = obj.get(Part, into_id)
    others = [obj.get(Part, other) for other in dict.fromkeys(other_ids) if other != into_id]
    if not others:
        raise EditError("Merging needs two parts or more. Shift-click another part first.")
    gone = {other.id for other in others}
    # It takes the place of the highest of them above it, or it would end up inside itself.
    highest = [part for part in obj.lineage(into_id) if part.id in gone or part is into][-1]
    for entity in obj.entities():
        moved = relink(entity, lambda old: into_id if old in gone else old)
        if moved is not None and moved is not entity:
            draft.put(moved)
    for role in draft.obj.roles:
        if role.targets.count(into_id) > 1:
            draft.update(role, targets=tuple(dict.fromkeys(role.targets)))
    shapes = tuple(shape for part in (into, *others) for shape in part.shapes)
    merged = draft.update(into, parent=highest.parent, shapes=shapes)
    draft.remove(*gone)
    return merged


def make_part(draft: Draft, faces: Faces, name: str = "Part") -> Part:
    """Make one part of some faces. What sits on them goes along.

    A part that is chosen whole keeps its id and name, and takes in the rest.
    """
    chosen = {part_id: mask for part_id, mask in faces.items() if mask.any()}
    if not chosen:
        raise EditError("There are no faces in that. Click a piece, or drag all the way round it.")
    whole = [part_id for part_id, mask in chosen.items() if mask.all()]
    pieces = []
    for part_id, mask in chosen.items():
        part = draft.obj.get(Part, part_id)
        if len(mask) != part.triangles:
            raise EditError(f"'{part.name}' has changed since it was picked. Pick it again.")
        if part_id not in whole:
            pieces.append(split_off(draft, part_id, *_divide(part.shapes, mask), name).id)
    first, *rest = *whole, *pieces
    return merge_parts(draft, first, rest) if rest else draft.obj.get(Part, first)


def split_off(
    draft: Draft, part_id: str, kept: Sequence[Shape], taken: Sequence[Shape], name: str
) -> Part:
    """Leave the part with some shapes, and give others to a new child of it.

    Surfaces and slots that lie nearer to the new part than to what is left ride on it from now on.
    """
    part = draft.update(draft.obj.get(Part, part_id), shapes=tuple(kept))
    child = draft.add(Part, draft.new_name(Part, name), parent=part_id, shapes=tuple(taken))

    def sits_on_child(points: Array) -> bool:
        to_child = distances_to_mesh(points, joined(child.shapes))
        return bool(to_child.mean() < distances_to_mesh(points, joined(part.shapes)).mean())

    for surface in draft.obj.surfaces:
        if surface.part == part_id and surface.patches:
            centres = surface.triangles.mean(axis=1)
            if sits_on_child(centres[:: -(-len(centres) // _PROBES_PER_SURFACE)]):
                draft.update(surface, part=child.id)
    for slot in draft.obj.slots:
        if slot.part == part_id and sits_on_child(np.array([slot.point])):
            draft.update(slot, part=child.id)
    return child


def _divide(shapes: Sequence[Shape], mask: NDArray[np.bool_]) -> tuple[list[Shape], list[Shape]]:
    kept: list[Shape] = []
    taken: list[Shape] = []
    ends = np.cumsum([len(shape.mesh.faces) for shape in shapes])
    for shape, own in zip(shapes, np.split(mask, ends[:-1]), strict=True):
        for side, faces in ((kept, ~own), (taken, own)):
            if faces.any():
                side.append(shape if faces.all() else replace(shape, mesh=shape.mesh.subset(faces)))
    return kept, taken
