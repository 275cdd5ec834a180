"""The Surface menu."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from editor.command import Command
from editor.workspace import Workspace
from synoptic.errors import EditError
from synoptic.geometry.frames import scaling
from synoptic.model import Draft, Patch, Surface
from synoptic.model.edits.surfaces import set_exact, set_patches
from synoptic.progress import Progress


def switch_exact(workspace: Workspace, surfaces: Sequence[Surface], exact: bool) -> None:
    def change(draft: Draft, progress: Progress) -> None:
        for surface in surfaces:
            set_exact(draft, surface.id, exact, progress)

    workspace.edit_in_background("Use Exact Shape" if exact else "Use Hulls", change)


def _touch_surfaces(workspace: Workspace) -> list[Surface]:
    return [surface for surface in workspace.selected(Surface) if surface.kind == "interaction"]


def _all_exact(workspace: Workspace) -> bool:
    surfaces = _touch_surfaces(workspace)
    return bool(surfaces) and all(surface.exact for surface in surfaces)


def _has_patches(workspace: Workspace) -> bool:
    return any(surface.patches for surface in workspace.selected(Surface))


def _mirror(axis: int, workspace: Workspace) -> None:
    mirror = scaling(1 - 2 * np.eye(3)[axis], workspace.obj.bounds.mean(axis=0))
    with workspace.edit("Mirror Patches") as draft:
        for surface in workspace.selected(Surface):
            images = (patch.transformed(mirror) for patch in surface.patches)
            if fresh := [p for p in images if not any(_alike(p, old) for old in surface.patches)]:
                set_patches(draft, surface.id, [*surface.patches, *fresh])
        if draft.obj is workspace.document.committed:
            raise EditError("Both sides are alike already, so there is nothing to mirror.")


def _alike(one: Patch, other: Patch) -> bool:
    if len(one.points) != len(other.points):
        return False
    return np.allclose(np.sort(one.points, axis=0), np.sort(other.points, axis=0), atol=1e-4)


def _clear(workspace: Workspace) -> None:
    with workspace.edit("Clear Patches") as draft:
        for surface in workspace.selected(Surface):
            set_patches(draft, surface.id, ())


COMMANDS: tuple[Command[Workspace], ...] = (
    Command(
        "surface.exact",
        "Exact Shape",
        "Surface",
        lambda workspace: switch_exact(
            workspace, _touch_surfaces(workspace), not _all_exact(workspace)
        ),
        tip="Follow the mesh exactly, instead of wrapping it in smooth hulls.",
        enabled=lambda workspace: bool(_touch_surfaces(workspace)),
        checked=_all_exact,
        section="patches",
    ),
    *(
        Command(
            f"surface.mirror-{'xy'[axis]}",
            f"Mirror {way}",
            "Surface",
            partial(_mirror, axis),
            icon=icon,
            tip="Add a mirror image of each patch, across the middle of the object.",
            enabled=_has_patches,
            section="patches",
        )
        for axis, (way, icon) in enumerate(
            [("Left to Right", "mdi6.flip-horizontal"), ("Front to Back", "mdi6.flip-vertical")]
        )
    ),
    Command(
        "surface.clear",
        "Clear Patches",
        "Surface",
        _clear,
        icon="mdi6.eraser",
        tip="Empty the surface to paint it afresh. It keeps its name and its roles.",
        enabled=_has_patches,
        section="patches",
    ),
)
