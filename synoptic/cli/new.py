"""synoptic new: make an object from a mesh."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from synoptic.cli.printing import PATH, warn
from synoptic.words import counted

if TYPE_CHECKING:
    from synoptic.formats.importing import ImportOptions, Units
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
    help="What the file's numbers measure. Default: what it declares, or else metres.",
)
@click.option(
    "--up",
    type=click.Choice(["y", "z", "x"], case_sensitive=False),
    help="The file's up axis. Default: what it declares, or else z for STL and y for others.",
)
@click.option("--height", type=float, metavar="M", help="The real height. Overrides any units.")
@click.option("--mount", type=float, default=0.0, metavar="M", help="Lift it off the floor.")
@click.option(
    "--turn",
    type=float,
    default=0.0,
    metavar="DEGREES",
    help="Turn it anticlockwise from above, so that its front faces -Y.",
)
@click.option("--template", metavar="NAME", help="A built-in template's name, or a template file.")
def new(
    mesh: Path,
    output: Path,
    units: "Units | None",
    up: "UpAxis | None",
    height: float | None,
    mount: float,
    turn: float,
    template: str | None,
) -> None:
    """Make an object from MESH, a glTF, GLB, OBJ, FBX, STL, PLY or DAE file."""
    from synoptic.formats.importing import ImportOptions
    from synoptic.formats.native import SUFFIX, save

    if output.suffix.lower() != SUFFIX:
        raise click.BadParameter(f"'{output.name}' must end in {SUFFIX}.", param_hint="'-o'")
    obj = _imported(mesh, ImportOptions(units, up, math.radians(turn), height, mount))
    if template is not None:
        obj = _with_template(obj, template)
    save(obj, output)
    width, depth, tall = obj.bounds[1] - obj.bounds[0]
    click.echo(
        f"Saved {output}: {counted(len(obj.parts), 'part')}, "
        f"{counted(sum(part.triangles for part in obj.parts), 'triangle')}, "
        f"{width:.3g} m wide, {depth:.3g} m deep, {tall:.3g} m high."
    )
    if unbound := [role.name for role in obj.roles if not role.targets and not role.optional]:
        click.echo(f"Roles left to bind in the editor: {', '.join(unbound)}.")


def _imported(path: Path, options: "ImportOptions") -> "SynopticObject":
    from synoptic.formats.importing import ImportOptions, build_object, read_mesh, size_warning
    from synoptic.formats.opening import is_object_file, open_object

    if is_object_file(path):
        if options == ImportOptions() or path.suffix.lower() != ".glb":
            obj = open_object(path)
            if options != ImportOptions():
                raise click.UsageError(f"'{path.name}' is an object, whose size and axes are set.")
            return obj
        warn(f"Only the meshes of '{path.name}' are used. Give no size or axis to keep the rest.")
    scene = read_mesh(path)
    obj = build_object(scene, options)
    for warning in scene.warnings:
        warn(warning)
    if not (options.units or options.height_m) and (doubt := size_warning(obj.bounds)):
        warn(doubt)
    return obj


def _with_template(obj: "SynopticObject", name: str) -> "SynopticObject":
    from synoptic.behavior.templates import apply_template, load_template
    from synoptic.model import Document

    document = Document(obj)
    with document.edit("Apply Template") as draft:
        apply_template(draft, load_template(name))
    return document.obj
