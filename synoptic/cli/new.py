"""synoptic new: make an object from a mesh."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from synoptic.cli.printing import PATH, show_line, show_progress, size_in_words, warn
from synoptic.words import counted

if TYPE_CHECKING:
    from synoptic.formats.importing import Units
    from synoptic.formats.readers.scene import UpAxis
    from synoptic.model import SynopticObject


@click.command()
@click.argument("mesh", type=PATH)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="X.synoptic", help="Where to save."
)
@click.option(
    "--units",
    type=click.Choice(["m", "cm", "mm", "in", "ft"], case_sensitive=False),
    help="What the file's numbers measure. Default: what it declares, or else what suits them.",
)
@click.option(
    "--up",
    type=click.Choice(["y", "z", "x"], case_sensitive=False),
    help="The file's up axis. Default: what it declares, or else what suits its shape.",
)
@click.option("--height", type=float, metavar="M", help="The real height. Overrides any units.")
@click.option("--mount", type=float, metavar="M", help="Lift it off the floor.")
@click.option(
    "--turn",
    type=float,
    metavar="DEGREES",
    help="Turn it anticlockwise from above, so that its front faces -Y.",
)
@click.option("--template", metavar="NAME", help="A built-in template's name, or a template file.")
@click.option("--auto", is_flag=True, help="Guess its size, parts, joints, handles and behavior.")
@click.option(
    "--trials",
    type=click.IntRange(0, 100),
    default=2,
    show_default=True,
    metavar="N",
    help="With --auto, how often an agent tries each door. 0 goes by shape alone.",
)
def new(
    mesh: Path,
    output: Path,
    units: "Units | None",
    up: "UpAxis | None",
    height: float | None,
    mount: float | None,
    turn: float | None,
    template: str | None,
    auto: bool,
    trials: int,
) -> None:
    """Make an object from MESH: glTF, GLB, OBJ, FBX, DAE, STL, PLY, 3MF, URDF or MJCF."""
    from synoptic.behavior.templates import apply_template, load_template
    from synoptic.formats.files import require_writable
    from synoptic.formats.native import SUFFIX, save
    from synoptic.model import Document

    if output.suffix.lower() != SUFFIX:
        raise click.BadParameter(f"'{output.name}' must end in {SUFFIX}.", param_hint="'-o'")
    require_writable(output)
    chosen = None if template is None else load_template(template)
    turn_rad = None if turn is None else math.radians(turn)
    given = {"units": units, "up": up, "turn_rad": turn_rad, "height_m": height, "mount_m": mount}
    obj, is_mesh = _imported(mesh, given, auto)
    document = Document(obj)
    with document.edit("Rig") as draft:
        if auto:
            from synoptic.autorig.rig import auto_rig

            turns, lifts = is_mesh and turn is None, is_mesh and mount is None
            guesses = auto_rig(draft, chosen, show_progress, trials=trials, turn=turns, mount=lifts)
            show_line("")
            for guess in guesses:
                click.echo(str(guess))
        elif chosen:
            apply_template(draft, chosen)
    obj = document.obj
    save(obj, output)
    click.echo(
        f"Saved {output}: {counted(len(obj.parts), 'part')}, "
        f"{counted(sum(part.triangles for part in obj.parts), 'triangle')}, "
        f"{size_in_words(*obj.bounds)}."
    )
    if auto and (offered := [action.name for action in obj.actions if not action.hidden]):
        click.echo(f"Actions: {', '.join(offered)}.")
    if unbound := [role.name for role in obj.roles if not role.targets and not role.optional]:
        click.echo(f"Roles left to bind in the editor: {', '.join(unbound)}.")


def _imported(path: Path, given: dict[str, Any], auto: bool) -> tuple["SynopticObject", bool]:
    """The object, and whether it was made from a bare mesh."""
    from synoptic.formats.importing import build_object, read_mesh, size_warning
    from synoptic.formats.opening import is_object_file, open_object
    from synoptic.formats.proposing import propose

    if is_object_file(path):
        if not any(given.values()) or path.suffix.lower() != ".glb":
            obj = open_object(path)
            if any(given.values()):
                raise click.UsageError(f"'{path.name}' is an object, whose size and axes are set.")
            return obj, False
        warn(f"Only the meshes of '{path.name}' are used. Give no size or axis to keep the rest.")
    scene = read_mesh(path)
    proposal = propose(scene, **given)
    obj = build_object(scene, proposal.options if auto else proposal.as_modelled)
    for warning in (*scene.warnings, *(proposal.reasons.values() if auto else proposal.hints)):
        warn(warning)
    sized = given["units"] or given["height_m"] or "height_m" in proposal.reasons
    if not sized and (doubt := size_warning(obj.bounds)):
        warn(doubt)
    return obj, True
