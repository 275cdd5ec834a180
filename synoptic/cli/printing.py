"""What the commands share. Standard output carries the result and nothing else."""

import json
from pathlib import Path

import click

# Whether it can be read or written is left to the library, whose messages say what to do.
PATH = click.Path(path_type=Path, readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def print_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2))


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)
