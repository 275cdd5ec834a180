"""Keeps a QGraphicsScene in step with a diagram, touching only the items that changed."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QGraphicsScene

from editor.graph import curves
from editor.graph.boxes import Box
from editor.graph.diagram import Diagram
from editor.graph.items import ArrowItem, ArrowLook, Item, LabelItem, Marks, StateItem, StateLook
from editor.graph.layout import is_initial
from editor.graph.routing import Route
from synoptic.model import State


class GraphScene(QGraphicsScene):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._items: dict[str, list[Item[Any]]] = {}
        self._marked: dict[str, frozenset[str]] = dict.fromkeys(Marks._fields, frozenset())
        self._looks: dict[str, StateLook | ArrowLook] = {}

    def show_diagram(self, diagram: Diagram) -> None:
        self._looks = {key: _state_look(diagram, key) for key in diagram.boxes}
        for key, route in diagram.routes.items():
            self._looks[key] = ArrowLook(route, diagram.captions[key])
        for key, items in list(self._items.items()):
            if type(items[0].look) is not type(self._looks.get(key)):
                for item in self._items.pop(key):
                    self.removeItem(item)
        for key, look in self._looks.items():
            self._show(key, look)

    def show_dragged(self, diagram: Diagram, state_ids: Collection[str], offset: complex) -> None:
        """Arrows to the states that stay are drawn straight, and routed again at the drop."""
        for key, look in self._looks.items():
            if isinstance(look, StateLook) and key in state_ids:
                header = look.header and look.header.moved(offset)
                lifted = replace(look, box=look.box.moved(offset), header=header)
                self._show(key, replace(lifted, depth=look.depth + 500))
            elif isinstance(look, ArrowLook):
                ends = diagram.links[key][:2]
                if all(end in state_ids for end in ends):
                    self._show(key, replace(look, route=_shifted(look.route, offset)))
                elif any(end in state_ids for end in ends):
                    boxes = [diagram.boxes[end].moved(offset * (end in state_ids)) for end in ends]
                    self._show(key, replace(look, route=_stretched(look.route, *boxes)))

    def mark(self, **marked: Collection[str]) -> None:
        """For each field of Marks that is given, the ids that now have it."""
        changed: set[str] = set()
        for name, ids in marked.items():
            changed |= self._marked[name].symmetric_difference(ids)
            self._marked[name] = frozenset(ids)
        for key in changed:
            for item in self._items.get(key, ()):
                item.set_marks(self.marks(key))

    def marks(self, entity_id: str) -> Marks:
        return Marks(*(entity_id in ids for ids in self._marked.values()))

    @property
    def marked(self) -> Mapping[str, frozenset[str]]:
        return self._marked

    def _show(self, key: str, look: StateLook | ArrowLook) -> None:
        if key not in self._items:
            is_state = isinstance(look, StateLook)
            kinds: list[Any] = [StateItem] if is_state else [ArrowItem, LabelItem]
            self._items[key] = [kind(look) for kind in kinds]
            for item in self._items[key]:
                item.set_marks(self.marks(key))
                self.addItem(item)
        elif self._items[key][0].look != look:
            for item in self._items[key]:
                item.set_look(look)


def _state_look(diagram: Diagram, state_id: str) -> StateLook:
    state = diagram.obj.get(State, state_id)
    around = list(diagram.obj.ancestry(state.parent))
    return StateLook(
        diagram.boxes[state_id],
        diagram.headers.get(state_id),
        diagram.captions[state_id],
        state.kind,
        initial=is_initial(diagram.obj, state),
        region=bool(around) and around[0].parallel,
        depth=len(around),
    )


def _shifted(route: Route, offset: complex) -> Route:
    curve = curves.Curve(*(point + offset for point in route.curve))
    return Route(curve, route.label and route.label.moved(offset), route.anchor + offset)


def _stretched(route: Route, source: Box, target: Box) -> Route:
    curve = curves.direct(source, target)
    middle = curve.at(0.5)
    return Route(curve, route.label and route.label.moved(middle - route.label.centre), middle)
