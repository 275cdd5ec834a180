"""Checking one object: the static checks, then the trials of each action."""

import math
from collections.abc import Iterable, Sequence
from contextlib import closing

from msgspec.structs import replace

from synoptic.behavior.paths import steps_of
from synoptic.checking.casting import Case
from synoptic.checking.collisions import find_collisions
from synoptic.checking.options import CheckOptions
from synoptic.checking.problems import Problem, find_problems
from synoptic.checking.results import ActionResult, Report
from synoptic.checking.trial import Trial
from synoptic.checking.workers import Job, Workers
from synoptic.model import Action, SynopticObject
from synoptic.progress import Progress, silent
from synoptic.rehearsal.openings import Opening, openings
from synoptic.rehearsal.rehearsal import Cue, Plan, Surroundings, find_action
from synoptic.rehearsal.setting import Setting
from synoptic.sim.actor import TICK_S
from synoptic.sim.casting import fits

_IDLE_S = 60.0


def check(
    obj: SynopticObject,
    options: CheckOptions | None = None,
    progress: Progress = silent,
    surroundings: Surroundings | None = None,
    workers: Workers | None = None,
) -> Report:
    """Try every action from every state that offers it. Several checks can share `workers`."""
    options = options or CheckOptions()
    if workers is None:
        with Workers(options.jobs) as own:
            return check(obj, options, progress, surroundings, own)
    case = case_of(obj, options, surroundings, progress)
    problems = static_problems(case.obj, surroundings, progress)
    actions, notes = _chosen(case, options)
    jobs = [(action.id, seed) for action in actions for seed in options.seeds]
    trials = run_jobs(case, jobs, workers, progress, notes)
    results = by_action(actions, trials)
    notes += [
        f"'{result.name}' was tried at {gap[0]:.2f} and {gap[1]:.2f} m, but at no height between. "
        "Run more trials to be sure of those."
        for result in results
        if (gap := result.heights_skipped)
    ]
    return Report(case.obj, options, tuple(problems), results, tuple(notes), surroundings)


def by_action(actions: Iterable[Action], trials: Iterable[Trial]) -> tuple[ActionResult, ...]:
    """In the order of their seeds, whichever worker finished first."""
    ordered = sorted(trials, key=lambda trial: trial.seed)
    return tuple(
        ActionResult(action.id, action.name, tuple(t for t in ordered if t.action == action.id))
        for action in actions
    )


def static_problems(
    obj: SynopticObject, surroundings: Surroundings | None = None, progress: Progress = silent
) -> list[Problem]:
    """All that can be found with no agent."""
    collisions = find_collisions(obj, surroundings, lambda _, doing: progress(0.0, doing))
    problems = [*find_problems(obj), *collisions]
    return problems if problems or obj.actions else _left_to_itself(obj)


def _left_to_itself(obj: SynopticObject) -> list[Problem]:
    """Something with no actions, such as a clock, has machines that no trial would run."""
    setting = Setting(obj, Plan(prelude=(Cue("", round(_IDLE_S / TICK_S)),)))
    if (fault := setting.world.fault) is None:
        return []
    return [Problem(fault.code, "error", fault.sentence, next(iter(fault.ids), ""))]


def case_of(
    obj: SynopticObject,
    options: CheckOptions,
    surroundings: Surroundings | None = None,
    progress: Progress = silent,
) -> Case:
    """An action that no state offers is tried all the same, and fails with the object's reason."""
    obj = replace(obj, heights_m=options.heights_m or obj.heights_m)
    found = list(openings(obj, lambda _, doing: progress(0.0, doing)))
    by_action = {
        action.id: tuple(o for o in found if o.action == action.id)
        or (Opening(action.id, "the start"),)
        for action in obj.actions
    }
    return Case(obj, surroundings, by_action)


def run_jobs(
    case: Case,
    jobs: Sequence[Job],
    workers: Workers,
    progress: Progress,
    notes: list[str],
    most_failures: float = math.inf,
) -> list[Trial]:
    """It stops short if more than so many fail."""
    trials: list[Trial] = []

    def check_in() -> None:
        name = case.obj.by_id[jobs[len(trials)][0]].name
        progress(len(trials) / len(jobs), f"'{name}', trial {len(trials) + 1:,} of {len(jobs):,}")

    with closing(workers.run(case, jobs, check_in, notes)) as coming:
        for trial in coming:
            trials.append(trial)
            if (most_failures := most_failures - (not trial.passed)) < 0:
                break
    return trials


def _chosen(case: Case, options: CheckOptions) -> tuple[list[Action], list[str]]:
    """The actions to try, and notes on the others."""
    obj = case.obj
    if not obj.actions and not options.actions:
        return [], ["It has no actions, so no agent tried it."]
    named = {(action := find_action(obj, name)).id: action for name in options.actions}
    wanted = list(named.values()) or [action for action in obj.actions if not action.hidden]
    reasons = {action.id: _why_not(case, action) for action in wanted}
    notes = [
        f"'{a.name}' was not tried: it needs {reasons[a.id]}." for a in wanted if reasons[a.id]
    ]
    return [action for action in wanted if not reasons[action.id]], notes


def _why_not(case: Case, action: Action) -> str:
    """What a scene lacks for it, if anything."""
    steps = steps_of(case.obj, action)
    if case.surroundings:
        if any(step.aimed or step.kind == "displace" for step in steps):
            return "a target, so it is tried only with the object alone"
        setting = Setting(case.obj, Plan(surroundings=case.surroundings))
        for prop in case.obj.props:
            needed = prop.place != "hand" and any(step.prop == prop.id for step in steps)
            if needed and not any(fits(setting.subject, prop, i) for i in setting.world.instances):
                return f"something near it to be its {prop.name}"
    return ""
