import re
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

import synoptic
from scripts import build_samples
from synoptic.behavior.templates import load_template
from tests.assets import ROOT, sample


def test_every_public_name_loads_without_qt():
    program = "import sys; from synoptic import *; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S
    )
    exec("\n".join(examples), {})
    assert (tmp_path / "cupboard-motion.glb").stat().st_size > 0


def test_the_samples_are_what_their_script_builds():
    for name, built in build_samples.samples():
        saved = sample(name)
        assert (saved.roles, saved.states, saved.transitions) == (
            built.roles,
            built.states,
            built.transitions,
        ), name
        assert np.allclose(saved.bounds, built.bounds), name
        areas = [surface.area for surface in built.surfaces]
        assert [surface.area for surface in saved.surfaces] == pytest.approx(areas, rel=0.01), name


def test_the_built_in_templates_are_what_their_script_builds():
    built = dict(build_samples.built_in_templates())
    assert tuple(sorted(built)) == tuple(sorted(synoptic.templates.BUILT_IN))
    for name, obj in built.items():
        assert replace(load_template(name).obj, props=()) == replace(obj, props=()), name
