"""Other people's files, against figures that other programs measured."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from synoptic.errors import FileError
from synoptic.exporting import export
from synoptic.formats.importing import TO_Z_UP, ImportOptions, build_object, read_mesh
from synoptic.formats.native import load, save
from synoptic.formats.opening import open_object
from synoptic.formats.proposing import propose
from synoptic.geometry.frames import rotation, transform_directions, transform_points
from synoptic.geometry.mesh import triangle_areas
from synoptic.model import Joint
from synoptic.model.integrity import first_fault
from tests.assets import FACTS, asset
from tests.shares import one_in

ALL = {
    k: v for group in ("objects", "formats", "characters") for k, v in FACTS.get(group, {}).items()
}
JOINTED = [name for name, facts in ALL.items() if facts.get("joints")]


def materials(obj):
    return [shape.mesh.material for part in obj.parts for shape in part.shapes]


@pytest.mark.parametrize("name", one_in(4, ALL))
def test_it_matches_the_facts_and_survives_both_files(name, tmp_path):
    facts, scene = ALL[name], read_mesh(asset(name))
    obj = build_object(scene, ImportOptions(up=facts.get("up")))
    assert first_fault(obj) is None
    triangles = np.concatenate([placed.triangles() for placed in obj.placed()])
    if facts.get("primitives"):
        assert len(triangles) >= facts["triangles"] + 12 * facts["primitives"]
    else:
        assert len(triangles) == facts["triangles"]
    if "area" in facts:
        assert triangle_areas(triangles).sum() == pytest.approx(facts["area"], rel=1e-4)
    in_file = transform_points(np.linalg.inv(obj.source.to_object), triangles.reshape(-1, 3))
    in_file *= scene.metres_per_unit or 1
    assert np.ptp(in_file, axis=0) == pytest.approx(facts["extent"], abs=1e-4)
    if "bounds_min" in facts:
        assert in_file.min(axis=0) == pytest.approx(facts["bounds_min"], abs=1e-4)
        assert obj.bounds[1, 2] == pytest.approx(
            facts["extent"]["xyz".index(facts["up"])], abs=1e-4
        )
    assert bool(scene.warnings) == (name in ("obj-missing-mtl", "door-robosuite"))
    save(obj, tmp_path / "a.synoptic")
    export(obj, tmp_path / "a.glb")
    assert load(tmp_path / "a.synoptic") == obj == open_object(tmp_path / "a.glb")


@pytest.mark.parametrize(
    "name", ["fridge-kaykit", "gltf-meshopt", "gltf-draco-quantized", "gltf-quantized"]
)
def test_packing_changes_neither_the_parts_nor_the_paint(name):
    obj, plain = open_object(asset(name)), open_object(asset("gltf-base64"))
    tree = {(part.name, part.parent) for part in obj.parts}
    assert tree == {
        ("fridge_A", None),
        ("fridge_A_door_top", "fridge_a"),
        ("fridge_A_door_bottom", "fridge_a"),
    }
    for part in obj.parts:
        uv, plain_uv = part.shapes[0].mesh.uv, plain.by_id[part.id].shapes[0].mesh.uv
        assert uv.min(axis=0) == pytest.approx(plain_uv.min(axis=0), abs=2e-3)
        assert uv.max(axis=0) == pytest.approx(plain_uv.max(axis=0), abs=2e-3)


@pytest.mark.parametrize(
    "name",
    ["oven-kaykit", "fridge-aws", "mug-ycb", "chair-kaykit", "gltf-percent20", "door-dungeon"],
)
def test_textures_are_found(name):
    assert all(material.texture for material in materials(open_object(asset(name))))


def test_fbx_keeps_its_tree_pivots_and_colours():
    obj = open_object(asset("door-kenney"))
    frame, leaf = obj.parts
    assert (frame.name, leaf.name, leaf.parent) == ("doorway", "door", frame.id)
    assert np.subtract(leaf.pivot, frame.pivot) == pytest.approx((-0.2835, -0.4455, 0), abs=1e-4)
    assert materials(obj)[0].color == pytest.approx((0.780, 0.320, 0.128, 1), abs=1e-3)


def test_fbx_with_a_curve_and_a_name_in_a_windows_encoding(tmp_path):
    data = asset("door-kenney").read_bytes().replace(b'Model::door"', b'Model::T\xfcr"')
    curve = (
        b'Geometry: 1, "Geometry::", "Line" {\nPoints: *6 {\na: 0,0,0,1,1,1\n}\n'
        b'PointsIndex: *2 {\na: 0,-2\n}\n}\nModel: 2, "Model::cable", "Line" {\nVersion: 232\n}\n'
    )
    data = re.sub(rb"\nObjects: +{", lambda found: found[0] + b"\n" + curve, data)
    data = re.sub(rb"\nConnections: +{", rb'\g<0>\nC: "OO",2,0\nC: "OO",1,2\n', data)
    assert curve in data
    (tmp_path / "a.fbx").write_bytes(data)
    assert [part.name for part in open_object(tmp_path / "a.fbx").parts] == ["doorway", "Tür"]


def test_a_mirrored_copy_still_faces_outward():
    volumes = [
        np.linalg.det(placed.triangles() - placed.vertices().mean(axis=0)).sum()
        for placed in open_object(asset("gltf-negative-scale")).placed()
    ]
    assert sorted(volumes)[::2] == pytest.approx(sorted(volumes)[1::2], rel=1e-3)


@pytest.mark.parametrize("name", JOINTED)
def test_joints_match_the_facts_at_any_size_and_turn(name):
    scene = read_mesh(asset(name))
    obj = build_object(scene, ImportOptions(turn_rad=1.0, units="ft", mount_m=0.3))
    to_file = np.linalg.inv(obj.source.to_object)
    joints = {part.name: part.joint for part in obj.parts if part.joint}
    assert joints.keys() == {truth["body"] for truth in ALL[name]["joints"]}
    for truth in ALL[name]["joints"]:
        joint = joints[truth["body"]]
        assert joint.type == truth["type"]
        assert transform_points(to_file, joint.point) == pytest.approx(truth["point"], abs=1e-4)
        assert transform_directions(to_file, joint.axis) == pytest.approx(truth["axis"], abs=1e-4)
        limits = np.divide(joint.limits, 0.3048 if joint.type == "slide" else 1)
        assert limits == pytest.approx(truth.get("limits_standalone", truth["limits"]), abs=1e-5)
    assert any("look like radians" in each for each in scene.warnings) == (name == "door-robosuite")


@pytest.mark.parametrize("name", FACTS.get("objects", {}))
def test_the_proposal_stands_it_up_at_about_its_real_height(name):
    facts, scene = ALL[name], read_mesh(asset(name))
    options = propose(scene).options
    low, high = build_object(scene, options).bounds[:, 2]
    assert (options.up or scene.up) == facts["up"]
    assert 0.7 < (high - low) / facts["real_height_m"] < 1.45
    assert (low > 0.5) == (name in ("cabinet-mujoco", "microwave-mujoco", "door-robosuite"))


@pytest.mark.parametrize(
    ("name", "true_turn"),
    [
        *((name, math.pi) for name in ("fridge-kenney", "drawers-kenney", "fridge-abe")),
        *((name, 0) for name in ("fridge-kaykit", "fridge-aws", "oven-kaykit", "chair-kaykit")),
        *((name, 0) for name in ("desk-mujoco", "cabinet-mujoco", "microwave-mujoco")),
    ],
)
def test_the_front_is_found_whichever_way_it_faces(name, true_turn):
    scene = read_mesh(asset(name))
    for quarters in range(4):
        spin = rotation(TO_Z_UP[scene.up][2, :3], quarters * math.pi / 2)
        turn = propose(turned(scene, spin)).options.turn_rad
        assert math.cos(turn + quarters * math.pi / 2 - true_turn) == pytest.approx(1), quarters


def turned(scene, spin):
    def moved(node):
        joint = node.joint and Joint(
            node.joint.type,
            transform_points(spin, node.joint.point),
            transform_directions(spin, node.joint.axis),
            node.joint.limits,
        )
        return replace(node, to_file=spin @ node.to_file, joint=joint)

    return replace(scene, nodes=tuple(map(moved, scene.nodes)))


@pytest.mark.parametrize(
    "name",
    [
        "door-kenney",
        "oven-kaykit",
        "door-aws",
        "gltf-draco",
        "gltf-base64",
        "stl-ascii",
        "stl-binary-solid",
        "ply-big-endian",
        "3mf",
        "fridge-abe",
        "door-robosuite",
    ],
)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_truncated_file_is_called_that(name, share, tmp_path):
    data = asset(name).read_bytes()
    (path := tmp_path / asset(name).name).write_bytes(data[: int(len(data) * share)])
    with pytest.raises(FileError, match="is truncated"):
        read_mesh(path)
