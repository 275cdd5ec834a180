"""synoptic export: write an object for use in another program."""

from pathlib import Path

import click

from synoptic.cli.printing import INTERRUPTED, PATH, jobs_option, show_line, show_progress


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    required=True,
    multiple=True,
    metavar="OUT",
    help="Where to write. It can be repeated.",
)
@click.option(
    "--trials",
    type=click.IntRange(min=0),
    help="Of each action, for a GLB's stand-and-grip poses: 3 or 6 by default, and 0 for none.",
)
@jobs_option
@click.option("--godot", is_flag=True, help="Put the add-on in the Godot project that OUT is in.")
def export(
    file: Path, outputs: tuple[Path, ...], trials: int | None, jobs: int | None, godot: bool
) -> None:
    """Write the object in FILE as OUT.glb, .urdf, .xml (MJCF), .usda or .scxml."""
    from synoptic import exporting
    from synoptic.formats.gltf.whole_object import sidecar_of
    from synoptic.formats.godot.installing import project_of
    from synoptic.formats.opening import open_object
    from synoptic.threads import cores

    formats = [exporting.format_of(output) for output in outputs]
    if godot and exporting.GLB not in formats:
        raise click.BadParameter("give an OUT that ends in .glb.", param_hint="--godot")
    obj = open_object(file)
    for output, chosen in zip(outputs, formats, strict=True):
        is_glb = chosen is exporting.GLB
        try:
            notes = exporting.export(
                obj,
                output,
                show_progress,
                trials=trials,
                jobs=jobs or cores(),
                godot=godot and is_glb,
            )
        except KeyboardInterrupt:
            show_line("")
            click.echo(f"Stopped before {output} was exported.", err=True)
            raise click.exceptions.Exit(INTERRUPTED) from None
        finally:
            show_line("")
        written = f"{output} and {sidecar_of(output).name}" if is_glb else output
        left_out = f" It leaves out {chosen.leaves_out}." if chosen.leaves_out else ""
        click.echo("\n".join((f"Exported {written}.{left_out}", *notes)))
        if is_glb and not godot and project_of(output):
            click.echo("That is in a Godot project. Add --godot to install or update the add-on.")
