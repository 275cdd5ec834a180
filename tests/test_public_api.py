import inspect
import re
import subprocess
import sys
import typing

import numpy as np
import pytest
from msgspec.structs import replace

import synoptic
from scripts import build_samples
from synoptic.behavior.templates import load_template
from tests import api_listing
from tests.assets import ROOT, sample


def test_every_public_name_loads_without_qt():
    program = "import sys; from synoptic import *; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


def test_nothing_that_was_promised_has_changed():
    assert list(api_listing.breaks(api_listing.pinned(), api_listing.listing())) == []


def test_all_that_is_public_is_pinned():
    assert api_listing.listing() == api_listing.pinned(), "run: python -m tests.api_listing"


@pytest.mark.parametrize(
    ("now", "is_break"),
    [
        ({}, True),
        ({"f": ["0:b", "1:c=1"]}, True),
        ({"f": ["0:a", "1:c=2"]}, True),
        ({"f": ["0:a", "1:b=0", "2:c=1"]}, True),
        ({"f": ["0:a", "1:c=1", "*:d"]}, True),
        ({"f": ["0:a", "1:c=1", "2:d=0"], "g": []}, False),
    ],
)
def test_a_break_is_told_from_an_addition(now, is_break):
    assert any(api_listing.breaks({"f": ["0:a", "1:c=1"]}, now)) == is_break


def test_the_reference_has_every_public_name_and_only_real_members():
    names = [name.split(".")[-1] for name in api_listing.public_names()]
    assert [name for name in names if f"`{name}`" not in api_listing.REFERENCE] == []
    listing = api_listing.listing()
    assert [name for name, _, _ in api_listing.members() if name not in listing] == []


def classes_in(annotation):
    if inspect.isclass(annotation) and annotation.__module__.startswith("synoptic"):
        yield annotation
    for inner in annotation if isinstance(annotation, list) else typing.get_args(annotation):
        yield from classes_in(inner)


def test_every_type_that_a_caller_passes_is_public_or_a_result():
    known = [*api_listing.public_names().values(), *api_listing.RESULTS.values()]
    hidden = {
        kind.__name__
        for name, function in api_listing.callables().items()
        for parameter, _ in api_listing.parameters(name, function)
        for kind in classes_in(parameter.annotation)
        if kind not in known
    }
    bases = {"Catalog", "Footage"}  # of an object or a scene, and of a recording or a scene's run
    made_for_the_caller = {"Skin", "Source", "TemplateLink", "Sweep", "Reach"}
    assert hidden - bases - made_for_the_caller == set()


def test_a_progress_callback_can_cancel_with_a_public_name():
    def stop(_share, _doing):
        raise synoptic.Cancelled

    with pytest.raises(synoptic.Cancelled):
        synoptic.open_object(ROOT / "samples/door.synoptic", stop)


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
