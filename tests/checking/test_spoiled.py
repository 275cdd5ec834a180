import pytest

from synoptic.checking.options import CheckOptions
from synoptic.checking.remedies import find_remedies
from synoptic.checking.results import ActionResult, Report
from synoptic.checking.running import check, static_problems
from synoptic.formats.native import load
from synoptic.model import Document
from synoptic.rehearsal.rehearsal import find_action
from tests.assets import SAMPLES
from tests.checking.spoiled import SPOILED
from tests.shares import one_in


def caught(spoiled):
    """What needs no agent is not also tried while broken: a hopeless trial is the slowest kind."""
    obj, around = spoiled.obj, spoiled.surroundings
    options = CheckOptions(1, actions=(spoiled.action,))
    if not (problems := static_problems(obj, around)):
        return check(obj, options, surroundings=around)
    action = find_action(obj, spoiled.action)
    untried = (ActionResult(action.id, action.name, ()),)
    return Report(obj, options, tuple(problems), untried, (), around)


@pytest.mark.parametrize("name", one_in(2, SPOILED))
def test_it_is_caught_with_its_cause_and_each_fix_makes_it_pass(name):
    spoiled = SPOILED[name]()
    report = caught(spoiled)
    assert not report.ok
    causes = [*report.problems, *(trial.cause for trial in report.trials if trial.cause)]
    assert causes[0].code == spoiled.code
    if not spoiled.fixes:
        return

    remedies = find_remedies(report)
    labels = [remedy.label for remedy in remedies]
    assert all(any(label.startswith(fix) for label in labels) for fix in spoiled.fixes), labels
    for remedy in remedies:
        assert remedy.after.ok and remedy.after.rate.passed == 1, remedy.label
        document = Document(spoiled.obj)
        document.apply(remedy.edit)
        assert document.obj == remedy.after.obj
        document.undo()
        assert document.obj == spoiled.obj


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.synoptic")), ids=lambda file: file.stem)
def test_no_sample_has_a_problem(file):
    assert [problem.message for problem in static_problems(load(file))] == []
