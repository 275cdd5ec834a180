import json
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner

from synoptic.cli import main
from synoptic.formats.native import load, save
from tests.formats.objects import cupboard


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trimesh.creation.box((600, 400, 800)).export("crate.stl")
    save(cupboard(), "cupboard.synoptic")


def synoptic(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_new_then_info():
    assert synoptic("new crate.stl -o a.synoptic --units mm --up y --mount 1").exit_code == 0
    facts = json.loads(synoptic("info a.synoptic --json").stdout)
    assert (facts["name"], facts["format_version"], facts["triangles"]) == ("crate", 1, 12)
    assert facts["area"] == pytest.approx(2 * (0.24 + 0.48 + 0.32))
    assert np.allclose(facts["bounds"], [(-0.3, -0.4, 1), (0.3, 0.4, 1.4)])
    assert np.allclose(np.dot(facts["import_transform"], (300, 200, 400, 1)), (0.3, -0.4, 1.4, 1))
    assert facts["parts"] == [
        {"id": "crate", "name": "crate", "parent": None, "triangles": 12, "joint": None}
    ]


def test_new_doubts_a_size_that_nobody_chose():
    assert "suits millimetres" in synoptic("new crate.stl -o a.synoptic").stderr
    assert load("a.synoptic").bounds[1, 2] == pytest.approx(0.8)
    trimesh.creation.box((6, 9, 4)).export("crate.glb")
    assert "--height 0.9" in synoptic("new crate.glb -o a.synoptic").stderr
    assert load("a.synoptic").bounds[1, 2] == pytest.approx(9)
    assert not synoptic("new crate.stl -o a.synoptic --height 0.8").stderr


@pytest.mark.slow
def test_an_export_has_the_same_facts_and_can_be_an_object_again():
    assert synoptic("export cupboard.synoptic -o out.glb").exit_code == 0
    facts = json.loads(synoptic("info out.glb --json").stdout)
    assert facts == json.loads(synoptic("info cupboard.synoptic --json").stdout)
    hinge = {"type": "hinge", "point": [-0.4, -0.3, 0], "axis": [0, 0, 1], "limits": [-1.5, 0]}
    assert facts["parts"][1]["joint"] == hinge
    assert facts["surfaces"][0]["area"] == pytest.approx(0.02)
    assert facts["actions"] == ["open"]
    assert "hinged from -86° to 0°" in synoptic("info out.glb").stdout
    synoptic("new out.glb -o back.synoptic")
    assert load("back.synoptic") == cupboard()


def test_validate_reports_every_file_and_exits_by_the_worst():
    synoptic("new crate.stl -o door.synoptic --height 2 --template door")
    warned = synoptic("validate cupboard.synoptic")
    assert (warned.exit_code, "warning" in warned.stdout) == (0, True)
    assert synoptic("validate door.synoptic cupboard.synoptic").exit_code == 1
    result = synoptic("validate gone.synoptic door.synoptic cupboard.synoptic --json")
    gone, door, sound = json.loads(result.stdout)["files"]
    assert (result.exit_code, gone["ok"], door["ok"], sound["ok"]) == (2, False, False, True)
    assert "does not exist" in gone["error"]
    assert door["problems"][0]["code"] == "unbound-role"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("info gone.synoptic --json", "does not exist"),
        ("info .", "is a folder"),
        ("new crate.stl -o crate.stl", "must end in .synoptic"),
        ("new crate.stl -o a.synoptic --height -2", "more than 0 m"),
        ("new crate.stl -o a.synoptic --units yards", "yards"),
        ("new crate.stl -o a.synoptic --template rocket", "Choose from door"),
        ("new crate.stl -o nowhere/a.synoptic", "folder does not exist"),
        ("new cupboard.synoptic -o a.synoptic --height 2", "is an object"),
        ("export cupboard.synoptic -o a.txt", "must end in .glb"),
        ("paint", "No such command"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_writes_nothing(line, cause, tmp_path):
    before = set(tmp_path.iterdir())
    result = synoptic(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert set(tmp_path.iterdir()) == before


def test_help_loads_no_geometry_library():
    command = [sys.executable, "-X", "importtime", "-m", "synoptic", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "validate" in result.stdout and "click" in result.stderr
    assert "numpy" not in result.stderr
