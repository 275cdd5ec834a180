"""Wiring behavior with real events. Each helper takes a tests.editor.driving.Designer."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from synoptic.model import Action, Perform, State
from synoptic.model.edits.paths import main_line
from tests.editor.driving import wait_until

_COLUMNS = {"kind": 0, "limb": 1, "target": 2, "travel": 3}


def click_named(designer, object_name):
    designer.click(designer.tab.graph.findChild(QWidget, object_name))


def open_menu():
    wait_until(lambda: isinstance(QApplication.activePopupWidget(), QMenu), 10)
    return QApplication.activePopupWidget()


def captions(menu):
    return [action.text().split("\t")[0] for action in menu.actions() if action.text()]


def pick(designer, caption):
    """From the menu that is open. "Door" also picks "Door (joint)"; "open", "action<tab>open"."""
    menu = open_menu()
    for action in menu.actions():
        words = action.text().split("\t")
        if caption in (*words, words[0].split(" (")[0]):
            designer.click(menu, menu.actionGeometry(action).center())
            return
    found = captions(menu)
    menu.hide()
    raise AssertionError(f"{caption!r} is not in {found}")


def new(designer, title, name=None):
    """From the New menu, such as "New Variable". Returns what was made."""
    click_named(designer, "catalog.add")
    pick(designer, title)
    if name:
        designer.type(name)
    return designer.obj.by_id[designer.workspace.selection[-1]]


def new_action(designer, name) -> Action:
    """It is left showing as a list of steps."""
    return new(designer, "New Action", name)


def add_step(designer, kind=None, **cells):
    """With no kind, the suggested one. `cells` has captions for limb, target and travel.

    The kind may also be the name of an action to call.
    """
    click_named(designer, "add-other-step" if kind else "add-suggested-step")
    if kind:
        pick(designer, kind)
    for column, caption in cells.items():
        set_cell(designer, designer.tab.graph.steps.table.chosen_rows()[0], column, caption)


def click_cell(designer, row, column=4, **options):
    """The last column, the sentence, has no drop-down: a click there only selects the row."""
    table = designer.tab.graph.steps.table
    index = table.model().index(row, column)
    table.scrollTo(index)
    designer.click(table.viewport(), table.visualRect(index).center(), **options)


def set_cell(designer, row, column, caption):
    click_cell(designer, row, _COLUMNS[column])
    pick(designer, caption)


def steps_of(obj, action):
    triggers = (transition.trigger for transition in main_line(obj, action.path).transitions)
    return [trigger.step if isinstance(trigger, Perform) else trigger for trigger in triggers]


def click_in_list(designer, entity_id, **options):
    catalog = designer.tab.graph.catalog
    catalog.scrollToItem(item := catalog.item_for(entity_id))
    designer.click(catalog.viewport(), catalog.visualItemRect(item).center(), **options)


def state_named(designer, name) -> State:
    """In the machine that is showing."""
    machine_id = designer.tab.graph.machine_id
    return next(s for s in designer.obj.states if (s.name, s.machine) == (name, machine_id))


def spot(designer, entity_id) -> QPoint:
    view = designer.tab.graph.view
    return view.to_pixel(view.diagram.centre_of(entity_id))


def port(designer, state_id) -> QPoint:
    """A point of the state's border that is far from the ends of arrows."""
    view = designer.tab.graph.view
    box = view.diagram.boxes[state_id]
    ends = [end for route in view.diagram.routes.values() for end in route.curve[::3]]
    points = [complex(x, y) for x in (box.right - 6, box.left + 6) for y in (box.bottom, box.top)]
    return view.to_pixel(max(points, key=lambda at: min((abs(at - e) for e in ends), default=0)))


def click_on(designer, entity_id, **options):
    designer.click(designer.tab.graph.view.viewport(), spot(designer, entity_id), **options)


def drag_in_graph(designer, *pixels, **options):
    designer.drag(designer.tab.graph.view.viewport(), pixels, **options)


def connect(designer, source_id, to):
    """To a state, given by its id, or to a pixel."""
    end = spot(designer, to) if isinstance(to, str) else to
    drag_in_graph(designer, port(designer, source_id), end)


def context_menu(designer, pixel, caption):
    # Qt opens it on the widget that the pointer last moved over, and ignores a move of nothing.
    top = designer.window
    aside = designer.tab.graph.view.viewport().mapTo(top, pixel + QPoint(1, 0))
    QTest.mouseMove(top.windowHandle(), aside)
    designer.click(designer.tab.graph.view.viewport(), pixel, button=Qt.MouseButton.RightButton)
    pick(designer, caption)
