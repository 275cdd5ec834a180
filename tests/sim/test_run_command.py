import json

import pytest
from click.testing import CliRunner

from synoptic.cli import main
from tests.assets import SAMPLES


def run(name, *arguments):
    result = CliRunner().invoke(
        main,
        ["run", str(SAMPLES / f"{name}.synoptic"), *map(str, arguments)],
        catch_exceptions=False,
    )
    return result.exit_code, json.loads(result.stdout) if "--json" in arguments else result.output


def test_a_snack_shows_the_five_basic_actions():
    code, result = run("fridge", "snack", "--json")
    assert (code, result["ok"], result["reason"]) == (0, True, None)
    assert {"transfer", "move", "grasp", "expel", "ingest"} <= set(result["basic_actions"])
    assert (result["states"], result["joints"]) == ({"Door State": "Closed"}, {"door": 0})


@pytest.mark.parametrize("name", ["door", "door-push", "door-sliding"])
@pytest.mark.slow
def test_each_door_opens_and_closes(name):
    code, opened = run(name, "open", "--json")
    assert (code, opened["states"], opened["joints"]["leaf"] > 0.8) == (
        0,
        {"Door State": "Open"},
        True,
    )
    code, closed = run(name, "open", "close", "--json")
    assert (code, closed["states"], closed["joints"]["leaf"]) == (0, {"Door State": "Closed"}, 0)


def test_one_seed_gives_one_trace_and_two_give_different_places_and_grips(tmp_path):
    traces = [tmp_path / f"{index}.jsonl" for index in range(3)]
    results = [
        run("drawers", "open", "--json", "--seed", seed, "--trace", trace)[1]
        for seed, trace in zip((1, 1, 2), traces, strict=True)
    ]
    assert traces[0].read_bytes() == traces[1].read_bytes()
    for field in ("standing_places", "grips"):
        assert results[0][field][0] != pytest.approx(results[2][field][0], abs=1e-3)


def test_put_alone_starts_with_its_prop_in_hand():
    code, result = run("fridge", "put", "--json")
    assert (code, result["basic_actions"][-2:]) == (0, ["ingest", "release"])


def test_a_refusal_exits_1_and_bad_usage_exits_2():
    code, result = run("door", "close", "--json")
    assert (code, result["ok"], "but it is Closed" in result["reason"]) == (1, False, True)
    for arguments, words in (
        (["opne"], "Choose from: open, close"),
        (["--height", "175"], "1.10 to 2.05 m"),
    ):
        code, output = run("door", *arguments)
        assert (code, words in output) == (2, True)


def test_a_failure_of_an_unfinished_object_names_its_unbound_roles(tmp_path):
    mine, mesh = str(tmp_path / "mine.synoptic"), str(SAMPLES / "meshes" / "fridge.glb")
    CliRunner().invoke(main, ["new", mesh, "-o", mine, "--template", "fridge"])
    result = CliRunner().invoke(main, ["run", mine, "snack", "--json"])
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (1, False)
    assert "not bound yet: Leaf, Handle, Stand, Shelf" in result.stderr
    assert run("door", "--for", "nan")[0] == 2


def test_a_bad_output_is_refused_before_anything_is_run_or_written(tmp_path):
    code, said = run("door", "open", "--trace", tmp_path / "t.jsonl", "--video", tmp_path / "v.mp4")
    assert (code, "GIF" in said) == (2, True)
    assert not list(tmp_path.iterdir())
