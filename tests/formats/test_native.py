import difflib
import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from synoptic.errors import FileError
from synoptic.formats.native import dumps, load, save
from synoptic.formats.opening import open_object
from synoptic.formats.schema import SCHEMA_PATH, schema
from synoptic.geometry.frames import translation
from synoptic.geometry.mesh import Material, Mesh
from synoptic.geometry.primitives import box
from synoptic.model import Draft, Patch, Surface, SynopticObject, Variable
from tests.assets import SAMPLES
from tests.formats.objects import cupboard, picture, thing

FROZEN = Path(__file__).parent / "version_1"


@pytest.fixture
def saved(tmp_path):
    save(cupboard(), tmp_path / "cupboard.synoptic")
    return tmp_path / "cupboard.synoptic"


def sidecar(path):
    (found,) = path.parent.glob("*.glb")
    return found


def test_it_comes_back_equal_and_saves_the_same_bytes(saved):
    obj = load(saved)
    assert obj == cupboard()
    assert obj.variables[0].initial is False
    save(obj, other := saved.with_name("other.synoptic"))
    assert other.read_bytes() == saved.read_bytes() == dumps(obj)
    assert len({path.read_bytes() for path in saved.parent.glob("*.glb")}) == 1


def test_equal_objects_give_equal_bytes():
    patch = Patch(((0, 0, 0), (1, 0, 0), (np.float64(0), 1, 0)), ((0, 1, 2),), (0, 0, 0))
    spelled_out = Surface("s", "S", "positive", patches=(patch,), spine=float("0.5"))
    plain = Surface("s", "S", "positive", patches=(Patch.from_arrays(patch.points, patch.faces),))
    assert len({dumps(SynopticObject("A", surfaces=(s,))) for s in (spelled_out, plain)}) == 1


def test_moving_a_handle_is_a_small_diff_and_leaves_the_meshes_alone(saved):
    before, status = saved.read_text("utf-8").splitlines(), sidecar(saved).stat()
    draft = Draft(load(saved))
    handle = draft.obj.surfaces[0]
    draft.update(handle, patches=(handle.patches[0].transformed(translation((0, 0, 0.1))),))
    save(draft.obj, saved)
    changes = difflib.ndiff(before, saved.read_text("utf-8").splitlines())
    assert sum(line.startswith("+") for line in changes) == 1
    assert (sidecar(saved).stat().st_ino, sidecar(saved).stat().st_mtime_ns) == (
        status.st_ino,
        status.st_mtime_ns,
    )


def test_a_large_patch_is_mostly_numbers():
    random = np.random.default_rng(1)
    patch = Patch.from_arrays(random.random((3000, 3)), random.integers(3000, size=(6000, 3)))
    data = dumps(SynopticObject("A", surfaces=(Surface("s", "S", "positive", patches=(patch,)),)))
    assert len(data) < 1.15 * len(json.dumps(json.loads(data)))
    assert max(map(len, data.splitlines())) < 140


@given(
    st.text(), st.one_of(st.booleans(), st.floats(allow_nan=False, allow_infinity=False), st.text())
)
def test_any_name_and_value_survive_with_no_sidecar(tmp_path_factory, name, value):
    folder = tmp_path_factory.mktemp("names")
    obj = SynopticObject(name, tags=(name,) * 30, variables=(Variable("v", name, value),))
    save(obj, folder / "a.synoptic")
    assert load(folder / "a.synoptic") == obj
    assert [path.name for path in folder.iterdir()] == ["a.synoptic"]


def test_meshes_that_gltf_forbids_come_back_exactly(tmp_path):
    corners, material = np.eye(3), Material(texture=picture(kind="JPEG"))
    for mesh in (
        Mesh(corners, [0, 1, 2], normals=corners * (0, 1, 3), colors=np.full((3, 4), 2.0)),
        Mesh(corners, [0, 1, 2], material=material),
        Mesh(np.random.default_rng(0).random((70_000, 3)), [0, 65_535, 69_999]),
        Mesh([], []),
    ):
        save(thing("Odd", mesh), tmp_path / "a.synoptic")
        assert load(tmp_path / "a.synoptic").parts[0].shapes[0].mesh.key == mesh.key


def test_the_published_schema_is_current():
    published = json.loads(SCHEMA_PATH.read_text("utf-8"))
    assert published == json.loads(json.dumps(schema())), "run: python -m synoptic.formats.schema"


def test_saved_files_keep_to_the_schema(saved):
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA_PATH.read_text("utf-8")))
    validator.check_schema(validator.schema)
    for path in (saved, FROZEN / "cupboard.synoptic", *SAMPLES.glob("*.synoptic")):
        validator.validate(json.loads(path.read_text("utf-8")))
    data = json.loads(saved.read_text("utf-8"))
    data["parts"][1]["joint"]["type"] = "ball"
    assert not validator.is_valid(data)


@pytest.mark.parametrize("name", ["cupboard.synoptic", "exported.glb"])
def test_frozen_version_1_files_still_open(name, tmp_path):
    obj = open_object(FROZEN / name)
    assert [part.triangles for part in obj.parts] == [12, 12, 32]
    assert obj.parts[0].shapes[0].mesh.material.texture.startswith(b"\x89PNG")
    assert obj.parts[1].joint.limits == (-1.5, 0)
    assert (obj.slots[0].content.name, obj.props[0].object.name) == ("Jar", "Key")
    assert obj.transitions[0].trigger.step.markers[0].at == 0.5
    assert obj.source.nodes[0].name == "Body"
    save(obj, tmp_path / "a.synoptic")
    assert load(tmp_path / "a.synoptic") == obj


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text, parse_int=float)).encode(),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    ],
)
def test_other_editors_spellings_open_the_same(saved, respell):
    saved.write_bytes(respell(saved.read_text("utf-8")))
    assert load(saved) == cupboard()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1,', '"version": 1', "syntax error at line 4, column 3"),
        ('"version": 1,', '"version": 1, // one', "line 3, column 17: a comment"),
        ('"version": 1,', '"version": [1,\n],', "line 3, column 16: .*comma"),
        ('  "version": 1,', '<<<<<<< HEAD\n"version": 1,', "merge-conflict marker at line 3"),
        ('"version": 1', '"version": 7, "wings": 2', "version 7.* version 1 "),
        ('"version": 1', '"version": "one"', "no valid format version"),
        ('"format": "synoptic"', '"format": "other"', "not a Synoptic object"),
        ('"parent": "body"', '"parent": "trunk"', "Door.*'trunk'.*no part with that id"),
        ('"parent": "body"', '"parent": "latch"', "inside itself"),
        ('"parent": "body"', '"parent": "Body"', "An id may have only"),
        ('"axis"', '"axes"', r"lacks the required field 'axis' at 'parts\[1\].joint'"),
        ('"hinge"', '"ball"', r"'ball' at 'parts\[1\].joint.type'"),
        ('"capacity": 2', '"capacity": 2, "capacity": 3', "'capacity' twice"),
        ('"yaw_rad": 0.4', '"yaw_rad": NaN', "'NaN' where a number should be, at line"),
        ('"yaw_rad": 0.4', '"yaw_rad": 1e999', "'1e999' where a number"),
        ('"mesh": "', '"mesh": "x', "mistyped: there is no 'x"),
        ('"meshes": "', '"meshes": "../', "twelve letters"),
    ],
)
def test_a_bad_edit_by_hand_is_explained(saved, old, new, message):
    saved.write_text(saved.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(FileError, match=message):
        load(saved)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (picture(), "not a Synoptic object"),
        (b"v 0 0 0\n", "not a Synoptic object"),
        (b"[1, 2]", "not a Synoptic object"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b'{"name": "K\xfcche"}', "line 1 that is not UTF-8"),
        (b'{"a":' * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_what_is_no_object_is_explained(saved, data, message):
    saved.write_bytes(data)
    with pytest.raises(FileError, match=message):
        load(saved)


def test_a_missing_file_and_a_folder_are_explained(tmp_path):
    with pytest.raises(FileError, match="does not exist"):
        load(tmp_path / "a.synoptic")
    with pytest.raises(FileError, match="is a folder"):
        load(tmp_path)


def test_truncation_anywhere_is_called_that(saved):
    data = saved.read_bytes()
    for length in range(1, len(data) - 2, 7):
        saved.write_bytes(data[:length])
        with pytest.raises(FileError, match="is truncated"):
            load(saved)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (Path.unlink, r"missing: 'cupboard\.\w+\.glb'"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"0.9", b"0.8", 1)), "damaged"),
    ],
)
def test_a_lost_sidecar_is_explained_and_saving_mends_it(saved, spoil, message):
    obj, path = load(saved), sidecar(saved)
    spoil(path)
    with pytest.raises(FileError, match=message):
        load(saved)
    save(obj, saved)
    assert load(saved) == obj


def test_a_renamed_copy_keeps_its_meshes_through_later_saves(saved):
    (copy := saved.with_name("backup.synoptic")).write_bytes(saved.read_bytes())
    save(thing("Other", box((0, 0, 0), (1, 1, 1))), saved)
    assert load(copy) == cupboard()


def test_a_sidecar_points_to_its_object(saved):
    with pytest.raises(FileError, match=r"Open the \.synoptic file"):
        open_object(sidecar(saved))


def test_a_template_is_found_after_the_folder_has_moved(tmp_path):
    (folder := tmp_path.resolve() / "first").mkdir()
    link = replace(cupboard().templates[0], source=(folder / "t.synoptic").as_posix())
    save(SynopticObject("A", templates=(link,)), folder / "a.synoptic")
    folder = folder.rename(folder.with_name("second"))
    assert Path(load(folder / "a.synoptic").templates[0].source) == folder / "t.synoptic"


def test_a_newer_file_is_never_overwritten(saved):
    saved.write_bytes(newer := saved.read_bytes().replace(b'"version": 1', b'"version": 2'))
    with pytest.raises(FileError, match=r"version 2.* version 1 "):
        save(cupboard(), saved)
    assert saved.read_bytes() == newer


@pytest.mark.parametrize("fields", [{"mass_centre": (0.0, np.nan, 0.0)}, {"size": -1}])
def test_what_would_not_open_is_not_written(saved, fields):
    with pytest.raises(FileError, match="cannot be written"):
        save(replace(cupboard(), **fields), saved)
    assert load(saved) == cupboard()


def test_saving_into_a_missing_folder_names_the_file(tmp_path):
    with pytest.raises(FileError, match=r"a\.synoptic': its folder does not exist"):
        save(cupboard(), tmp_path / "nowhere" / "a.synoptic")
