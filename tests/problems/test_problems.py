import pytest
from msgspec.structs import replace

from synoptic import edits, find_problems
from synoptic.geometry.frames import scaling, translation
from synoptic.model import Action, Document, OnAction, Part, Patch, State, Surface, Transition
from synoptic.model.edits.machines import group
from tests.assets import SAMPLES, sample


def square(x, y, half):
    corners = [
        (x - half, y - half, 0),
        (x + half, y - half, 0),
        (x + half, y + half, 0),
        (x - half, y + half, 0),
    ]
    return (Patch.from_arrays(corners, [(0, 1, 2), (0, 2, 3)]),)


def change(kind, entity_id, /, **fields):
    return lambda draft: draft.update(draft.obj.get(kind, entity_id), **fields)


def reverse_limits(draft):
    door = draft.obj.get(Part, "door")
    draft.update(door, joint=replace(door.joint, limits=door.joint.limits[::-1]))


def scale_everything(draft):
    edits.transform(draft, ["cabinet", "door_sweep", "stand_for_handle"], scaling(100))


def make_closed_and_open_parallel(draft):
    draft.update(group(draft, ["door_state_closed", "door_state_open"]), parallel=True)


SPOILERS = [
    ("unbound-role", "role_stand", True, lambda d: edits.bind(d, "role_stand")),
    (
        "unreachable-state",
        "open_path_lost",
        True,
        lambda d: edits.add_state(d, "open_path", "Lost"),
    ),
    ("dead-end", "open_path_done", True, change(State, "open_path_done", kind="normal")),
    (
        "no-release",
        "from_open_path_hand_on_handle",
        True,
        change(Transition, "from_open_path_moved", trigger=None),
    ),
    ("empty-surface", "handle", False, change(Surface, "handle", patches=())),
    ("empty-surface", "spare", True, lambda d: edits.add_surface(d, "Spare", "negative")),
    (
        "stand-in-sweep",
        "stand_for_handle",
        True,
        change(Surface, "stand_for_handle", patches=square(0.1, -0.6, 0.08), derived=None),
    ),
    (
        "out-of-reach",
        "handle",
        True,
        change(Surface, "stand_for_handle", patches=square(0, -4, 0.3), derived=None),
    ),
    (
        "out-of-reach",
        "handle",
        False,
        lambda d: edits.transform(d, ["handle"], translation((0, 0, 2))),
    ),
    ("implausible-size", "", True, scale_everything),
    ("limits-reversed", "door", True, reverse_limits),
    ("no-joint", "door", False, change(Part, "door", joint=None)),
    ("handle-off-part", "handle", True, change(Surface, "handle", part="cabinet")),
    ("bad-expression", "take", False, change(Action, "take", guard="count(shelff) > 0")),
    (
        "call-cycle",
        "from_take_path_start",
        False,
        change(Transition, "from_take_path_start", trigger=OnAction("take")),
    ),
    ("no-undetermined", "door_state", True, lambda d: d.remove("door_state_undetermined")),
    ("across-regions", "from_door_state_closed_2", False, make_closed_and_open_parallel),
    ("over-capacity", "", True, lambda d: d.set(capacity=1)),
]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.synoptic")), ids=lambda path: path.stem)
def test_the_samples_have_none(path):
    assert find_problems(sample(path.stem)) == []


@pytest.mark.parametrize(
    ("code", "subject", "fixable", "spoil"), SPOILERS, ids=[s[0] for s in SPOILERS]
)
def test_it_appears_the_fix_clears_it_and_undo_brings_it_back(code, subject, fixable, spoil):
    def found():
        return [p for p in find_problems(document.obj) if (p.code, p.subject) == (code, subject)]

    document = Document(sample("fridge"))
    with document.edit("Spoil") as draft:
        spoil(draft)
    (problem,) = found()
    assert (problem.fix is not None) == fixable
    if fixable:
        with document.edit(problem.fix.label) as draft:
            problem.fix.apply(draft)
        assert find_problems(document.obj) == []
        document.undo()
        assert found()
