"""Draw a strip of frames of an agent using an object, from two sides.

python scripts/strip.py samples/door.synoptic open --height 1.2 --seed 3 -o door.png
"""

import math
from pathlib import Path
from typing import Literal

import click

from synoptic.agent.body import Body
from synoptic.checking.motion import measure
from synoptic.errors import SynopticError
from synoptic.formats.files import require_writable
from synoptic.formats.opening import open_object
from synoptic.rehearsal.pictures import strip
from synoptic.rehearsal.rehearsal import Plan, rehearse


@click.command(context_settings={"show_default": True})
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("actions", nargs=-1)
@click.option("-o", "--output", default="strip.png", help="The PNG to write.")
@click.option("--height", default=1.75, help="Of the agent, in metres.")
@click.option("--build", default=0.5, help="From 0 (slim) to 1 (broad).")
@click.option("--hand", type=click.Choice(["left", "right"]), default="right")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--frames", type=click.IntRange(1, 60), default=8)
@click.option("--from", "start_s", default=0.0, help="Seconds.")
@click.option("--to", "end_s", default=math.inf, help="Seconds.")
@click.option("--close-up", metavar="BONE", help="Follow a bone, such as RightHand.")
@click.option("--span", type=click.FloatRange(0.05), default=0.5, help="Of a close-up, in metres.")
@click.option(
    "--side", "sides", multiple=True, default=(55.0, -80.0), help="Degrees from the front."
)
@click.option("--elevation", type=click.FloatRange(-89, 89), default=12.0, help="Degrees.")
@click.option("--size", type=(click.IntRange(32, 2000),) * 2, default=(240, 300), help="A frame's.")
@click.option("--surfaces", is_flag=True, help="Show the object's surfaces.")
@click.option("--measure", "measured", is_flag=True, help="Print the motion measures too.")
def main(
    file: Path,
    actions: tuple[str, ...],
    output: str,
    height: float,
    build: float,
    hand: Literal["left", "right"],
    seed: int,
    frames: int,
    start_s: float,
    end_s: float,
    close_up: str | None,
    span: float,
    sides: tuple[float, ...],
    elevation: float,
    size: tuple[int, int],
    surfaces: bool,
    measured: bool,
) -> None:
    """Draw frames of an agent doing the ACTIONS of the object in FILE."""
    try:
        require_writable(output)
        recording = rehearse(open_object(file), Plan(actions, seed, Body(height, build, hand)))
        sheet = strip(
            recording,
            frames,
            size=size,
            azimuths_rad=[math.radians(side) for side in sides],
            elevation_rad=math.radians(elevation),
            start_s=start_s,
            end_s=end_s,
            close_up=close_up,
            span_m=span,
            surfaces=surfaces,
        )
    except SynopticError as error:
        raise click.UsageError(str(error)) from error
    sheet.save(output, "PNG")
    outcome = recording.failure.sentence if recording.failure else "ok"
    click.echo(f"{output}: {recording.frames[-1].time_s:.2f} s, {outcome}")
    if measured:
        click.echo(measure(recording))


if __name__ == "__main__":
    main()
