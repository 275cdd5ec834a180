"""The files that version 1 saved must always open whole. Never write version_1/ again."""

import json
import shutil
from pathlib import Path

import jsonschema
import numpy as np
import pytest

import synoptic
from synoptic import templates
from synoptic.formats.schema import scene_schema, schema

FROZEN = Path(__file__).parent / "version_1"

# A field that the model had lost would be kept as an unknown one, and be saved as before.
pytestmark = pytest.mark.filterwarnings("error::synoptic.errors.FileWarning")


@pytest.fixture
def folder(tmp_path):
    """A copy, so that what is saved beside the frozen files has the same relative paths."""
    return shutil.copytree(FROZEN, tmp_path.resolve() / "version_1")


def data_of(path):
    return json.loads(path.read_text("utf-8"))


def content_of(path):
    """Less the version, and the digests of meshes, which a later version may work out anew."""

    def kept(pairs):
        return {key: value for key, value in pairs if key not in ("version", "mesh", "meshes")}

    return json.loads(path.read_text("utf-8"), object_pairs_hook=kept)


@pytest.mark.parametrize("name", ["every-field", "cupboard", "locker", "swing"])
def test_an_object_keeps_every_value(folder, name):
    synoptic.save(synoptic.open_object(folder / f"{name}.synoptic"), folder / "again.synoptic")
    assert content_of(folder / "again.synoptic") == content_of(FROZEN / f"{name}.synoptic")


def test_a_scene_keeps_every_value(folder):
    scene = synoptic.open_scene(folder / "every-field.synscene")
    synoptic.save_scene(scene, folder / "again.synscene")
    assert content_of(folder / "again.synscene") == content_of(FROZEN / "every-field.synscene")


def test_a_mesh_file_keeps_every_array_and_the_material():
    mesh = synoptic.open_object(FROZEN / "every-field.synoptic").parts[0].shapes[0].mesh
    assert mesh.vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 0.5, 0]]
    assert mesh.faces.tolist() == [[0, 1, 2]]
    assert mesh.normals.tolist() == [[0, 0, 1]] * 3
    assert mesh.uv.tolist() == [[0, 0], [1, 0], [0, 0.25]]
    assert np.array_equal(mesh.colors, np.column_stack([np.eye(3), np.ones(3)]))
    texture = mesh.material.texture
    assert texture.startswith(b"\x89PNG")
    assert mesh.material == synoptic.Material("Paint", (1, 0.5, 0.25, 0.75), 0.125, 0.875, texture)


def test_a_template_still_wires_an_object():
    locker = synoptic.open_object(FROZEN / "locker.synoptic")
    draft = synoptic.Draft(synoptic.SynopticObject("Bare"))
    templates.apply_template(draft, templates.load_template(FROZEN / "swing.synoptic"))
    for table in ("machines", "states", "transitions", "actions"):
        assert getattr(draft.obj, table) == getattr(locker, table)


def test_an_exported_glb_opens_as_the_object_that_it_was_made_from():
    exported = synoptic.open_object(FROZEN / "locker-export.glb")
    assert exported == synoptic.open_object(FROZEN / "locker.synoptic")


def key_paths(data, path=""):
    if isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}/{key}"
            yield from key_paths(value, f"{path}/{key}")
    elif isinstance(data, list):
        for item in data:
            yield from key_paths(item, path)


def test_an_export_still_gives_engines_every_key(tmp_path):
    synoptic.export(synoptic.open_object(FROZEN / "locker.synoptic"), tmp_path / "a.glb", trials=1)
    frozen = set(key_paths(data_of(FROZEN / "locker-export.synopsis.json")))
    assert frozen - set(key_paths(data_of(tmp_path / "a.synopsis.json"))) == set()


def test_a_run_resumes_with_every_kind_of_deed(folder):
    simulation = synoptic.resume_run(folder / "locker.synrun").simulation
    assert simulation.states() == {"Locker/Door State": "Open"}
    synoptic.save_run(simulation, folder / "again.synrun")
    frozen, again = content_of(FROZEN / "locker.synrun"), content_of(folder / "again.synrun")
    assert len(again.pop("places")) == len(frozen.pop("places"))  # a later gait may end elsewhere
    motives = frozen["people"][0].pop("motives")
    assert again["people"][0].pop("motives") == pytest.approx(motives, abs=1e-3)
    assert again == frozen


def fields_in(data, rule, definitions):
    """Each (record, field) of the schema that the data gives a value."""
    if name := rule.get("$ref", "").removeprefix("#/$defs/"):
        record = definitions[name]
        if jsonschema.Draft202012Validator({**record, "$defs": definitions}).is_valid(data):
            for key, value in data.items():
                yield name, key
                yield from fields_in(value, record["properties"][key], definitions)
    for choice in rule.get("anyOf", ()):
        yield from fields_in(data, choice, definitions)
    if isinstance(rule.get("items"), dict) and isinstance(data, list):
        for item in data:
            yield from fields_in(item, rule["items"], definitions)


@pytest.mark.parametrize(("kind", "top"), [("synoptic", "SynopticObject"), ("synscene", "Scene")])
def test_the_frozen_files_use_every_field_of_version_1(kind, top):
    definitions = data_of(FROZEN / f"{kind}.schema.json")["$defs"]
    data = data_of(FROZEN / f"every-field.{kind}")
    data = {key: data[key] for key in data.keys() - {"format", "version", "meshes"}}
    every = {(name, key) for name, record in definitions.items() for key in record["properties"]}
    assert every - set(fields_in(data, {"$ref": f"#/$defs/{top}"}, definitions)) == set()


def narrowings(old, new, place=""):
    """Where a schema has lost a field or a choice, or has changed a default or a range."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            here = f"{place}/{key}"
            if key in ("title", "description", "discriminator") or here == "/properties/version":
                continue
            if key not in new:
                yield here
            elif key == "enum":
                yield from (f"{here}/{choice}" for choice in value if choice not in new[key])
            elif key == "anyOf":
                for choice in value:
                    if all(any(narrowings(choice, other)) for other in new[key]):
                        yield f"{here}/{choice}"
            else:
                yield from narrowings(value, new[key], here)
        if not place.endswith(("/properties", "/$defs")):
            limits = new.keys() - old.keys() - {"title", "description", "default"}
            yield from (f"{place}/{key}" for key in limits)
    elif old != new:
        yield place or "/"


@pytest.mark.parametrize(("kind", "current"), [("synoptic", schema), ("synscene", scene_schema)])
def test_all_that_version_1_allowed_is_allowed_and_means_the_same(kind, current):
    """A file leaves out what is at its default, so no frozen file would show a changed default."""
    frozen = data_of(FROZEN / f"{kind}.schema.json")
    assert list(narrowings(frozen, json.loads(json.dumps(current())))) == []


@pytest.mark.parametrize(
    ("change", "breaks"),
    [
        (lambda step: step["properties"].pop("mouth"), True),
        (lambda step: step["properties"]["easing"].update(default="linear"), True),
        (lambda step: step["properties"]["kind"]["enum"].remove("give"), True),
        (lambda step: step["properties"]["text"].update(maxLength=9), True),
        (lambda step: step["required"].append("limb"), True),
        (lambda step: step["properties"]["kind"]["enum"].append("wave"), False),
        (lambda step: step["properties"].update(gently={"type": "boolean"}), False),
    ],
)
def test_a_break_of_the_schema_is_told_from_an_addition(change, breaks):
    frozen, changed = (data_of(FROZEN / "synoptic.schema.json") for _ in range(2))
    change(changed["$defs"]["Step"])
    assert any(narrowings(frozen, changed)) == breaks
