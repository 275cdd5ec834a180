"""synoptic export: write an object for use in another program."""

from pathlib import Path

import click

from synoptic.cli.printing import PATH


@click.command()
@click.argument("file", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="OUT.glb", help="Where to write.")
def export(file: Path, output: Path) -> None:
    """Write the object in FILE as one GLB, which opens again with nothing lost."""
    from synoptic.formats import exporting
    from synoptic.formats.opening import open_object

    exporting.export(open_object(file), output)
    click.echo(f"Exported {output}.")
