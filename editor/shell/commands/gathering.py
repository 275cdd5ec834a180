"""Gathers every list of commands, and gives each what it acts on."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from editor.autorig import panel as auto_rig
from editor.checking import panel as checking
from editor.command import Command, only_for
from editor.graph import panel as graph
from editor.household.surveying import FOLLOW
from editor.panels import problems, templates
from editor.preview import commands as preview
from editor.scene import commands as scene
from editor.scene.skips import SKIPS
from editor.scene.transport import RESTART
from editor.shell.commands import edit_menu, tools_menu, window_menu
from editor.shell.object_tab import ObjectTab
from editor.shell.scene_tab import SceneTab
from editor.shell.tab import AnyTab
from editor.tools import painting, parts
from editor.viewport import commands as viewport

if TYPE_CHECKING:
    from editor.shell.window import Window

MENUS = (
    "File",
    "Edit",
    "Tools",
    "Scene",
    "Object",
    "Surface",
    "Behavior",
    "Preview",
    "View",
    "Window",
)


def add_all(window: "Window") -> None:
    """Beyond the welcome page's. A menu's sections come in the order in which they are added."""

    def of_tab(part: Callable[[AnyTab], Any]) -> Callable[[], Any]:
        return lambda: part(window.tab) if window.tab else None

    def of_scene(part: Callable[[AnyTab], Any]) -> Callable[[], Any]:
        return lambda: part(window.tab) if window.tab and window.tab.kind == "scene" else None

    def add_for_objects(commands: Iterable[Command[Any]], part: Callable[[ObjectTab], Any]) -> None:
        add(
            only_for("object", commands),
            lambda: part(window.tab) if isinstance(window.tab, ObjectTab) else None,
        )

    add = window.commands.add
    add((*edit_menu.COMMANDS, *tools_menu.COMMANDS), lambda: window.tab)
    add(viewport.COMMANDS, of_tab(lambda tab: tab.viewport))
    add_for_objects(auto_rig.COMMANDS, lambda tab: tab.auto_rig)
    add_for_objects((*parts.COMMANDS, *painting.COMMANDS), lambda tab: tab.workspace)
    add_for_objects(templates.COMMANDS, lambda tab: tab.templates)
    add_for_objects(graph.COMMANDS, lambda tab: tab.graph)
    add(problems.COMMANDS, of_tab(lambda tab: tab.problems))
    add(preview.COMMANDS, of_tab(lambda tab: tab.player))
    add_for_objects(preview.OBJECT_COMMANDS, lambda tab: tab.player)
    add([checking.RUN], of_tab(lambda tab: tab.panels.get("Check")))
    add(only_for("scene", scene.COMMANDS), of_scene(lambda tab: tab.workspace))
    add([RESTART, *SKIPS], of_scene(lambda tab: tab.player))
    add([FOLLOW], lambda: window.tab.surveying if isinstance(window.tab, SceneTab) else None)
    add([edit_menu.TYPE_COMMAND], lambda: window.tab)
    add(window_menu.LAYOUT_COMMANDS, of_tab(lambda _: window.workbench))
    add((*edit_menu.WINDOW_COMMANDS, *window_menu.COMMANDS), lambda: window)
