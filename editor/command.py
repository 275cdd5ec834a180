"""A command is declared once; the menus, the palette, tool bars and shortcuts all read that."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Target = TypeVar("Target")


@dataclass(frozen=True)
class Command(Generic[Target]):
    """Acts on a target that the window supplies: the workspace, a panel or the window itself."""

    id: str
    title: str
    menu: str  # "Object", or "View/Camera" for a submenu
    run: Callable[[Target], object]
    shortcuts: tuple[str, ...] = ()
    icon: str = ""  # a QtAwesome name
    tip: str = ""
    enabled: Callable[[Target], bool] | None = None
    checked: Callable[[Target], bool] | None = None
    section: str = ""  # a separator goes between the sections of a menu
