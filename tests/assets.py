"""Real meshes by other people, which are kept beside the project and may be absent."""

import json
from functools import cache
from pathlib import Path

import pytest

from synoptic.formats import native

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "samples"
ASSETS = ROOT.parent / "shared" / "assets"
FACTS = json.loads((ASSETS / "facts.json").read_text("utf-8")) if ASSETS.is_dir() else {}

needs_assets = pytest.mark.skipif(not FACTS, reason="../shared/assets is absent")


def asset(name):
    """The path of a mesh by its key in facts.json. Skips the test when the assets are absent."""
    if not FACTS:
        pytest.skip("../shared/assets is absent")
    return ASSETS / {**FACTS["objects"], **FACTS["formats"], **FACTS["characters"]}[name]["file"]


@cache
def sample(name):
    return native.load(SAMPLES / f"{name}.synoptic")
