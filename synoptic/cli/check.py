"""synoptic check: try every action of objects many times, and say what goes wrong."""

from pathlib import Path

import click

from synoptic.cli.printing import (
    INTERRUPTED,
    PATH,
    jobs_option,
    json_option,
    print_json,
    show_line,
    show_progress,
)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="FILE|DIR...")
@click.option("--trials", type=int, default=200, show_default=True, help="For each action.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Picks the set of trials.")
@click.option(
    "--heights",
    type=(float, float),
    metavar="MIN MAX",
    help="Of the agents, in metres. By default, the range saved in each object.",
)
@jobs_option
@click.option("--action", "actions", multiple=True, metavar="NAME", help="Only this action.")
@click.option(
    "--replay",
    type=click.IntRange(min=0),
    metavar="SEED",
    help="Only the one trial that a failure names by this seed.",
)
@click.option("--fixes", is_flag=True, help="Try fixes on what fails, and list those that work.")
@json_option
@click.option("--report", type=PATH, metavar="R.html", help="Write a web page with pictures.")
def check(
    paths: tuple[Path, ...],
    trials: int,
    seed: int,
    heights: tuple[float, float] | None,
    jobs: int | None,
    actions: tuple[str, ...],
    replay: int | None,
    fixes: bool,
    as_json: bool,
    report: Path | None,
) -> None:
    """Try every action of each object, scene or folder of them, with many different agents.

    Exits with 1 if an action passes under 95% of its trials or a problem is found, and with 2 if a
    file cannot be opened. The other files are checked all the same.
    """
    from synoptic.checking.batch import check_files, files_in
    from synoptic.checking.options import CheckOptions
    from synoptic.checking.reporting import plain
    from synoptic.formats.files import require_writable, write_atomically
    from synoptic.threads import cores

    options = CheckOptions(trials, seed, heights, actions, jobs or cores(), replay)
    files = files_in(paths)
    if report:
        if report.suffix.lower() not in (".html", ".htm"):
            raise click.BadParameter("give a name that ends in .html.", param_hint="--report")
        require_writable(report)
    entries = []
    try:
        for entry in check_files(files, options, show_progress, fixes):
            entries.append(entry)
            show_line("")
            if entry.error:
                click.echo(f"Error: {entry.error}", err=True)
            elif not as_json:
                click.echo("\n".join(plain.as_lines(entry)))
        if as_json:
            print_json(plain.as_json(entries))
        if report:
            from synoptic.checking.reporting.page import as_page

            write_atomically(report, as_page(entries, show_progress))
            show_line("")
    except KeyboardInterrupt:
        show_line("")
        click.echo("Stopped before the check was finished.", err=True)
        raise click.exceptions.Exit(INTERRUPTED) from None
    if not all(entry.ok for entry in entries):
        raise click.exceptions.Exit(2 if any(entry.error for entry in entries) else 1)
