import math
from itertools import pairwise

import pytest

from synoptic import (
    Action,
    Advert,
    Draft,
    Mind,
    Motive,
    Relationship,
    Visits,
    scene_problems,
)
from synoptic.household.motives import built_in_motives
from synoptic.scenes.cast import Cast
from tests.household.homes import HOUR_S, Home, kitchen, sample

CONTENT = {motive.name: 100.0 for motive in built_in_motives()}


def alone(mind, **fields):
    home = Home(**fields)
    home.add(mind=mind)
    return home.start()


def wanting(**levels):
    return Mind(motives=CONTENT | levels)


def test_there_are_sixteen_motives():
    assert len({motive.name for motive in built_in_motives()}) == 16


def test_a_motive_drifts_at_its_rate_times_the_personality_and_stops_at_the_end():
    run = alone(Mind(free_will=False, motives={"hunger": 0, "fun": -99}, falls={"hunger": 2}))
    run.wait(2 * HOUR_S)
    motives = run.life().motives
    assert motives["hunger"] == pytest.approx(-7 * 2 * 2)
    assert motives["hygiene"] == pytest.approx(40 - 4 * 2)
    assert motives["fun"] == -100


def test_motives_change_on_their_own_ten_second_tick():
    run = alone(Mind(free_will=False))
    run.wait(9)
    assert run.life().motives["hunger"] == 30
    run.wait(2)
    assert run.life().motives["hunger"] == pytest.approx(30 - 7 / 360)


def test_mood_is_the_mean_of_the_others_from_the_start():
    motives = alone(Mind(free_will=False)).life().motives
    assert motives["physical"] == pytest.approx((30 + 50 + 85 + 40 + 30) / 5)
    assert motives["mood"] == pytest.approx((47 + (20 + 30 + 10) / 5) / 2)


def test_someone_in_a_good_mood_stops_smiling_when_hungry():
    for hunger, shown in ((0, ("happy", "")), (-40, ("plain", "Hungry"))):
        run = alone(Mind(free_will=False, motives=CONTENT | {"hunger": hunger, "alertness": 0}))
        (ann,) = run.simulation.frame().agents
        assert (ann.face, ann.thought) == shown


def test_a_scene_changes_a_motive_and_adds_its_own_that_follows_it_with_a_lag():
    motives = (Motive("Hunger", start=50), Motive("faith", follows={"hunger": 1}, lag_s=HOUR_S))
    run = alone(Mind(free_will=False), motives=motives)
    run.wait(HOUR_S)
    assert run.life().motives["faith"] == pytest.approx(50 * (1 - math.exp(-1)))


@pytest.mark.parametrize(
    ("hunger", "face", "thought"), [(-40, "plain", "Hungry"), (-80, "mad", "Starving!")]
)
def test_the_sign_of_the_farthest_threshold_shows(hunger, face, thought):
    run = alone(Mind(free_will=False, motives={"hunger": hunger}))
    (sign,) = run.simulation.household.residents[0].psyche.signs()
    assert (sign.face, sign.thought) == (face, thought)


def test_someone_sleepy_yawns_when_idle_unless_it_is_fast_forward():
    for detail in (True, False):
        home = Home()
        home.add(mind=wanting(energy=-20))
        run = home.start(detail=detail)
        run.wait(4)
        assert ("Manners/yawn" in run.done("action-started")) is detail


def test_coffee_wakes_now_and_fills_the_bladder_an_hour_later():
    home = Home()
    home.stock("coffee", home.place("counter"), "worktop")
    home.add(mind=Mind(free_will=False, motives={"bladder": 100, "alertness": 0}))
    run = home.start()
    run.do("coffee", "drink")
    assert run.life().motives["alertness"] == pytest.approx(70, abs=1)
    levels = [run.life().motives["bladder"]]
    for _ in range(4):
        run.wait(HOUR_S / 2)
        levels.append(run.life().motives["bladder"])
    falls = [before - after for before, after in pairwise(levels)]
    assert falls == pytest.approx([6.5, 6.5, 4 * 6.5, 6.5], abs=0.3)


def test_a_skilled_cook_is_quicker_and_better_fed_and_practice_adds_to_the_skill():
    strokes, fed = {}, {}
    for skill in (0, 60):
        mind = Mind(free_will=False, skills={"Cooking": skill}, motives={"hunger": 0})
        run = kitchen(mind=mind).start()
        run.do("meal", "dinner")
        strokes[skill] = run.done("marker").count("Meal/chop")
        fed[skill] = run.life().motives["hunger"]
        assert run.life().skills == {"cooking": skill + 2}
    assert strokes == {0: 3, 60: 1}
    assert fed[60] - fed[0] == pytest.approx(60 / 4, abs=0.5)


def test_a_chat_meets_both_peoples_need_and_only_then_is_there_a_relationship():
    home = Home()
    home.add("Ann", -2, 0, Mind(family="Marsh", motives=CONTENT | {"social": -60}))
    home.add("Bob", 2, 0, Mind(family="Marsh", free_will=False, motives={"social": 0}))
    run = home.start()
    assert run.life("Ann").relationships == {}
    run.until(lambda: "Manners/chat" in run.done())
    assert run.life("Ann").relationships == {("person", "bob", "liking"): 4}
    assert run.life("Bob").relationships == {("person", "ann", "liking"): 4}
    assert run.life("Bob").motives["social"] == pytest.approx(70, abs=1)


def test_a_guard_reads_an_affinity():
    for liking in (0, 50):
        home = Home()
        home.stock("coffee", home.place("counter"), "worktop")
        ties = (Relationship("affinity", word="coffee", value=liking),)
        home.add(mind=Mind(motives=CONTENT | {"alertness": -50}, relationships=ties))
        run = home.start()
        run.wait(60)
        assert ("Coffee/drink" in run.done()) is bool(liking)


def first_choice(home, seed=0):
    run = home.start(seed)
    run.wait(0.2)
    return run.life().choices[0]


def bathroom(mind):
    home = Home(half_m=8)
    home.place("toilet", -2, 0)
    home.place("shower", 2, 0)
    home.add(mind=mind)
    return home


def test_the_greater_need_wins():
    assert first_choice(bathroom(wanting(bladder=-90, hygiene=0))).chosen.object == "Toilet"
    assert first_choice(bathroom(wanting(bladder=-1, hygiene=-100))).chosen.object == "Shower"


def test_personality_changes_the_choice():
    levels = CONTENT | {"bladder": -50, "hygiene": -50}
    for dull, chosen in (("bladder", "Shower"), ("hygiene", "Toilet")):
        assert first_choice(bathroom(Mind(motives=levels, rises={dull: 0.05}))).chosen.object == (
            chosen
        )


def test_a_score_is_the_relief_times_liking_times_nearness_and_says_so():
    home = Home(half_m=20)
    toilet = home.place("toilet", 0, 12)
    ties = (Relationship("object", toilet.id, value=50),)
    home.add(mind=Mind(motives=CONTENT | {"bladder": -60}, relationships=ties))
    option = first_choice(home).chosen
    assert option.distance_m == pytest.approx(15, abs=0.3)
    assert option.score == pytest.approx(160**2 / 400 * 1.25 / (1 + option.distance_m / 30))
    assert "bladder is at -60, so +200 is worth 64.0; ×1.25 for liking" in option.explanation()


def test_the_pick_is_among_the_best_three_and_the_nearer_is_likelier():
    home = Home(half_m=12)
    for index in range(5):
        home.place("toilet", 0, 2 * index)
    home.add(mind=wanting(bladder=-60))
    choices = [first_choice(home, seed) for seed in range(12)]
    assert {choice.chosen.object for choice in choices} == {"Toilet", "Toilet 2", "Toilet 3"}
    chances = [option.chance for option in choices[0].options]
    assert chances[0] > chances[1] > chances[2] > chances[3] == 0
    assert sum(chances) == pytest.approx(1)


def test_someone_content_chooses_nothing():
    assert first_choice(bathroom(wanting())).chosen is None


def test_orders_come_before_free_will_wait_their_turn_and_can_be_cancelled():
    home = bathroom(wanting(bladder=-90))
    home.place("fridge", 5, 0)
    home.place("lamp", -5, 0)
    run = home.start()
    run.wait(0.5)
    assert [each.text for each in run.life().queue] == ["use: Toilet"]
    texts = ("open the fridge", "shower", "close the fridge")
    orders = [run.simulation.command(text) for text in texts]
    run.wait(0.5)
    assert [(e.text, e.under_way) for e in run.life().queue] == [(t, t == texts[0]) for t in texts]
    run.simulation.cancel(orders[1].number)
    run.until(lambda: "Toilet/use" in run.done())
    assert run.done() == ["Fridge/open", "Fridge/close", "Toilet/use"]
    assert [order.failure and order.failure.code for order in orders] == [None, "called-off", None]


@pytest.mark.parametrize("every_days", [None, 1], ids=["once", "a friend"])
def test_a_visitor_comes_and_goes_and_only_a_friend_is_remembered(every_days):
    home = Home(start_hour=8)
    home.add("Ann", 0, 2)
    visits = Visits(hour=9, stay_s=600, every_days=every_days)
    home.add("Eve", 0, -4, Mind(motives=CONTENT | {"social": -20}, visits=visits))
    run = home.start()
    run.wait(HOUR_S - 5)
    assert run.simulation.names == ["Ann"]
    run.wait(300)
    liking = run.life("Eve").relationships["person", "ann", "liking"]
    assert liking > 0
    run.wait(HOUR_S)
    assert run.simulation.names == ["Ann"]
    assert bool(run.life("Ann").relationships) is bool(every_days)
    run.wait(23 * HOUR_S)
    assert run.simulation.names == ["Ann", "Eve"][: 1 + bool(every_days)]
    again = run.life("Eve").relationships.get(("person", "ann", "liking"), 0)
    assert again > liking if every_days else again == 0


def test_what_is_on_offer_follows_a_visitor_in_and_out():
    home = Home(start_hour=8)
    home.place("chair")
    home.add("Eve", 0, -4, Mind(free_will=False, visits=Visits(hour=8.1, stay_s=600)))
    run = home.start()
    run.wait(400)
    assert run.simulation.offers("Chair")
    run.do("Chair", "sit")
    run.wait(HOUR_S)
    assert run.simulation.names == []
    assert run.simulation.offers("Chair") == []


def test_an_unknown_motive_names_the_object_and_suggests_the_word():
    draft = Draft(sample("toilet"))
    draft.update(draft.obj.get(Action, "use"), adverts=(Advert("blader", 200),))
    home = Home()
    home.place("toilet", obj=draft.obj)
    home.add(mind=Mind(falls={"thirst": 2}))
    run = home.start()
    run.wait(10)
    sentences = [fault.sentence for fault in run.simulation.faults]
    assert sentences[0] == "'Ann': There is no motive 'thirst'. Add it to the scene's motives."
    assert "Toilet" in sentences[1]
    assert "There is no motive 'blader'. Did you mean 'bladder'?" in sentences[1]
    problems = scene_problems(home.draft.obj, Cast(home.objects))
    assert set(sentences) <= {problem.message for problem in problems}


def test_what_fails_is_counted_and_is_not_tried_again_at_once():
    run = kitchen("counter", mind=wanting(hunger=-40)).start()
    run.wait(120)
    meal = next(each for each in run.simulation.life().objects if each.id == "Meal")
    assert meal.failed == 1
    assert "needs a Counter" in meal.last_failure


def test_someone_can_go_and_chat_with_a_child_who_sits_on_the_floor():
    home = Home(half_m=9)
    home.place("tv", 0, 5)
    home.add("Dev", 0, 0, Mind(free_will=False, motives={"fun": 100}), height_m=1.3, build=0.35)
    home.add("Eve", -7, 0, height_m=1.72)
    run = home.start()
    run.do("tv", "watch", "Dev")
    assert run.seat("Dev") == "floor"
    order = run.simulation.command("Eve go to Dev")
    run.until(lambda: order.finished)
    assert order.failure is None
    assert math.dist(run.person("Eve").position, run.person("Dev").position) < 1.5
