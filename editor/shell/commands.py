"""The window's own commands, and the gathering of everyone else's."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from editor import theme
from editor.command import Command
from editor.graph import panel as graph
from editor.panels import problems, templates
from editor.preview import commands as preview
from editor.shell.exporting import choose_and_export
from editor.shell.help import show_about, show_shortcuts
from editor.shell.shelf import GROUPS, TOOLS
from editor.shell.tab import DocumentTab
from editor.shell.workbench import PANELS, Workbench
from editor.tools import painting, parts
from editor.tools.tool import Tool
from editor.viewport import commands as viewport
from synoptic.model.edits.machines import remove

if TYPE_CHECKING:
    from editor.shell.window import Window

MENUS = ("File", "Edit", "Tools", "Object", "Surface", "Behavior", "Preview", "View", "Window")


def add_all(window: "Window") -> None:
    def of_tab(part: Callable[[DocumentTab], Any]) -> Callable[[], Any]:
        return lambda: part(window.tab) if window.tab else None

    add = window.commands.add
    add(FILE, lambda: window)
    add((*DOCUMENT, *_tool_commands()), lambda: window.tab)
    add(viewport.COMMANDS, of_tab(lambda tab: tab.viewport))
    add((*parts.COMMANDS, *painting.COMMANDS), of_tab(lambda tab: tab.workspace))
    add(templates.COMMANDS, of_tab(lambda tab: tab.templates))
    add(graph.COMMANDS, of_tab(lambda tab: tab.graph))
    add(problems.COMMANDS, of_tab(lambda tab: tab.problems))
    add(preview.COMMANDS, of_tab(lambda tab: tab.preview.player))
    add(LAYOUT, of_tab(lambda _: window.workbench))
    add(APPLICATION, lambda: window)


def _on_tab(act: Callable[["Window", DocumentTab], object]) -> Callable[["Window"], object]:
    return lambda window: window.tab and act(window, window.tab)


def _has_tab(window: "Window") -> bool:
    return window.tab is not None


def _undo(tab: DocumentTab) -> None:
    if not tab.drop_gesture():
        tab.workspace.document.undo()


def _redo(tab: DocumentTab) -> None:
    tab.drop_gesture()
    tab.workspace.document.redo()


def _delete(tab: DocumentTab) -> None:
    tab.drop_gesture()
    workspace = tab.workspace
    doomed = [workspace.obj.by_id[entity_id] for entity_id in workspace.selection]
    what = (
        doomed[0].name or type(doomed[0]).__name__ if len(doomed) == 1 else f"{len(doomed)} Items"
    )
    with workspace.edit(f"Delete {what}") as draft:
        remove(draft, *workspace.selection)


def _rename(window: "Window", tab: DocumentTab) -> None:
    window.workbench.reveal("Outliner")
    tab.outliner.rename_selected()


def _tool_commands() -> Iterator[Command[DocumentTab]]:
    tools = {tool.id: tool for tool in TOOLS}
    for section, group in GROUPS.items():
        for tool_id, (_, tip) in group.items():
            yield _tool_command(tools[tool_id], tip, section)


def _tool_command(tool: type[Tool], tip: str, section: str) -> Command[DocumentTab]:
    return Command(
        f"tool-{tool.id}",
        tool.title,
        "Tools",
        lambda tab: tab.use_tool(tool.id),
        (tool.shortcut,) if tool.shortcut else (),
        tool.icon,
        tip,
        checked=lambda tab: tab.tool.id == tool.id,
        section=section,
    )


def _panel_command(name: str, number: int) -> Command[Workbench]:
    return Command(
        f"panel-{name.lower()}",
        f"{name} Panel",
        "Window",
        lambda bench: bench.toggle_panel(name),
        (f"Ctrl+Shift+F{number}",),
        checked=lambda bench: bench.is_showing(name),
        section="panels",
    )


def _theme_command(name: theme.ThemeName) -> Command["Window"]:
    return Command(
        f"theme-{name}",
        f"{name.title()} Theme",
        "Window",
        lambda window: window.set_theme(name),
        checked=lambda _: theme.current_theme() == name,
        section="theme",
    )


FILE: tuple[Command["Window"], ...] = (
    Command(
        "new",
        "New",
        "File",
        lambda w: w.files.new(),
        ("Ctrl+N",),
        "mdi6.cube-outline",
        "An empty object, to build from boxes and cylinders",
        section="open",
    ),
    Command(
        "open",
        "Open…",
        "File",
        lambda w: w.files.choose_and_open(),
        ("Ctrl+O",),
        "mdi6.folder-open-outline",
        "An object, an exported GLB or a mesh",
        section="open",
    ),
    Command(
        "clear-recent",
        "Clear Recent Files",
        "File/Open Recent",
        lambda w: w.set_recent([]),
        enabled=lambda w: bool(w.preferences.recent),
        section="open",
    ),
    Command(
        "import",
        "Import Mesh…",
        "File",
        lambda w: w.files.choose_and_import(),
        ("Ctrl+I",),
        "mdi6.import",
        "Make a new object from a glTF, OBJ, FBX, STL, PLY or DAE file",
        section="open",
    ),
    Command(
        "save",
        "Save",
        "File",
        _on_tab(lambda w, tab: w.files.save(tab)),
        ("Ctrl+S",),
        "mdi6.content-save-outline",
        enabled=_has_tab,
        section="save",
    ),
    Command(
        "save-as",
        "Save As…",
        "File",
        _on_tab(lambda w, tab: w.files.save_as(tab)),
        ("Ctrl+Shift+S",),
        enabled=_has_tab,
        section="save",
    ),
)

DOCUMENT: tuple[Command[DocumentTab], ...] = (
    Command(
        "export",
        "Export…",
        "File",
        choose_and_export,
        ("Ctrl+E",),
        "mdi6.export",
        "The object as a GLB, or the previewed motion as a GLB or a video",
        section="save",
    ),
    Command(
        "replace-mesh",
        "Replace Mesh…",
        "File",
        lambda tab: tab.source_mesh.choose_and_replace(),
        icon="mdi6.swap-horizontal",
        tip="Use another mesh, keeping joints, surfaces and behavior",
        section="mesh",
    ),
    Command(
        "reimport",
        "Re-import Mesh",
        "File",
        lambda tab: tab.source_mesh.reimport(),
        icon="mdi6.reload",
        tip="Read the source mesh again, keeping joints, surfaces and behavior",
        enabled=lambda tab: tab.source_mesh.path is not None,
        section="mesh",
    ),
    Command(
        "undo",
        "Undo",
        "Edit",
        _undo,
        ("Ctrl+Z",),
        "mdi6.undo",
        enabled=lambda tab: tab.workspace.document.undo_label is not None,
        section="history",
    ),
    Command(
        "redo",
        "Redo",
        "Edit",
        _redo,
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        "mdi6.redo",
        enabled=lambda tab: tab.workspace.document.redo_label is not None,
        section="history",
    ),
    Command(
        "delete",
        "Delete",
        "Edit",
        _delete,
        ("Del", "Ctrl+Backspace"),
        "mdi6.trash-can-outline",
        "Remove the selection and all that rides on it",
        enabled=lambda tab: bool(tab.workspace.selection),
        section="selection",
    ),
    Command(
        "deselect",
        "Deselect All",
        "Edit",
        lambda tab: tab.workspace.select(),
        ("Ctrl+Shift+A",),
        enabled=lambda tab: bool(tab.workspace.selection),
        section="selection",
    ),
)

LAYOUT: tuple[Command[Workbench], ...] = (
    *(_panel_command(name, number) for number, name in enumerate(PANELS, 1)),
    Command(
        "next-panel",
        "Focus Next Panel",
        "Window",
        Workbench.focus_next_panel,
        ("F6",),
        section="layout",
    ),
    Command(
        "maximize-viewport",
        "Maximize Viewport",
        "Window",
        Workbench.toggle_maximized,
        ("Ctrl+Space",),
        tip="Put the panels away, or bring them back",
        checked=lambda bench: bench.maximized,
        section="layout",
    ),
    Command("reset-layout", "Reset Layout", "Window", Workbench.reset_layout, section="layout"),
)

APPLICATION: tuple[Command["Window"], ...] = (
    Command(
        "close",
        "Close",
        "File",
        _on_tab(lambda w, tab: w.files.close(tab)),
        ("Ctrl+W",),
        enabled=_has_tab,
        section="close",
    ),
    Command("quit", "Quit", "File", lambda w: w.close(), ("Ctrl+Q",), section="close"),
    Command(
        "rename",
        "Rename",
        "Edit",
        _on_tab(_rename),
        ("F2",),
        "mdi6.rename-box",
        enabled=lambda w: w.tab is not None and w.tab.outliner.can_rename,
        section="selection",
    ),
    Command(
        "cancel-job",
        "Cancel Background Work",
        "Edit",
        lambda w: w.job_bar.cancel(),
        ("Ctrl+.",),
        enabled=lambda w: w.job_bar.can_cancel,
        section="palette",
    ),
    Command(
        "palette",
        "Command Palette…",
        "Edit",
        lambda w: w.command_palette.pop_up(),
        ("Ctrl+Shift+P", "F3"),
        "mdi6.magnify",
        "Find any command by name",
        section="palette",
    ),
    Command(
        "next-tab",
        "Next Document",
        "Window",
        lambda w: w.cycle_tabs(1),
        ("Ctrl+Tab", "Ctrl+PgDown"),
        enabled=lambda w: bool(w.tabs),
        section="tabs",
    ),
    Command(
        "previous-tab",
        "Previous Document",
        "Window",
        lambda w: w.cycle_tabs(-1),
        ("Ctrl+Shift+Tab", "Ctrl+PgUp"),
        enabled=lambda w: bool(w.tabs),
        section="tabs",
    ),
    _theme_command("dark"),
    _theme_command("light"),
    Command(
        "welcome",
        "Welcome Page",
        "Help",
        lambda w: w.switch_to(None),
        icon="mdi6.home-outline",
        tip="Samples and recent files",
    ),
    Command(
        "shortcuts",
        "Keyboard Shortcuts",
        "Help",
        lambda w: show_shortcuts(w, w.commands),
        ("F1",),
        "mdi6.keyboard-outline",
    ),
    Command("about", "About Synoptic", "Help", show_about),
)
