import numpy as np
import pytest

from synoptic.errors import Cancelled
from synoptic.formats.gltf.builder import GltfBuilder
from synoptic.formats.gltf.transforms import Z_UP_TO_Y_UP, in_gltf_axes
from synoptic.formats.importing import ImportOptions, import_mesh, read_mesh
from synoptic.formats.native import load, save
from synoptic.geometry.boxes import Box
from synoptic.geometry.frames import scaling, translation
from synoptic.geometry.mesh import Mesh, bounds
from synoptic.geometry.primitives import box
from synoptic.model import Draft, Joint, Part, Patch, Role, Slot, Surface, SynopticObject
from synoptic.model.edits.parts import add_part, make_part, merge_parts
from synoptic.model.edits.transform import transform
from synoptic.model.integrity import first_fault
from synoptic.rigging.cutouts import cut_out, hollow_out
from synoptic.rigging.reimport import replace_mesh, source_changed
from tests.assets import asset
from tests.parts.building import cut_by_plane

BODY = box((-0.4, -0.25, 0), (0.4, 0.3, 1.6))
DOOR = box((-0.38, -0.3, 0.1), (0.38, -0.25, 1.5))
TALLER_BODY = box((-0.4, -0.25, 0), (0.4, 0.3, 1.7))
SOLID = box((-0.4, -0.3, 0), (0.4, 0.3, 1.6))
TALLER_SOLID = box((-0.4, -0.3, 0), (0.4, 0.3, 1.7))
HINGE = Joint("hinge", (-0.38, -0.3, 0.0), (0.0, 0.0, 1.0), (-1.5, 0.0))


def together(*meshes):
    triangles = np.concatenate([mesh.vertices[mesh.faces] for mesh in meshes])
    return Mesh(triangles, np.arange(3 * len(triangles)))


@pytest.fixture
def write(tmp_path):
    def write(offset=(0, 0, 0), **nodes):
        builder = GltfBuilder()
        for name, mesh in nodes.items():
            stored = builder.add_mesh(mesh.transformed(Z_UP_TO_Y_UP))
            builder.add_node(name, matrix=in_gltf_axes(translation(offset)), mesh=stored)
        (tmp_path / "model.glb").write_bytes(builder.to_glb())
        return tmp_path / "model.glb"

    return write


def rig(draft, part_id):
    draft.update(draft.obj.get(Part, part_id), joint=HINGE)
    corners = [(0.2, -0.3, 0.8), (0.3, -0.3, 0.8), (0.3, -0.3, 1.0), (0.2, -0.3, 1.0)]
    patch = Patch.from_arrays(corners, [[0, 1, 2], [0, 2, 3]])
    grip = draft.add(Surface, "Grip", kind="interaction", part=part_id, patches=(patch,))
    floor = Patch.from_arrays([(0, -2, 0), (1, -2, 0), (0, -1, 0)], [[0, 1, 2]])
    draft.add(Surface, "Stand", kind="positive", part=part_id, patches=(floor,))
    draft.add(Role, "Grip", kind="interaction", targets=(grip.id,))
    draft.add(Slot, "Rack", point=(0.0, -0.25, 0.5), part=part_id)
    return draft


def again(draft, path, options=None):
    """The names of the surfaces adrift, having checked that all but meshes was kept."""
    before = draft.obj
    lost = replace_mesh(draft, read_mesh(path), options)
    after = draft.obj
    assert first_fault(after) is None
    assert (after.surfaces, after.slots, after.roles) == (
        before.surfaces,
        before.slots,
        before.roles,
    )
    assert {p.id: p.joint for p in after.parts if p.joint} == {
        p.id: p.joint for p in before.parts if p.joint
    }
    return [surface.name for surface in lost]


def placed(draft, part_id):
    return [each for each in draft.obj.placed() if each.part == part_id]


def fills(draft, part_id, mesh):
    corners = [mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)]
    return np.allclose(bounds(placed(draft, part_id)), corners, atol=1e-5)


def volume(draft, part_id):
    return sum(np.linalg.det(each.triangles()).sum() / 6 for each in placed(draft, part_id))


def test_a_change_is_noticed_after_the_folder_has_moved(write, tmp_path):
    folder = tmp_path / "first"
    folder.mkdir()
    save(import_mesh(write(body=BODY).rename(folder / "m.glb")), folder / "a.synoptic")
    assert str(tmp_path) not in (folder / "a.synoptic").read_text()
    obj = load((folder := folder.rename(tmp_path / "second")) / "a.synoptic")
    assert not source_changed(obj)
    write(body=TALLER_BODY).replace(folder / "m.glb")
    assert source_changed(obj)
    (folder / "m.glb").unlink()
    assert not source_changed(obj)


def test_the_same_file_changes_nothing(write):
    draft = Draft(import_mesh(path := write(body=SOLID)))
    rig(draft, cut_out(draft, "body", Box.around(DOOR.vertices)).id)
    before = draft.obj
    assert again(draft, path) == []
    assert draft.obj == before


@pytest.mark.parametrize(("body", "door"), [("body", "door"), ("mesh_2", "mesh_1")])
def test_parts_are_matched_by_name_or_else_by_geometry(write, body, door):
    draft = rig(Draft(import_mesh(write(body=BODY, door=DOOR))), "door")
    wider = box((-0.39, -0.3, 0.1), (0.39, -0.25, 1.52))
    assert again(draft, write(**{door: wider, body: TALLER_BODY})) == []
    assert len(draft.obj.parts) == 2
    assert fills(draft, "body", TALLER_BODY) and fills(draft, "door", wider)


def test_a_surface_that_is_left_behind_is_listed(write):
    draft = rig(Draft(import_mesh(write(body=BODY, door=DOOR))), "door")
    narrow = box((-0.38, -0.3, 0.1), (0.1, -0.25, 1.5))
    assert again(draft, write(body=BODY, door=narrow)) == ["Grip"]


@pytest.mark.parametrize("offset", [(0, 0, 0), (-0.5, 0, 0.3)])
def test_a_piece_that_was_split_off_is_split_off_again(write, offset):
    draft = Draft(import_mesh(write(all=together(BODY, DOOR))))
    rig(draft, make_part(draft, {"all": np.arange(24) >= 12}, "Door").id)
    lost = again(draft, write(offset, all=together(DOOR, TALLER_BODY)))
    assert lost == (["Grip"] if any(offset) else [])
    assert fills(draft, "door", DOOR.transformed(translation(offset)))
    assert [part.triangles for part in draft.obj.parts] == [12, 12]


def test_a_piece_that_has_become_a_node_keeps_its_part(write):
    draft = Draft(import_mesh(write(all=together(BODY, DOOR))))
    rig(draft, make_part(draft, {"all": np.arange(24) >= 12}, "Door").id)
    assert again(draft, write(all=TALLER_BODY, leaf=DOOR)) == []
    assert len(draft.obj.parts) == 2
    assert fills(draft, "door", DOOR) and fills(draft, "all", TALLER_BODY)


def test_nodes_that_were_joined_are_told_apart(write):
    draft = rig(Draft(import_mesh(write(body=BODY, door=DOOR))), "door")
    assert again(draft, write(body=together(TALLER_BODY, DOOR))) == []
    assert fills(draft, "door", DOOR) and fills(draft, "body", TALLER_BODY)


def test_a_cut_and_a_hollow_are_made_again(write):
    draft = Draft(import_mesh(write(body=SOLID)))
    rig(draft, cut_out(draft, "body", Box.around(DOOR.vertices).with_side(1, 0, -0.4)).id)
    hollow_out(draft, "body", Box.around([(-0.34, -0.252, 0.14), (0.34, 0.26, 1.46)]))
    body_volume = volume(draft, "body")
    assert again(draft, write(body=TALLER_SOLID)) == []
    assert fills(draft, "door", DOOR)
    assert volume(draft, "door") == pytest.approx(0.76 * 0.05 * 1.4, rel=1e-4)
    assert volume(draft, "body") == pytest.approx(body_volume + 0.8 * 0.6 * 0.1, rel=1e-4)


def test_a_niche_that_the_artist_filled_stays_filled(write):
    draft = Draft(import_mesh(write(body=SOLID)))
    niche = Box.around([(-0.2, -0.31, 0.5), (0.2, 0, 0.8)])
    hollowed = hollow_out(draft, "body", niche).shapes[0]
    draft = Draft(import_mesh(write(body=hollowed.mesh.transformed(hollowed.to_object))))
    again(draft, write(body=SOLID))
    assert volume(draft, "body") == pytest.approx(0.8 * 0.6 * 1.6)


def test_a_door_cut_after_scaling_comes_back_at_that_scale(write):
    draft = Draft(import_mesh(write(body=SOLID)))
    transform(draft, ["body"], scaling(2))
    cut_out(draft, "body", Box.around(2 * DOOR.vertices).with_side(1, 0, -1))
    again(draft, write(body=TALLER_SOLID))
    assert fills(draft, "door", DOOR.transformed(scaling(2)))
    assert fills(draft, "body", TALLER_SOLID.transformed(scaling(2)))


def test_a_slanting_cut_is_made_again(write):
    draft = Draft(import_mesh(write(body=SOLID)))
    cut_by_plane(draft, "body", (0, 0, 0.4), (0.3, 0.2, -1), "Foot")
    again(draft, write(body=TALLER_SOLID))
    assert volume(draft, "foot") == pytest.approx(0.8 * 0.6 * 0.4, rel=1e-3)
    assert volume(draft, "body") == pytest.approx(0.8 * 0.6 * 1.3, rel=1e-3)


def test_moves_merges_deletions_and_blocks_are_kept(write):
    crate, lid = box((0, 0, 1.6), (0.1, 0.1, 1.7)), box((-0.3, 0, 1.6), (-0.2, 0.1, 1.7))
    draft = Draft(import_mesh(write(body=BODY, door=DOOR, crate=crate, lid=lid)))
    draft.remove("crate")
    merge_parts(draft, "door", ["lid"])
    transform(draft, ["body", "door"], scaling(2))
    block = add_part(draft, "Block", box((2, 2, 0), (3, 3, 1)))
    knob = box((0.3, -0.35, 1.0), (0.33, -0.3, 1.03))
    again(draft, write(body=TALLER_BODY, door=DOOR, crate=knob, lid=lid, knob=knob))
    assert [part.id for part in draft.obj.parts] == ["body", "door", "block", "knob"]
    assert fills(draft, "body", TALLER_BODY.transformed(scaling(2)))
    assert fills(draft, "knob", knob.transformed(scaling(2)))
    assert draft.obj.by_id["door"].triangles == 24
    assert draft.obj.by_id["block"] == block


def test_a_part_whose_node_is_gone_stays_only_if_it_is_used(write):
    flag = box((0, 0, 1.6), (0.02, 0.02, 2.4))
    draft = rig(Draft(import_mesh(write(body=BODY, door=DOOR, flag=flag))), "door")
    assert again(draft, write(body=BODY)) == ["Grip"]
    assert [(part.id, part.triangles) for part in draft.obj.parts] == [("body", 12), ("door", 0)]


def test_a_block_out_gives_way_to_the_real_mesh(write):
    draft = Draft(SynopticObject("Sketch"))
    add_part(draft, "Body", BODY)
    rig(draft, add_part(draft, "Door", DOOR).id)
    rounded = box((-0.38, -0.3, 0.1), (0.38, -0.25, 1.5), radius=0.01)
    huge = {"a": rounded.transformed(scaling(100)), "b": BODY.transformed(scaling(100))}
    assert again(draft, write(**huge), ImportOptions(height_m=1.6)) == []
    assert [part.triangles for part in draft.obj.parts] == [12, len(rounded.faces)]


def test_it_can_be_cancelled(write):
    def cancel(_share, _doing):
        raise Cancelled

    draft = Draft(import_mesh(write(body=BODY)))
    with pytest.raises(Cancelled):
        replace_mesh(draft, read_mesh(write(body=TALLER_BODY)), None, cancel)


@pytest.mark.parametrize(
    ("first", "second"), [("fridge-kaykit", "obj-negative-indices"), ("fridge-kenney", "obj-crlf")]
)
def test_the_same_fridge_from_another_format(first, second):
    options = ImportOptions(height_m=1.8)
    draft = Draft(import_mesh(asset(first), options))
    corners = {part.id: bounds(placed(draft, part.id)) for part in draft.obj.parts}
    again(draft, asset(second), options)
    assert [part.id for part in draft.obj.parts] == list(corners)
    for part_id, old in corners.items():
        assert bounds(placed(draft, part_id)) == pytest.approx(old, abs=1e-3)
