"""Replacing the meshes of an object's parts. Nothing else of a part is touched."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from synoptic.errors import FileError
from synoptic.formats.files import read_bytes
from synoptic.formats.importing import (
    ImportOptions,
    SourceScene,
    import_transform,
    meshes_digest,
    source_of,
)
from synoptic.formats.reading import digest_of
from synoptic.geometry.frames import Array, Vec3, transform_points, vec3
from synoptic.geometry.mesh import Placed
from synoptic.model import Draft, Part, Shape, Source, Surface, SynopticObject
from synoptic.model.references import references
from synoptic.progress import Progress, portion, silent
from synoptic.rigging.derive import refresh_derived
from synoptic.rigging.reimport.dividing import divide, hollowed_like
from synoptic.rigging.reimport.matching import NewNode, Share, match, share_under, shares_of
from synoptic.rigging.reimport.seating import adrift


def source_changed(obj: SynopticObject) -> bool:
    """False also when the source is gone, since there is then nothing to import."""
    if not (obj.source and obj.source.path and obj.source.digest):
        return False
    try:
        return digest_of(read_bytes(Path(obj.source.path))) != obj.source.digest
    except FileError:
        return False


def replace_mesh(
    draft: Draft,
    scene: SourceScene,
    options: ImportOptions | None = None,
    progress: Progress = silent,
) -> list[Surface]:
    """Gives the surfaces that no longer sit on the mesh. They are kept where they were.

    Without options this is a re-import: the file is placed as it was before, and what the designer
    has moved or deleted since stays so. With options it is fitted afresh, as another model.
    """
    before = draft.obj
    old = before.source if before.source and options is None else Source()
    is_reimport = before.source is not None and options is None
    to_object = (
        np.array(old.to_object)
        if is_reimport
        else import_transform(scene, options or ImportOptions())
    )
    source = source_of(scene, to_object)
    imported_at = {node.name: to_object @ node.to_file for node in old.nodes}
    unchanged = _unchanged(old, source)
    shares = shares_of(before, imported_at)
    deleted = imported_at.keys() - {share.node for share in shares} - _groups(old)
    stale = [share for share in shares if share.node not in unchanged]
    nodes = [
        NewNode(node, to_object @ node.to_file)
        for node in scene.nodes
        if node.meshes and node.name not in deleted and node.name not in unchanged.values()
    ]
    _strip(draft, stale, unchanged)
    homes = match(stale, nodes)
    for done, node in enumerate(nodes):
        report = portion(progress, 0.8 * done / len(nodes), 0.8 * (done + 1) / len(nodes))
        report(0, "Matching parts")
        if owners := [share for share in stale if homes.get(share) is node]:
            _refill(draft, node, owners, imported_at, to_object, report)
        else:
            _add_part(draft, node, scene, stale, shares, to_object)
    _remove_idle(draft, {share.part for share in stale})
    draft.set(source=source)
    if stale or nodes:
        refresh_derived(draft, portion(progress, 0.8, 0.9))
    progress(0.9, "Checking surfaces")
    return adrift(before, draft.obj)


def _unchanged(old: Source, new: Source) -> dict[str, str]:
    """The present name of each old node that is as it was, or was only renamed."""
    names = {node.name: node.name for node in set(old.nodes) & set(new.nodes)}
    spare = {(node.digest, node.to_file): node.name for node in new.nodes if node.name not in names}
    for node in old.nodes:
        if node.name not in names and (name := spare.pop((node.digest, node.to_file), None)):
            names[node.name] = name
    return names


def _groups(source: Source) -> set[str]:
    """The nodes that had no mesh for the designer to delete."""
    return {node.name for node in source.nodes if node.digest == meshes_digest(())}


def _strip(draft: Draft, stale: Sequence[Share], new_names: Mapping[str, str]) -> None:
    going = {(share.part, share.node) for share in stale}
    for part in draft.obj.parts:
        kept = (shape for shape in part.shapes if (part.id, shape.node) not in going)
        shapes = tuple(replace(shape, node=new_names.get(shape.node, shape.node)) for shape in kept)
        if shapes != part.shapes:
            draft.update(part, shapes=shapes)


def _refill(
    draft: Draft,
    node: NewNode,
    owners: Sequence[Share],
    imported_at: Mapping[str, Array],
    file_to_object: Array,
    progress: Progress,
) -> None:
    name = node.source.name
    as_imported = {each.digest for each in (draft.obj.source or Source()).nodes}
    olds = [share.cloud for share in owners]
    if name in imported_at and not np.allclose(imported_at[name], node.to_object):
        # Either the node was moved with its mesh, or only its origin was.
        change = node.to_object @ np.linalg.inv(imported_at[name])
        followed = [share.cloud_at(change) for share in owners]
        olds = min(olds, followed, key=lambda clouds: sum(map(node.cloud.gap_from, clouds)))
    for share, old, meshes in zip(owners, olds, divide(node.meshes, olds, progress), strict=True):
        part = draft.obj.get(Part, share.part)
        if meshes and meshes_digest(shape.mesh for shape in share.shapes) not in as_imported:
            meshes = hollowed_like(meshes, old, progress)
        draft.update(
            part,
            shapes=(*_shapes(meshes, share.moved, name), *part.shapes),
            pivot=part.pivot and _pivot(node, share.moved @ file_to_object),
        )


def _add_part(
    draft: Draft,
    node: NewNode,
    scene: SourceScene,
    stale: Sequence[Share],
    shares: Sequence[Share],
    file_to_object: Array,
) -> None:
    """It rides on the part whose place it takes, or else on the part of its parent node."""
    host = share_under(node, stale)
    above = node.source
    while host is None and above.parent is not None:
        above = scene.nodes[above.parent]
        host = next((share for share in shares if share.node == above.name), None)
    moved = host.moved if host else _common_move(shares)
    draft.add(
        Part,
        draft.new_name(Part, node.source.name),
        parent=host and host.part,
        shapes=_shapes(node.meshes, moved, node.source.name),
        pivot=_pivot(node, moved @ file_to_object),
    )


def _common_move(shares: Sequence[Share]) -> Array:
    """What the designer did to the object as a whole, if anything."""
    alike = shares and all(np.allclose(share.moved, shares[0].moved, atol=1e-6) for share in shares)
    return shares[0].moved if alike else np.eye(4)


def _shapes(meshes: Sequence[Placed], moved: Array, node_name: str) -> tuple[Shape, ...]:
    return tuple(Shape.placed(each.mesh, moved @ each.to_world, node_name) for each in meshes)


def _pivot(node: NewNode, file_to_object: Array) -> Vec3 | None:
    pivot = node.source.pivot
    return None if pivot is None else vec3(transform_points(file_to_object, pivot))


def _remove_idle(draft: Draft, part_ids: set[str]) -> None:
    """A part that lost its mesh stays if it has a joint or if anything refers to it."""
    while True:
        needed = {target for entity in draft.obj.entities() for _, target in references(entity)}
        idle = [
            p.id for p in draft.obj.parts if p.id in part_ids - needed and not (p.shapes or p.joint)
        ]
        if not idle:
            return
        draft.remove(*idle)
