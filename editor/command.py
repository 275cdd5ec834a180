"""A command is declared once; the menus, the palette, tool bars and shortcuts all read that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeVar

Target = TypeVar("Target")
Kind = Literal["object", "scene"]  # of document


@dataclass(frozen=True)
class Command(Generic[Target]):
    """Acts on a target that the window supplies: the workspace, a panel or the window itself."""

    id: str
    title: str
    menu: str  # "Object", or "View/Camera" for a submenu
    run: Callable[[Target], object]
    shortcuts: tuple[str, ...] = ()
    icon: str = ""  # such as "mdi6.import"
    tip: str = ""
    enabled: Callable[[Target], bool] | None = None
    checked: Callable[[Target], bool] | None = None
    section: str = ""  # a separator goes between the sections of a menu
    only: Kind | None = None  # it is out of sight while the other kind of document is in front

    def can_run(self, target: Target) -> bool:
        return self.enabled is None or bool(self.enabled(target))


def only_for(kind: Kind, commands: Iterable[Command[Target]]) -> list[Command[Target]]:
    return [replace(command, only=kind) for command in commands]
