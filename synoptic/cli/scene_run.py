"""synoptic run, for a scene."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from synoptic.cli.household import household_lines, household_summary
from synoptic.cli.outputs import Outputs, trace_line
from synoptic.cli.printing import print_json, warn
from synoptic.errors import SynopticError
from synoptic.formats.files import require_writable, writing
from synoptic.formats.scene_file import is_run_file, open_scene
from synoptic.geometry.frames import vec3
from synoptic.model import Scene
from synoptic.scenes.running import SceneRun, run_scene
from synoptic.scenes.saved_runs import require_run_name, resume_run, save_run
from synoptic.scenes.simulation import Simulation
from synoptic.sim.actor import TICK_S
from synoptic.sim.trace import Event

_TOLD = ("action-done", "action-failed", "said", "told")
_MOST_TOLD = 60
_MOST_VIDEO_FRAMES = 900


def run_file(
    file: Path,
    commands: Sequence[str],
    *,
    seed: int,
    body: dict[str, Any],
    duration_s: float,
    detail: bool,
    as_json: bool,
    outputs: Outputs,
    save: Path | None,
) -> bool:
    """Whether it went well. `body` has the fields that are to differ for every agent."""
    if save:
        require_writable(save)
        require_run_name(save)
    filmed = bool(outputs.bake or outputs.video)
    if is_run_file(file):
        simulation = _resumed(file)
        if filmed and not simulation.detail:
            raise SynopticError(
                f"'{file.name}' was run in fast-forward, so it has no motion to record. "
                "Save a run that was made with --detail, or in the editor."
            )
    else:
        scene = _with_bodies(open_scene(file), body)
        simulation = Simulation(scene, seed=seed, detail=detail or filmed)
    told: list[Event] = []
    with writing(outputs.trace) if outputs.trace else nullcontext() as lines:

        def note(event: Event) -> None:
            if lines:
                lines.write(trace_line(event))
            if event.kind in _TOLD and len(told) <= _MOST_TOLD:
                told.append(event)

        most_frames = math.inf if outputs.bake else _MOST_VIDEO_FRAMES if outputs.video else 0
        run = run_scene(simulation, commands, duration_s, most_frames=most_frames, on_event=note)
    if save:
        save_run(simulation, save)
    outputs.write_motion(run)
    summary = _summary(simulation, run)
    for warning in summary["warnings"]:
        warn(warning)
    if as_json:
        print_json(summary)
    else:
        click.echo(_story(simulation, run, told))
    return run.failure is None


def _resumed(file: Path) -> Simulation:
    resumed = resume_run(file)
    if resumed.warning:
        warn(resumed.warning)
    return resumed.simulation


def _with_bodies(scene: Scene, body: dict[str, Any]) -> Scene:
    return replace(scene, agents=tuple(replace(agent, **body) for agent in scene.agents))


def _summary(simulation: Simulation, run: SceneRun) -> dict[str, Any]:
    world, failure, people = simulation.world, run.failure, simulation.crowd.people
    suggestions = [text for order in run.orders for text in order.suggestions]
    skipped = dict.fromkeys(each.sentence for person in people for each in person.setbacks)
    return {
        "ok": failure is None,
        "reason": failure and failure.sentence,
        "code": failure and failure.code,
        "suggestions": suggestions,
        "commands": [{"text": o.text, "reading": o.sentence, "ok": o.ok} for o in run.orders],
        "basic_actions": run.basic_actions,
        "actions_done": dict(run.action_counts),
        "states": simulation.states(),
        "joints": {
            f"{item.id}/{part.id}": round(item.joints.get(part.id, 0.0), 6)
            for item in world.instances
            for part in item.obj.parts
            if part.joint
        },
        "agents": [
            {
                "name": person.name,
                "position": vec3(person.position),
                "holding": [item.id for item in world.possessions.carried_by(person)],
            }
            for person in people
        ],
        **household_summary(simulation.life()),
        "stuck": [each.sentence for each in run.stuck],
        "warnings": [
            *(fault.sentence for fault in simulation.faults),
            *(f"A stop was skipped. {sentence}" for sentence in list(skipped)[:5]),
        ],
        "sim_seconds": round(simulation.time_s, 3),
        "wall_seconds": round(run.wall_s, 3),
    }


def _story(simulation: Simulation, run: SceneRun, told: Sequence[Event]) -> str:
    lines = [order.sentence for order in run.orders if order.agents]
    if len(told) > _MOST_TOLD:
        lines += [f"{count:8,}  {action}" for action, count in run.action_counts.most_common()]
    else:
        for event in told:
            who = f"{event.agent}, " if event.agent else ""
            text = event.text if event.kind == "said" else f"{who}{event.instance}: {event.text}"
            lines.append(f"{event.tick * TICK_S:6.2f} s  {text}")
    if simulation.household and simulation.time_s and not run.orders:
        lines = household_lines(simulation.life())
    if run.failure:
        lines.append(f"Failed: {run.failure.sentence}")
        lines += [f"  Try: {text}" for order in run.orders for text in order.suggestions]
        lines += [f"Stuck: {each.sentence}" for each in run.stuck if each is not run.failure]
    elif simulation.time_s or run.orders:
        lines.append(f"Done after {simulation.time_s:,.1f} s. Nobody got stuck.")
    else:
        lines.append("No command was given. Give --for SECONDS, or a command in quotes:")
        lines += [f"  {text}" for text in simulation.completions("")]
    return "\n".join(lines)
