"""One click on each real door, fridge, oven and drawer, and cuts through their faulty meshes."""

import math

import numpy as np

from synoptic.formats.importing import ImportOptions, import_mesh
from tests.assets import FACTS, asset
from tests.parts.building import Desk

FACING_BACK = ("fridge-kenney", "drawers-kenney")


def imported(name):
    path = asset(name)
    turn_rad = math.pi * (name in FACING_BACK)
    height_m = FACTS["objects"][name]["real_height_m"]
    return import_mesh(path, ImportOptions(height_m=height_m, turn_rad=turn_rad))


def desk_for(obj, side=0.35):
    centre, size = obj.bounds.mean(axis=0), np.ptp(obj.bounds, axis=0).max()
    return Desk(obj, centre + 2.2 * size * np.array([side, -1, 0.25]), centre)
