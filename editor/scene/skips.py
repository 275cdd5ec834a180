"""The commands that fast-forward a scene."""

from collections.abc import Callable

from editor.command import Command
from editor.scene.runner import Runner

_MORNING_H = 7.0


def _hours_to_morning(runner: Runner) -> float:
    hours = (_MORNING_H - runner.workspace.obj.start_hour - runner.time_s / 3600) % 24
    return hours if hours > 1 / 60 else hours + 24


def _skip(name: str, title: str, hours: Callable[[Runner], float]) -> Command[Runner]:
    return Command(
        f"skip-{name}",
        f"Fast-Forward {title}",
        "Preview",
        lambda runner: runner.skip(3600 * hours(runner)),
        icon="mdi6.fast-forward",
        tip="As fast as the computer can, with nothing drawn and close work only sketched",
        enabled=lambda runner: not runner.skipping,
        section="skip",
        only="scene",
    )


SKIPS = (
    _skip("hour", "an Hour", lambda _: 1),
    _skip("morning", "to Morning", _hours_to_morning),
    _skip("day", "a Day", lambda _: 24),
)
