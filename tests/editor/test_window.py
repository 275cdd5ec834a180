from collections import Counter

import pytest
from PySide6.QtGui import QColor, QKeySequence, QTextDocument
from PySide6.QtWidgets import QMenu

from editor import theme
from editor.shell import samples
from editor.shell.palette import rank
from editor.shell.shelf import GROUPS, TOOLS
from tests.assets import ROOT
from tests.editor.driving import Designer, spin, wait_until
from tests.editor.things import AWKWARD_NAME, cupboard, open_saved


def shown(rich_text):
    document = QTextDocument()
    document.setHtml(rich_text)
    return document.toPlainText()


@pytest.mark.parametrize("kind", ["object", "scene"])
def test_no_two_commands_share_a_key(window, kind):
    window.commands.show_kind(kind)
    keys = [key.toString() for bound in window.commands.shown for key in bound.action.shortcuts()]
    keys += [QKeySequence.mnemonic(menu.text()).toString() for menu in window.menuBar().actions()]
    assert "" not in keys
    assert [key for key, uses in Counter(keys).items() if uses > 1] == []


def test_every_command_is_in_a_menu_and_the_palette_with_its_key_in_its_tooltip(window):
    in_menus = {a for menu in window.menuBar().findChildren(QMenu) for a in menu.actions()}
    window.command_palette.pop_up()
    window.command_palette.hide()
    assert window.command_palette.results.topLevelItemCount() == len(window.commands.shown)
    for bound in window.commands:
        assert bound.action in in_menus
        assert bound.action.shortcut().toString() in shown(bound.action.toolTip())
        assert not bound.command.icon or not bound.action.icon().pixmap(16).isNull()


def test_the_manual_names_every_shortcut(window):
    manual = (ROOT / "docs" / "editor.md").read_text("utf-8")
    keys = {bound.command.shortcuts[0] for bound in window.commands if bound.command.shortcuts}
    assert sorted(key for key in keys if f"`{key}`" not in manual) == []


@pytest.mark.drawn
def test_every_tool_is_on_the_shelf_with_a_hint_and_options_that_fit(at_cupboard):
    window = at_cupboard.window
    on_shelf = [tool_id for group in GROUPS.values() for tool_id in group]
    assert sorted(on_shelf) == sorted(tool.id for tool in TOOLS)
    size = at_cupboard.tab.viewport.size()
    for tool_id in on_shelf:
        at_cupboard.pick_tool(tool_id)
        assert window.hint.text() == at_cupboard.tab.tool.hint != ""
        for option in at_cupboard.tab.tool.options():
            assert window.workbench.options.control(option.label).isVisible()
        assert at_cupboard.tab.viewport.size() == size


def test_the_viewport_is_the_largest_thing_on_a_small_screen(at_cupboard):
    def area(widget):
        return widget.width() * widget.height()

    assert at_cupboard.window.size().toTuple() == (1366, 768)
    assert area(at_cupboard.tab.viewport) > max(map(area, at_cupboard.tab.panels.values()))


def test_letters_pick_tools_except_while_typing(at_cupboard):
    at_cupboard.keys("W")
    assert at_cupboard.tab.tool.id == "move"
    at_cupboard.type_in("Name", "qer")
    assert (at_cupboard.obj.name, at_cupboard.tab.tool.id) == ("qer", "move")
    at_cupboard.keys("E")
    assert at_cupboard.tab.tool.id == "rotate"


def test_bad_text_in_a_field_is_told_however_the_field_is_left(at_cupboard):
    at_cupboard.type_in("Mass", "heavy")
    assert "“heavy” is not a number" in at_cupboard.window.toast.text
    at_cupboard.type("3 m", enter=False)  # the field has kept the keyboard
    at_cupboard.keys("Tab")
    assert "“m” is not a unit here" in at_cupboard.window.toast.text
    assert at_cupboard.obj == cupboard()


def test_escape_leaves_the_gesture_then_the_tool_then_the_selection(at_cupboard):
    designer, canvas = at_cupboard, at_cupboard.tab.viewport.canvas
    designer.click_in_outliner("lid")
    designer.pick_tool("paint-positive")
    designer.drag_through((0, -0.6, 0), (0.4, -0.6, 0), (0.4, -0.9, 0), release=False)
    designer.keys("Esc")
    designer.let_go(canvas, designer.pixel((0.4, -0.9, 0)))
    assert (designer.obj, designer.tab.tool.id) == (cupboard(), "paint-positive")
    designer.keys("Esc")
    assert (designer.tab.tool.id, designer.workspace.selection) == ("select", ("lid",))
    designer.tab.outliner.tree.setFocus()
    designer.keys("Esc")
    assert designer.workspace.selection == ()


def test_delete_undo_and_redo_show_the_name_of_their_step(at_cupboard):
    designer, commands = at_cupboard, at_cupboard.window.commands
    assert not commands["undo"].isEnabled()
    designer.click_in_outliner("door")
    designer.keys("Del")
    assert not {"door", "knob"} & designer.obj.by_id.keys()
    assert commands["undo"].text() == "Undo Delete Door"
    designer.keys("Ctrl+Z")
    assert (designer.obj, commands["redo"].text()) == (cupboard(), "Redo Delete Door")
    assert not designer.window.isWindowModified()


def test_the_palette_runs_a_command_found_by_part_of_its_name(at_cupboard):
    at_cupboard.keys("Ctrl+Shift+P")
    at_cupboard.type("view maxim")
    assert at_cupboard.window.workbench.maximized
    assert not at_cupboard.window.command_palette.isVisible()


def test_a_title_outranks_initials_and_those_a_mention_in_the_tip():
    titles = [("Save", ""), ("Select All", ""), ("Export", "Saves a GLB")]
    ranks = [rank("sa", *title) for title in titles]
    assert ranks == sorted(set(ranks))
    assert rank("sax", "Save", "File") is None


def test_a_refusal_shows_over_the_viewport_and_lets_clicks_through(at_cupboard):
    window, viewport = at_cupboard.window, at_cupboard.tab.viewport
    at_cupboard.workspace.refused.emit(message := f"{AWKWARD_NAME} will not do. " * 8)
    spin()
    assert window.toast.text == message
    for corner in (window.toast.geometry().topLeft(), window.toast.geometry().bottomRight()):
        assert viewport.rect().contains(viewport.mapFrom(window, corner))
    assert window.childAt(window.toast.geometry().center()) is viewport.canvas


def test_each_document_keeps_its_own_tool_and_history(designer, tmp_path):
    first = open_saved(designer, tmp_path / "R&D.synoptic")
    designer.keys("W")
    second = open_saved(designer, tmp_path / "b.synoptic")
    designer.type_in("Name", "Dresser")
    bar = designer.window.tab_bar
    assert [bar.tabText(1), bar.tabText(2)] == ["R&&D", "b •"]
    designer.click(bar, bar.tabRect(1).center())
    assert designer.tab is first and first.outliner.isVisible() and not second.outliner.isVisible()
    assert designer.window.commands["tool-move"].isChecked()
    assert not designer.window.commands["undo"].isEnabled()
    designer.keys("Ctrl+Tab")
    assert designer.tab is second


def test_layout_and_theme_are_remembered_and_the_layout_can_be_reset(make_window, tmp_path):
    designer = Designer(make_window())
    open_saved(designer, tmp_path / "a.synoptic")
    size = designer.tab.viewport.size()
    designer.command("panel-graph")
    designer.command("theme-light")
    assert designer.window.grab().toImage().pixelColor(900, 50).lightness() > 200
    designer.keys("Ctrl+Space")
    assert designer.tab.viewport.width() == 1366
    designer.keys("Ctrl+Q")

    designer = Designer(make_window())
    open_saved(designer, tmp_path / "a.synoptic")
    bench = designer.window.workbench
    assert (bench.is_showing("Graph"), bench.is_showing("Outliner")) == (False, True)
    assert designer.window.preferences.theme == "light"
    designer.command("reset-layout")
    assert bench.is_showing("Graph")
    assert designer.tab.viewport.size() == size


def test_panels_come_back_at_the_size_that_they_had(make_window, tmp_path):
    sizes = []
    for _ in range(2):
        designer = Designer(make_window())
        open_saved(designer, tmp_path / "a.synoptic")
        sizes.append((designer.tab.viewport.size(), designer.tab.preview.size()))
        designer.keys("Ctrl+Q")
    assert sizes[0] == sizes[1]


def test_f6_goes_round_the_panels(at_cupboard):
    tab, visited = at_cupboard.tab, []
    stops = {**tab.panels, "Viewport": tab}
    for _ in range(5):
        at_cupboard.keys("F6")
        focus = at_cupboard.window.focusWidget()
        visited += [name for name, stop in stops.items() if stop.isAncestorOf(focus)]
    assert visited == ["Outliner", "Properties", "Graph", "Preview", "Viewport"]


def test_thumbnails_are_drawn_once_and_kept(make_window, preferences, monkeypatch):
    monkeypatch.setattr(samples, "sample_paths", lambda: [samples.FOLDER / "mug.synoptic"])
    monkeypatch.setattr(samples, "sample_scenes", list)
    window = make_window(thumbnails=True)
    wait_until(lambda: window.jobs.idle)
    picture = window.welcome.samples.item(0).icon().pixmap(64).toImage()
    assert len({picture.pixel(x, 30) for x in range(64)}) > 8
    (kept,) = preferences.cache.rglob("*.png")
    written = kept.stat().st_mtime_ns
    Designer(make_window(thumbnails=True)).wait()
    assert kept.stat().st_mtime_ns == written


@pytest.mark.parametrize("colors", theme.THEMES.values(), ids=theme.THEMES)
def test_text_has_the_contrast_that_wcag_asks_for(colors):
    def luminance(name):
        channels = QColor(getattr(colors, name)).getRgbF()[:3]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    inks = ("text", "muted", "accent_text", "good", "warning", "error")
    pairs = [(ink, ground) for ink in inks for ground in ("panel", "field", "raised")]
    for pair in (*pairs, ("text", "selected"), ("muted", "frame"), ("on_accent", "accent")):
        dark, light = sorted(map(luminance, pair))
        assert light / dark >= 4.5, pair
