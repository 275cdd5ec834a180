"""From a static mesh to an agent using it, with nothing but mouse and key events."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

import synoptic
from synoptic.geometry.frames import transform_points
from tests.assets import asset
from tests.editor import meshes
from tests.editor.driving import accept, choose_file
from tests.editor.previewing import import_mesh, play_to_the_end
from tests.graph.driving import add_step, new_action


@dataclass(frozen=True)
class Landmarks:
    """Where a designer would point, at a height of 1.7 m."""

    door: tuple
    hinge_edge: tuple
    handle_corners: tuple
    shelf: tuple
    standing_area: tuple
    keep_out: tuple


KAYKIT = Landmarks(
    door=(0.1, -0.55, 1.35),
    hinge_edge=(0.68, -0.27, 1.3),
    handle_corners=((-0.66, -0.76, 1.24), (-0.28, -0.76, 1.08)),
    shelf=(-0.15, -0.22, 1.1),
    standing_area=((-1.6, -0.5, 0), (-0.85, -0.5, 0), (-0.3, -1.9, 0), (-1.6, -1.9, 0)),
    keep_out=((-0.5, -0.9, 0), (0.7, -0.9, 0), (0.7, -1.6, 0), (0.0, -1.5, 0)),
)
GENERATED = Landmarks(
    door=(0.1, -0.315, 1.3),
    hinge_edge=(0.4, -0.315, 1.2),
    handle_corners=((-0.345, -0.4, 1.26), (-0.295, -0.4, 0.95)),
    shelf=(-0.05, -0.15, 0.9),
    standing_area=((-1.2, -0.4, 0), (-0.55, -0.4, 0), (0.0, -1.5, 0), (-1.2, -1.5, 0)),
    keep_out=((-0.35, -0.5, 0), (0.45, -0.5, 0), (0.45, -1.1, 0), (0.0, -1.0, 0)),
)


def around(corner, opposite):
    (x1, y, z1), (x2, _, z2) = corner, opposite
    return (x1, y, z1), (x2, y, z1), (x2, y, z2), (x1, y, z2), (x1, y, z1)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["fridge-kaykit", "generated"])
def test_a_fridge_is_rigged_wired_played_saved_and_exported(designer, tmp_path, source):
    if source == "generated":
        path, at = meshes.write_fridge(tmp_path / "fridge.obj"), GENERATED
    else:
        path, at = asset(source), KAYKIT
    import_mesh(designer, path, "170 cm")
    viewport = designer.tab.viewport

    designer.pick_tool("make-part")
    designer.click_at(at.door)
    designer.pick_tool("joint")
    designer.click_at(at.hinge_edge)
    (door,) = (part for part in designer.obj.parts if part.joint)
    assert (door.joint.type, abs(door.joint.axis[2])) == ("hinge", 1)

    viewport.look_from((-0.4, -3.0, 1.4), (-0.2, 0, 1.1))
    designer.pick_tool("paint-interaction")
    designer.drag_through(*around(*at.handle_corners))
    viewport.look_from((-0.5, -4.5, 4.5), (-0.3, -0.6, 0.3))
    for tool, outline in (("paint-positive", at.standing_area), ("paint-negative", at.keep_out)):
        designer.pick_tool(tool)
        designer.drag_through(*outline, outline[0])
    handle, stand, _ = designer.obj.surfaces
    assert [s.kind for s in designer.obj.surfaces] == ["interaction", "positive", "negative"]
    assert (handle.part, stand.part) == (door.id, None)

    designer.click_in_outliner(door.id)
    designer.show_panel("Properties")
    designer.type_in("Tried value", f"{math.degrees(door.joint.open_value)}")
    viewport.look_from((-0.6, -2.0, 1.9), at.shelf)
    designer.pick_tool("slot")
    designer.click_at(at.shelf)
    designer.choose("Holds", "Apple (sample)")
    (slot,) = designer.obj.slots

    new_action(designer, "snack")
    for kind, cells in [
        ("transfer", {"target": stand.name}),
        ("move", {"target": handle.name}),
        ("grasp", {"target": handle.name}),
        ("move", {"target": door.name}),
        ("release", {}),
        ("move", {"target": slot.name}),
        ("grasp", {"target": slot.name}),
        ("expel", {"target": slot.name}),
        ("move", {"target": "Mouth"}),
        ("ingest", {}),
    ]:
        add_step(designer, kind, **cells)
    recording = play_to_the_end(designer)

    assert recording.failure is None
    assert {"transfer", "move", "grasp", "expel", "ingest"} <= set(recording.basic_actions)
    fridge, apple = designer.workspace.frame.objects
    assert abs(fridge.joints[door.id]) > math.radians(80)
    assert apple.placed() == []

    saved, exported = tmp_path / "mine.synoptic", tmp_path / "mine.glb"
    with designer.answering(choose_file(saved)):
        designer.keys("Ctrl+S")

    def without_trials(designer, dialog):
        designer.choose("Poses", "None")
        accept(designer, dialog)

    with designer.answering(without_trials, choose_file(exported)):
        designer.keys("Ctrl+E")
    made = designer.obj
    designer.keys("Ctrl+W")
    for reopened in (saved, exported):
        designer.open(reopened)
        assert designer.obj == made
        assert designer.obj is not made
    assert synoptic.rehearse(designer.obj, recording.plan).events == recording.events


def follow_checklist(designer, name):
    designer.click(designer.tab.templates.findChildren(QAbstractButton, name)[-1])


def finish_with_derived_surfaces(designer, handle):
    follow_checklist(designer, "paint:role_handle")
    designer.click_at(handle)
    follow_checklist(designer, "derive:role_keep_out")
    follow_checklist(designer, "derive:role_stand")
    recording = play_to_the_end(designer)
    assert recording.failure is None
    assert recording.states == {"Door State": "Open"}
    assert [bool(surface.derived) for surface in designer.obj.surfaces] == [False, True, True]
    assert designer.gestures <= 15
    return recording


def moved_m(recording, part_id):
    """How far the part's vertices have gone, at most."""
    first, last = (recording.frames[index].objects[0] for index in (0, -1))
    points = np.vstack([mesh.vertices() for mesh in first.placed() if mesh.part == part_id])
    return np.linalg.norm(
        transform_points(last.part_to_world(part_id), points) - points, axis=1
    ).max()


@pytest.mark.drawn
def test_door_kenney_plays_within_15_gestures(designer):
    import_mesh(designer, asset("door-kenney"), "2.1")
    designer.show_panel("Templates")
    follow_checklist(designer, "template:door")
    follow_checklist(designer, "joint:role_leaf")
    designer.click_at((0.43, -0.06, 1.2))
    recording = finish_with_derived_surfaces(designer, (-0.33, -0.118, 1.0))
    assert (moved_m(recording, "door") > 1, moved_m(recording, "doorway")) == (True, 0)


@pytest.mark.slow
def test_fridge_aws_plays_within_15_gestures(designer):
    import_mesh(designer, asset("fridge-aws"), "1.94")
    designer.pick_tool("make-part")
    designer.click_at((0.25, -0.35, 0.6))
    designer.show_panel("Templates")
    follow_checklist(designer, "template:fridge")
    follow_checklist(designer, "joint:role_leaf")
    designer.click_at((0.515, -0.34, 1.0))
    recording = finish_with_derived_surfaces(designer, (0.05, -0.41, 1.1))
    body, door = designer.obj.parts
    assert (moved_m(recording, door.id) > 0.6, moved_m(recording, body.id)) == (True, 0)


@pytest.mark.slow
def test_a_door_that_is_welded_to_its_frame_plays_within_15_gestures(designer, tmp_path):
    import_mesh(designer, meshes.write_welded_door(tmp_path / "door.obj"), "2.2")
    designer.pick_tool("cut")
    designer.drag_through((-0.44, -0.02, 2.08), (0.44, -0.02, 0.02))
    designer.keys("Return")
    designer.show_panel("Templates")
    follow_checklist(designer, "template:door")
    follow_checklist(designer, "joint:role_leaf")
    designer.click_at((0.43, -0.02, 1.2))
    recording = finish_with_derived_surfaces(designer, (-0.378, -0.105, 1.03))
    frame, leaf = designer.obj.parts
    assert (moved_m(recording, leaf.id) > 1, moved_m(recording, frame.id)) == (True, 0)
