"""Commands for parts and their joints."""

from collections.abc import Callable

import numpy as np

from editor.command import Command
from editor.workspace import Workspace
from synoptic.geometry.frames import FRONT
from synoptic.model import Draft, Joint, Part
from synoptic.model.edits.joints import flip_joint, set_joint
from synoptic.model.edits.parts import merge_parts, reparent, with_riders
from synoptic.model.edits.transform import drop_to_floor
from synoptic.progress import Progress
from synoptic.rigging.hinging import Leaf, likely_hinge, slide_along


def _jointed(workspace: Workspace) -> list[Part]:
    return [part for part in workspace.selected(Part) if part.joint]


def _merge(workspace: Workspace) -> None:
    *others, into = workspace.selected(Part)
    # A door that takes in its handle must stay the door, in whichever order they were picked.
    into = next((part for part in (into, *others) if part.joint), into)
    with workspace.edit("Merge Parts") as draft:
        merge_parts(draft, into.id, [part.id for part in workspace.selected(Part)])


def _parent(workspace: Workspace) -> None:
    *children, parent = workspace.selected(Part)
    with workspace.edit(f"Attach to {parent.name}") as draft:
        for child in children:
            reparent(draft, child.id, parent.id)


def _drop(workspace: Workspace) -> None:
    with workspace.edit("Drop to Floor") as draft:
        drop_to_floor(draft, [part.id for part in workspace.selected(Part)])


def _hide(workspace: Workspace) -> None:
    workspace.hide(workspace.hidden | {part.id for part in workspace.selected(Part)})
    workspace.select()


def _isolate(workspace: Workspace) -> None:
    shown = with_riders(workspace.obj, workspace.selection)
    workspace.hide({part.id for part in workspace.obj.parts} - shown)


def _add_joint(title: str, guess: Callable[[Leaf, Part], Joint]) -> Callable[[Workspace], None]:
    def run(workspace: Workspace) -> None:
        parts = workspace.selected(Part)

        def change(draft: Draft, _progress: Progress) -> None:
            for part in parts:
                joint = guess(Leaf.of(draft.obj, part.id), part)
                workspace.offer_to_pending_role(draft, set_joint(draft, part.id, joint))

        workspace.edit_in_background(
            title, change, lambda _: workspace.tool_requested.emit("joint")
        )

    return run


def _likely_slide(leaf: Leaf, _part: Part) -> Joint:
    """A tall, thin part is a door, which slides sideways. Anything else comes out at the front."""
    width, depth, height = leaf.box.size.tolist()
    if height > 1.0 and min(width, depth) < 0.25 * max(width, depth):
        return slide_along(leaf, leaf.box.axes[int(depth > width)])
    return slide_along(leaf, leaf.box.axes[1] * np.sign(leaf.box.axes[1] @ FRONT))


def _for_each_joint(
    title: str, change: Callable[[Draft, str], object]
) -> Callable[[Workspace], None]:
    def run(workspace: Workspace) -> None:
        with workspace.edit(title) as draft:
            for part in _jointed(workspace):
                change(draft, part.id)

    return run


def _has_part(workspace: Workspace) -> bool:
    return bool(workspace.selected(Part))


def _has_two_parts(workspace: Workspace) -> bool:
    return len(workspace.selected(Part)) > 1


COMMANDS: tuple[Command[Workspace], ...] = (
    Command(
        "merge-parts",
        "Merge Parts",
        "Object",
        _merge,
        ("Ctrl+J",),
        "mdi6.call-merge",
        "Make the selected parts one",
        _has_two_parts,
        section="parts",
    ),
    Command(
        "attach-parts",
        "Attach to Last Selected",
        "Object",
        _parent,
        ("Ctrl+P",),
        "mdi6.link-variant",
        "Make the other selected parts ride on the last one",
        _has_two_parts,
        section="parts",
    ),
    Command(
        "drop-to-floor",
        "Drop to Floor",
        "Object",
        _drop,
        (),
        "mdi6.format-vertical-align-bottom",
        "Stand the selected parts, or the whole object, on the floor",
        lambda workspace: bool(workspace.obj.parts),
        section="parts",
    ),
    Command(
        "add-hinge",
        "Add Hinge",
        "Object",
        _add_joint("Add Hinge", lambda leaf, part: likely_hinge(leaf, part.pivot)),
        (),
        "mdi6.door-open",
        "On the edge by the part's pivot, or across from its handle",
        _has_part,
        section="joints",
    ),
    Command(
        "add-slide",
        "Add Slide",
        "Object",
        _add_joint("Add Slide", _likely_slide),
        (),
        "mdi6.arrow-expand-horizontal",
        "Out at the front for a drawer, sideways for a door",
        _has_part,
        section="joints",
    ),
    Command(
        "flip-joint",
        "Flip Direction",
        "Object",
        _for_each_joint("Flip Direction", flip_joint),
        (),
        "mdi6.swap-horizontal",
        "Make it open the other way",
        lambda workspace: bool(_jointed(workspace)),
        section="joints",
    ),
    Command(
        "remove-joint",
        "Remove Joint",
        "Object",
        _for_each_joint("Remove Joint", lambda draft, part_id: set_joint(draft, part_id, None)),
        (),
        "mdi6.link-variant-off",
        "Fix the part to its parent",
        lambda workspace: bool(_jointed(workspace)),
        section="joints",
    ),
    Command(
        "hide-parts",
        "Hide",
        "View",
        _hide,
        ("H",),
        "mdi6.eye-off-outline",
        "Hide the selected parts",
        _has_part,
        section="parts",
    ),
    Command(
        "isolate-parts",
        "Isolate",
        "View",
        _isolate,
        ("Shift+H",),
        "mdi6.image-filter-center-focus",
        "Hide all but the selected parts",
        _has_part,
        section="parts",
    ),
    Command(
        "show-all",
        "Show All",
        "View",
        lambda workspace: workspace.hide(()),
        ("Alt+H",),
        "mdi6.eye-outline",
        "Show the hidden parts again",
        lambda workspace: bool(workspace.hidden),
        section="parts",
    ),
)
