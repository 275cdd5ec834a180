import math

import numpy as np
import pytest

from synoptic import ImportOptions, Joint, Patch, Step, edits, import_mesh, shapes
from synoptic.agent.body import Body
from synoptic.agent.envelope import highest_reach_m
from synoptic.agent.skeleton import BONE
from synoptic.model.edits.parts import add_part
from tests.agent.scenes import Scene, assert_sound, poses, skin_at, ticks_of, way_of
from tests.assets import asset


def wall():
    scene = Scene()
    return scene, scene.box((-1, 0, 0), (1, 0.1, 2.6)), Step("transfer", role=scene.level(0, -0.5))


def arrival(recording, index=0):
    return ticks_of(recording, "step-done", "move")[index] - 1


@pytest.mark.parametrize(("height", "share"), [(1.2, 0.12), (2.0, 0.12), (1.2, 1.21), (1.75, 1.21)])
def test_it_crouches_for_what_is_low_and_tiptoes_for_what_is_high(height, share):
    scene, part, walk = wall()
    pad = scene.front(0, share * height, part, half=0.02)
    recording = scene.run(walk, Step("move", role=pad), height=height)
    assert_sound(recording)
    hips = way_of(recording, "Hips")[:, 2] / height
    rise = hips[arrival(recording)] - hips[0]
    assert rise > 0.005 if share > 1 else rise < -0.1
    assert hips[-1] == pytest.approx(hips[0], abs=0.003)


def test_too_high_is_a_failure_with_both_heights():
    scene, part, walk = wall()
    pad = scene.front(0, 2.0, part, name="Handle")
    failure = scene.run(walk, Step("move", role=pad), height=1.2).failure
    assert failure.code == "out-of-reach"
    reach_m = highest_reach_m(Body(1.2))
    assert failure.sentence == f"Handle is 1.92 m up; a 1.20 m agent reaches {reach_m:.2f} m."


def test_it_does_not_cross_the_room_to_touch_something():
    scene, part, _ = wall()
    failure = scene.run(Step("move", role=scene.front(0, 1, part)), start=(0, -4)).failure
    assert failure.code == "out-of-reach" and "too far" in failure.sentence


def test_a_covered_surface_has_no_room():
    scene, part, walk = wall()
    scene.box((-0.4, -0.04, 0.6), (0.4, -0.015, 1.4))
    assert scene.run(walk, Step("move", role=scene.front(0, 1, part))).failure.code == "no-room"


def test_the_palm_arrives_along_the_normal_or_the_approach_after_the_eyes():
    for approach in (None, (0.0, 1.0, -1.0)):
        scene, part, walk = wall()
        recording = scene.run(walk, Step("move", role=scene.front(0, 1.3, part, approach=approach)))
        assert_sound(recording)
        end = arrival(recording)
        palm = skin_at(recording, "right_palm")[0][: end + 1]
        last = palm[-1] - palm[np.linalg.norm(palm - palm[-1], axis=1) > 0.025][-1]
        wanted = np.array(approach or (0, 1, 0))
        assert last @ wanted / np.linalg.norm(last) / np.linalg.norm(wanted) > 0.85
        eye = poses(recording)[end - 30, BONE["RightEye"]]
        sight = palm[-1] - eye[:3, 3]
        assert eye[:3, 1] @ sight / np.linalg.norm(sight) > 0.95


def test_duration_and_easing_set_the_pace():
    halfway = {}
    for easing in ("ease_in", "ease_out"):
        scene, part, walk = wall()
        pad = scene.front(0, 1.2, part)
        recording = scene.run(walk, Step("move", role=pad, duration_s=2.0, easing=easing))
        start, end = ticks_of(recording, "step-started", "move")[0], arrival(recording)
        assert end - start == pytest.approx(120, abs=2)
        wrist = way_of(recording, "RightHand")
        halfway[easing] = np.linalg.norm(wrist[start + 60] - wrist[end])
    assert halfway["ease_in"] > 1.5 * halfway["ease_out"]


def test_a_surface_says_how_readily_the_spine_bends():
    upright = {}
    for spine in (0.0, 1.0):
        scene, part, walk = wall()
        recording = scene.run(walk, Step("move", role=scene.front(0, 0.6, part, spine=spine)))
        upright[spine] = poses(recording)[arrival(recording), BONE["UpperChest"], 2, 1]
    assert upright[0.0] > upright[1.0] + 0.1


def test_a_fingertip_presses_a_button():
    scene, part, walk = wall()
    travel = Joint("slide", (0, 0, 0), (0, 1, 0), (0, 0.01))
    button = scene.box((-0.012, -0.015, 1.19), (0.012, 0, 1.21), part, travel)
    top = scene.front(0, 1.2, button, y=-0.015, half=0.006, hand="press")
    recording = scene.run(
        walk, Step("move", role=top), Step("move", role=scene.role(button), travel=1)
    )
    assert_sound(recording)
    tip = skin_at(recording, "right_fingertip")[0][arrival(recording, 1)]
    assert tip == pytest.approx((0, -0.005, 1.2), abs=0.008)


def test_the_wrist_turns_a_knob_while_the_feet_stay_put():
    scene, part, walk = wall()
    ball = [(0.028 * math.sin(a), 0.06 - 0.024 * math.cos(a)) for a in np.linspace(0.4, math.pi, 9)]
    at = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 1.0], [0, 0, 0, 1]])
    mesh = shapes.lathe([(0, 0), (0.01, 0), *ball], sides=16).transformed(at)
    knob = add_part(scene.draft, "Knob", mesh, parent_id=part.id)
    scene.draft.update(knob, joint=Joint("hinge", (0, 0, 1), (0, 1, 0), (0, math.radians(60))))
    patch = Patch.from_arrays(*shapes.hull(mesh.vertices[mesh.vertices[:, 1] < -0.04]))
    grip = scene.role(edits.add_surface(scene.draft, "Grip", "interaction", [patch], knob.id))
    recording = scene.run(
        walk, Step("grasp", role=grip), Step("move", role=scene.role(knob), travel=1)
    )
    assert_sound(recording)
    held, turned = poses(recording)[
        [ticks_of(recording, "step-done", "grasp")[0], arrival(recording)]
    ]
    hand, foot = BONE["RightHand"], BONE["LeftFoot"]
    cos = (np.trace(held[hand, :3, :3].T @ turned[hand, :3, :3]) - 1) / 2
    assert math.degrees(math.acos(cos)) == pytest.approx(60, abs=3)
    assert np.linalg.norm(held[foot, :3, 3] - turned[foot, :3, 3]) < 0.02


def test_both_hands_work_at_once():
    scene, part, _ = wall()
    right = Step("move", "right_hand", scene.front(0.18, 1.55, part))
    left = Step("move", "left_hand", scene.front(-0.18, 1.55, part))
    recording = scene.run((right, left), Step("attend"), start=(0, -0.45))
    assert_sound(recording)
    assert abs(arrival(recording, 0) - arrival(recording, 1)) < 30
    assert len(recording.frames[arrival(recording, 1) + 5].agents[0].contacts) == 2


@pytest.mark.parametrize("height", [1.2, 1.75])
def test_it_picks_something_off_the_floor(height):
    scene = Scene()
    apple = scene.apple((0, 0, 0))
    steps = Step("transfer", role=apple), Step("grasp", role=apple), Step("expel", role=apple)
    recording = scene.run(*steps, height=height)
    assert_sound(recording)
    assert recording.frames[-1].objects[1].to_world[2, 3] > 0.4 * height


def test_a_foot_kicks_a_can_and_presses_a_pedal():
    scene = Scene()
    can = scene.box((-0.035, 0, 0), (0.035, 0.07, 0.12))
    side = scene.front(0, 0.06, can, half=0.03)
    recording = scene.run(Step("transfer", role=side), Step("move", "foot", side))
    assert_sound(recording)
    toe = skin_at(recording, "right_toe")[0]
    assert toe[arrival(recording)] == pytest.approx((0, 0, 0.06), abs=0.032)
    assert abs(toe[arrival(recording), 1]) < 0.01 and toe[-1, 2] < 0.03

    scene = Scene()
    pedal = scene.box(
        (-0.1, -0.1, 0.08), (0.1, 0.1, 0.1), joint=Joint("slide", (0, 0, 0), (0, 0, -1), (0, 0.05))
    )
    top = scene.level(0, 0, 0.1, 0.05, pedal, "interaction")
    down = Step("move", "foot", scene.role(pedal), travel=1)
    recording = scene.run(Step("transfer", role=top), Step("move", "foot", top), down)
    assert_sound(recording)
    sole = skin_at(recording, "right_sole")[0]
    assert sole[[arrival(recording, 0), arrival(recording, 1)], 2] == pytest.approx(
        (0.1, 0.05), abs=0.01
    )


@pytest.mark.slow
def test_a_real_oven_door_drops_flat_and_the_hand_comes_out_from_under_it():
    scene = Scene(import_mesh(asset("oven-kaykit"), ImportOptions(height_m=0.9)))
    door = scene.draft.obj.parts[-1]
    points = np.vstack([m.vertices() for m in scene.draft.obj.placed() if m.part == door.id])
    low = points.min(axis=0)
    hinge = Joint("hinge", (0.0, low[1] + 0.11, low[2]), (1.0, 0.0, 0.0), (0.0, np.pi / 2))
    edits.set_joint(scene.draft, door.id, hinge)
    bar = Patch.from_arrays(*shapes.hull(points[points[:, 1] < low[1] + 0.045]))
    handle = scene.role(edits.add_surface(scene.draft, "Handle", "interaction", [bar], door.id))
    steps = Step("grasp", role=handle), Step("move", role=handle, travel=1.0), Step("release")
    recording = scene.run(Step("transfer", role=handle), *steps)
    assert_sound(recording)


def test_a_flat_palm_goes_round_to_the_face_that_it_can_push():
    scene = Scene()
    toward_the_agent = Joint("hinge", (-0.45, 0, 0), (0, 0, -1), (0, 0.6))
    leaf = scene.box((-0.45, -0.02, 0.02), (0.45, 0.02, 2), joint=toward_the_agent)
    square = [(0.2, 1.0), (0.38, 1.0), (0.38, 1.3), (0.2, 1.3)]
    faces = [(x, -0.02, z) for x, z in square], [(x, 0.02, z) for x, z in square[::-1]]
    patches = [Patch.from_arrays(face, [(0, 1, 2), (0, 2, 3)]) for face in faces]
    plate = edits.add_surface(scene.draft, "Plate", "interaction", patches, leaf.id)
    pad = scene.role(scene.draft.update(plate, hand="push"))
    swing = Step("move", role=scene.role(leaf), travel=1.0)
    recording = scene.run(Step("transfer", role=pad), Step("move", role=pad), swing)
    assert_sound(recording)
    frame = recording.frames[ticks_of(recording, "step-done", "move")[0]]
    (touch,) = (event for event in frame.events if event.kind == "step-done")
    assert touch.point[1] > 0.02
