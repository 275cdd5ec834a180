"""Where an agent stands: apart for different seeds, and where a person would."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from synoptic.agent.body import Body
from synoptic.agent.space.marks import SPACING_M, nearest_marks
from synoptic.agent.space.obstacles import Obstacles
from synoptic.geometry.frames import translation
from synoptic.rehearsal.rehearsal import Plan, rehearse
from synoptic.sim.instance import Instance
from tests.agent.scenes import ticks_of, way_of
from tests.assets import sample


@pytest.mark.parametrize("first", [0, 977, 2**70])
def test_25_seeds_in_a_row_that_want_one_spot_stand_near_it_and_a_centimetre_apart(first):
    spot = np.array([-0.31, 1.27])
    marks = np.array([nearest_marks(seed, spot) for seed in range(first, first + 25)])
    assert np.abs(marks - spot).max() <= SPACING_M / 2
    assert pdist(marks).min() > 0.011


@pytest.mark.parametrize(("name", "action"), [("mug", "pick_up"), ("chair", "sit")])
def test_a_child_stands_on_its_seeds_mark(name, action):
    recording = rehearse(sample(name), Plan((action,), 3, Body(1.2)))
    place = way_of(recording, "Root")[ticks_of(recording, "step-done", "move")[0], :2]
    assert place == pytest.approx(nearest_marks(3, place), abs=0.001)
    logged = next(e for e in recording.events if e.kind == "step-done" and e.name == "transfer")
    assert logged.point == pytest.approx(place, abs=0.002)


def test_on_an_upper_landing_it_stands_before_the_button_and_not_in_the_air_beside_it():
    recording = rehearse(sample("elevator"), Plan(("floor_2_to_1",), 3, Body(2.0)))
    x, y = way_of(recording, "Root")[ticks_of(recording, "step-done", "move")[0], :2]
    assert 0.95 < x < 1.75 and -0.85 < y < -0.32


@pytest.mark.parametrize("seed", [3, 17])
def test_a_key_goes_into_the_near_keyhole(seed):
    recording = rehearse(sample("door-locked"), Plan(("unlock",), seed, Body(1.75)))
    assert recording.failure is None
    assert way_of(recording, "Root")[:, 1].max() < 0


def test_a_tall_agent_presses_a_button_without_a_curtsy_on_the_way():
    recording = rehearse(sample("elevator"), Plan(("floor_2_to_1",), 0, Body(2.0)))
    start = ticks_of(recording, "step-started", "move")[0]
    there, _, back = ticks_of(recording, "step-done", "move")[:3]
    hips = way_of(recording, "Hips")[:, 2]
    assert hips[start:back].min() > min(hips[start], hips[there]) - 0.05


def test_the_sill_of_an_upper_doorway_is_no_obstacle_from_its_own_floor():
    shaft = Instance("", sample("elevator"), translation((0, 0, -3.2)))
    fixed = Obstacles(tuple(m for m in Obstacles.among([shaft]).members if m.mover is None))
    over_the_sill, by_the_jamb = fixed.distances(np.array([(0, -0.02, 0.05), (0.6, -0.02, 0.05)]).T)
    assert over_the_sill > 0.15
    assert by_the_jamb == pytest.approx(0.05, abs=0.035)
