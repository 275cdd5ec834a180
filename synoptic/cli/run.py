"""synoptic run: have an agent do an object's actions, or give commands to a scene."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click
from click.core import ParameterSource

from synoptic.cli.printing import PATH, json_option, print_json, warn

if TYPE_CHECKING:
    from synoptic.rehearsal.rehearsal import Recording

_LONGEST_REHEARSAL_S = 3600
_TOLD = ("step-done", "told", "marker", "action-done")


@click.command()
@click.argument("file", type=PATH)
@click.argument("actions", nargs=-1)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="Picks the start and the grips."
)
@click.option("--height", type=float, default=1.75, metavar="M", help="The agent's height.")
@click.option("--build", type=float, default=0.5, help="From 0 (slim) to 1 (broad).")
@click.option(
    "--hand", type=click.Choice(["left", "right"]), default="right", help="The preferred hand."
)
@click.option(
    "--for",
    "duration_s",
    type=click.FloatRange(0, 31 * 86_400),
    default=0.0,
    metavar="SECONDS",
    help="Go on at least this long.",
)
@click.option("--detail", is_flag=True, help="In a scene, pose every limb, as when recording.")
@json_option
@click.option("--trace", type=PATH, metavar="T.jsonl", help="Write every event, one a line.")
@click.option("--bake", type=PATH, metavar="B.glb", help="Write the motion as a glTF animation.")
@click.option("--video", type=PATH, metavar="V.gif", help="Write the motion as a GIF.")
@click.option(
    "--character", type=PATH, metavar="C.glb", help="A rigged character for --bake and --video."
)
@click.option(
    "--save", type=PATH, metavar="R.synrun", help="Save a scene's run, to go on with it later."
)
def run(
    file: Path,
    actions: tuple[str, ...],
    seed: int,
    height: float,
    build: float,
    hand: Literal["left", "right"],
    duration_s: float,
    detail: bool,
    as_json: bool,
    trace: Path | None,
    bake: Path | None,
    video: Path | None,
    character: Path | None,
    save: Path | None,
) -> None:
    """Have one agent do the ACTIONS of the object in FILE, in order.

    For a scene, each of the ACTIONS is a text command in quotes, such as "open the fridge".
    A .synrun file goes on from where it was saved, with its own seed, bodies and detail.
    """
    from synoptic.agent.body import Body
    from synoptic.cli.outputs import Outputs, trace_line
    from synoptic.formats.files import write_atomically
    from synoptic.formats.opening import open_object
    from synoptic.formats.scene_file import is_run_file, is_scene_file

    if math.isnan(duration_s):
        raise click.BadParameter("nan is not a number of seconds.", param_hint="--for")
    body = Body(height, build, hand)
    outputs = Outputs.checked(trace, bake, video, character)
    if is_scene_file(file) or is_run_file(file):
        from synoptic.cli.scene_run import run_file

        source = click.get_current_context().get_parameter_source
        fields = {"height": "height_m", "build": "build", "hand": "hand"}
        given = (f for option, f in fields.items() if source(option) != ParameterSource.DEFAULT)
        ok = run_file(
            file,
            actions,
            seed=seed,
            body={field: getattr(body, field) for field in given},
            duration_s=duration_s,
            detail=detail,
            as_json=as_json,
            outputs=outputs,
            save=save,
        )
        raise click.exceptions.Exit(0 if ok else 1)
    if save:
        raise click.BadParameter("only a scene's run can be saved.", param_hint="--save")
    if duration_s > _LONGEST_REHEARSAL_S:
        sentence = f"an object runs for {_LONGEST_REHEARSAL_S} s at most. For more, use a scene."
        raise click.BadParameter(sentence, param_hint="--for")
    from synoptic.rehearsal.rehearsal import Plan, rehearse

    obj = open_object(file)
    recording = rehearse(obj, Plan(actions, seed, body, duration_s=duration_s))
    if trace:
        write_atomically(trace, b"".join(map(trace_line, recording.events)))
    if not as_json:  # first, since a video takes a while
        click.echo(_story(recording))
    outputs.write_motion(recording)
    if as_json:
        print_json(_summary(recording))
    if recording.failure:
        if unbound := [role.name for role in obj.roles if not role.targets and not role.optional]:
            warn(f"These roles are not bound yet: {', '.join(unbound)}. Bind them in the editor.")
        raise click.exceptions.Exit(1)


def _summary(recording: "Recording") -> dict[str, object]:
    last, failure = recording.frames[-1], recording.failure
    joints = last.objects[0].joints
    done = [event for event in recording.events if event.kind == "step-done"]
    return {
        "ok": failure is None,
        "reason": failure and failure.sentence,
        "code": failure and failure.code,
        "basic_actions": recording.basic_actions,
        "states": recording.states,
        "joints": {p.id: round(joints.get(p.id, 0.0), 6) for p in recording.obj.parts if p.joint},
        "standing_places": [event.point for event in done if event.name == "transfer"],
        "grips": [event.point for event in done if event.name == "grasp"],
        "sim_seconds": round(last.time_s, 3),
        "wall_seconds": round(recording.wall_s, 3),
    }


def _story(recording: "Recording") -> str:
    lines = [
        f"{frame.time_s:6.2f} s  {event.text}"
        for frame in recording.frames
        for event in frame.events
        if event.kind in _TOLD
    ]
    lines += [f"{machine}: {state}" for machine, state in recording.states.items()]
    if recording.failure:
        lines.append(f"Failed: {recording.failure.sentence}")
    elif not recording.plan.actions:
        names = ", ".join(a.name for a in recording.obj.actions if a.id in recording.offered)
        lines.append(f"No action was named. On offer: {names or 'none'}.")
        rest = [a for a in recording.obj.actions if not (a.hidden or a.id in recording.offered)]
        if rest:
            names = ", ".join(action.name for action in rest)
            lines.append(f"These need a prop in hand or another action first: {names}.")
    return "\n".join(lines)
