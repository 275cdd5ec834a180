"""What the commands share. Standard output carries the result and nothing else."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import click

# Whether it can be read or written is left to the library, whose messages say what to do.
PATH = click.Path(path_type=Path, readable=False)

INTERRUPTED = 130  # the exit code after Ctrl+C

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), help="Processes to use. By default, one for each core."
)


def size_in_words(low: Iterable[float], high: Iterable[float]) -> str:
    width, depth, height = (end - start for start, end in zip(low, high, strict=True))
    return f"{width:.3g} m wide, {depth:.3g} m deep, {height:.3g} m high"


def under_titles(sections: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Empty sections are left out."""
    for title, lines in sections.items():
        if lines:
            yield title
            yield from (f"  {line}" for line in lines)


def print_json(result: object) -> None:
    click.echo(json.dumps(result, indent=2))


def warn(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def show_progress(share: float, doing: str) -> None:
    show_line(f"{share:4.0%} {doing}")


def show_line(text: str) -> None:
    """Over the last one, and only for someone who is watching."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r{text[:width]:{width}}\r", err=True, nl=False)
