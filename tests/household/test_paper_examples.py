"""The three examples in Doornbos's "Multi-object interactions", with the paper's own numbers."""

import math

import pytest

from synoptic import Mind
from tests.household.homes import Home, kitchen, sample, with_routing
from tests.shares import one_in

TILE_M = 3 * 0.3048
DINNER = [
    "Fridge/open",
    "Fridge/take",
    "Fridge/close",
    "Counter/put",
    "Meal/prepare",
    "Counter/take",
    "Stove/put",
    "Stove/turn on",
    "Meal/cook",
    "Stove/turn off",
    "Stove/take",
    "Table/put",
    "Meal/serve",
    "Table/take",
    "Meal/eat",
    "Meal/dinner",
]


def tile_of(survey, destination):
    return tuple(round((destination.point[i] - survey.point[i]) / TILE_M) for i in (0, 1))


def apple_on_a_table():
    home = Home()
    home.stock("apple", home.place("table"), "place_2")
    home.place("chair", -0.2, 0.9)
    home.add()
    return home.start()


def test_the_apple_scores_standing_16_and_a_chair_15_and_blocks_the_ground():
    run = apple_on_a_table()
    survey = run.simulation.destinations("apple", "eat")
    assert list(survey.preferences.postures.items()) == [("standing", 16), ("chair", 15)]
    scores = {(each.posture, tile_of(survey, each)): each.score for each in survey.destinations}
    square_on = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    assert scores == {("chair", (0, 1)): 15} | {("standing", tile): 16 for tile in square_on}


def test_the_apple_is_taken_and_eaten_standing():
    run = apple_on_a_table()
    before = run.life().motives["hunger"]
    run.do("apple", "eat")
    assert [each.split("/")[1] for each in run.done()] == ["take", "eat"]
    assert run.seat() is None
    assert run.life().motives["hunger"] == pytest.approx(before + 12, abs=0.1)


def tv_room(chair_yaw_deg=None):
    home = Home(half_m=9)
    home.place("tv")
    if chair_yaw_deg is not None:
        home.place("chair", 0, -5 * TILE_M, chair_yaw_deg)
    home.add(x=3, y=0, mind=Mind(free_will=False, motives={"fun": 85}))
    return home.start()


def test_the_tv_is_watched_from_a_cone_with_17_on_the_optimal_line_and_1_less_a_tile():
    survey = tv_room().simulation.destinations("tv", "watch")
    expected = {(x, -y): 17 - abs(y - 5) for y in range(2, 9) for x in range(-y, y + 1)}
    assert {tile_of(survey, each): each.score for each in survey.destinations} == expected


def test_a_chair_before_the_tv_scores_10_more_and_the_agent_sits_there():
    run = tv_room(chair_yaw_deg=180)
    best = run.simulation.destinations("tv", "watch").destinations[0]
    assert (best.posture, best.score) == ("chair", 27)
    assert best.explanation().startswith("Chair scores 27: +10 for being 5 tiles off")
    run.do("tv", "watch")
    assert run.done() == ["Chair/sit", "Tv/watch"]
    assert run.seat() == "Chair"
    assert run.life().motives["fun"] > 90


def test_a_sideways_chair_scores_less_and_one_that_faces_away_is_not_used():
    assert tv_room(90).simulation.destinations("tv", "watch").destinations[0].score == 24
    run = tv_room(0)
    run.do("tv", "watch")
    assert run.seat() == "floor"
    assert "Chair/sit" not in run.done()
    assert -run.person().position[1] == pytest.approx(5 * TILE_M, abs=TILE_M / 2)


def test_the_counter_is_37_inches_high():
    assert [s.point[2] for s in sample("counter").slots] == pytest.approx([37 * 0.0254] * 3)


@pytest.mark.parametrize("detail", one_in(2, [False, True]), ids=["fast-forward", "posed"])
def test_dinner_goes_from_fridge_to_counter_to_stove_to_table_and_is_eaten_sitting(detail):
    run = kitchen().start(detail=detail)
    before = run.life().motives["hunger"]
    run.do("meal", "dinner")
    assert [each for each in run.done() if each in DINNER] == DINNER
    assert run.seat() == "Chair"
    assert run.life().motives["hunger"] == pytest.approx(before + 60, abs=1)
    assert run.simulation.states()["Stove/Power"] == "Off"
    assert not any(run["Fridge"].joints.values())


def test_with_no_chair_dinner_is_eaten_standing_since_the_table_is_too_high_from_the_ground():
    home = kitchen("chair", "table")
    home.place("table", 0, -1, obj=with_routing("table", None))
    run = home.start()
    run.do("meal", "dinner")
    assert not [event for event in run.events if event.limb == "backside"]


def test_dinner_stays_on_the_stove_until_it_is_hot():
    run = kitchen().start()
    run.do("meal", "dinner")
    at = {f"{e.instance}/{e.name}": e.tick / 60 for e in run.events if e.kind == "action-done"}
    # From 20 degrees to 100, by 10 every 2 s. The switch is pressed before the action ends.
    assert 14 < at["Meal/cook"] - at["Stove/turn on"] <= 16


@pytest.mark.parametrize("delay_s", [0.9, pytest.param(0.0, marks=pytest.mark.slow)])
@pytest.mark.parametrize("stage", DINNER[:-2])
def test_dinner_interrupted_at_any_stage_resumes_from_where_the_food_was_left(stage, delay_s):
    run = kitchen().start()
    order = run.simulation.order("meal", "dinner")
    run.until(lambda: stage in run.done())
    run.wait(delay_s)
    run.simulation.cancel(order.number)
    run.wait(30)
    assert "Meal/dinner" not in run.done()
    assert run.world.whiteboard.leaks() == []
    run.do("meal", "dinner")
    once = ("Fridge/take", "Counter/put", "Meal/prepare", "Meal/eat")
    assert [run.done().count(each) for each in once] == [1] * len(once)
    assert run.simulation.states()["Stove/Power"] == "Off"


def test_another_person_finishes_a_dinner_that_was_left_on_the_counter():
    home = kitchen()
    home.add("Bob", 3, -1)
    run = home.start()
    order = run.simulation.order("meal", "dinner", "Ann")
    run.until(lambda: "Meal/prepare" in run.done())
    run.simulation.cancel(order.number)
    run.do("table", "take_fruit", "Ann")
    assert run.container_of("Meal") == "Counter"
    run.do("meal", "dinner", "Bob")
    assert run.done().count("Meal/prepare") == 1
    assert run.life("Bob").motives["hunger"] > run.life("Ann").motives["hunger"] + 55


@pytest.mark.parametrize(
    ("missing", "reason"),
    [
        ("counter", "Meal needs a Counter, but nothing has an open slot 0.91 to 0.97 m up."),
        ("stove", "Meal needs a Stove, but nothing has the tag 'can-cook' and a slot."),
    ],
)
def test_dinner_with_no_counter_or_no_stove_fails_and_says_so(missing, reason):
    run = kitchen(missing).start()
    failure = run.attempt("meal", "dinner")
    assert failure.code == "no-prop"
    assert reason in failure.sentence
    assert run.world.whiteboard.leaks() == []


def test_the_nearest_counter_is_used():
    home = kitchen()
    home.place("counter", -4.4, 0.5, 90)
    run = home.start()
    run.simulation.order("meal", "dinner")
    run.until(lambda: "Fridge/close" in run.done())
    here = run.person().position
    nearest = min(("Counter", "Counter 2"), key=lambda name: run[name].distance_to(here))
    run.until(lambda: "Meal/prepare" in run.done())
    assert run.container_of("Meal") == nearest
    assert math.dist(run.person().position[:2], run["Meal"].to_world[:2, 3]) < 1.5 * TILE_M
