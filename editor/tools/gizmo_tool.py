"""What the tools with a gizmo share: dragging its handles, snapping and typed values."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from editor.quantities import format_quantity
from editor.tools.drawing import label
from editor.tools.entry import Entry
from editor.tools.gizmo import UNITS, Gizmo, Handle, Mode
from editor.tools.overlay import Drawing
from editor.tools.pointing import has_moved
from editor.tools.tool import Number, Option, Pointer, Toggle, Tool
from editor.workspace import W
from synoptic.errors import SynopticError
from synoptic.geometry.frames import Array, transform_points
from synoptic.geometry.view import View

_AXIS_KEYS = "xyz"
_LONGEST_SLIDE_M = 5.0


class GizmoTool(Tool[W]):
    """A click that misses the gizmo goes to the selector. Matrices are in the world."""

    modes: ClassVar[tuple[Mode, ...]]
    turns_about: ClassVar[tuple[int, ...]] = (0, 1, 2)

    def __init__(self, workspace: W, selector: Tool[W]) -> None:
        super().__init__(workspace)
        self.snaps = True
        self.move_step, self.rotate_step, self.scale_step = 0.01, math.radians(5), 0.05
        self._selector = selector
        self._hovered: Handle | None = None
        self._chosen: Handle | None = None  # by a press or a key; a typed value goes to it
        self._mode_is_known = False  # a handle was pressed, so a typed value cannot change it
        self._start: Pointer | None = None
        self._amount: float | Array | None = None
        self._entry = Entry()

    def centre(self) -> Array | None:
        """Where the gizmo is before the gesture, or None with nothing to act on."""
        raise NotImplementedError

    def show(self, matrix: Array | None) -> None:
        """Preview the gesture so far. None takes that back."""
        raise NotImplementedError

    def apply(self, matrix: Array, mode: Mode) -> None:
        raise NotImplementedError

    def options(self) -> Sequence[Option]:
        steps = [
            Number(
                f"{mode}_step", "Step" if mode == self.modes[0] else "Turn", UNITS[mode], (1e-4, 10)
            )
            for mode in self.modes
        ]
        return [Toggle("snaps", "Snap", "Hold Ctrl for the opposite."), *steps]

    def hover(self, pointer: Pointer | None) -> None:
        gizmo = self._gizmo()
        self._hovered = gizmo.handle_at(pointer) if gizmo and pointer else None
        self._selector.hover(None if self._hovered else pointer)

    def press(self, pointer: Pointer) -> None:
        self.drop_gesture()
        self.hover(pointer)
        if self._hovered:
            self._chosen, self._start, self._mode_is_known = self._hovered, pointer, True
        else:
            self.missed(pointer)

    def missed(self, pointer: Pointer) -> None:
        self._selector.press(pointer)

    def drag(self, pointer: Pointer) -> None:
        handle, start, gizmo = self._chosen, self._start, self._gizmo()
        if not (handle and start and gizmo) or self._entry:
            return
        if self._amount is None and not has_moved(start, pointer):
            return
        neutral = 1.0 if handle.mode == "scale" else 0.0
        amount = gizmo.amount(
            handle, start, pointer, neutral if self._amount is None else self._amount
        )
        if self.snaps != pointer.ctrl:
            step = getattr(self, f"{handle.mode}_step")
            amount = np.round(amount / step) * step
            amount = max(float(amount), step) if handle.mode == "scale" else amount
        self._amount = amount
        self._show_amount()

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        dragged, self._start = self._start is not None, None
        if dragged and (self._entry or self._amount is not None):
            self.finish_gesture()

    def type_key(self, key: str) -> bool:
        if self._gizmo() is None:
            return False
        if len(key) == 1 and key.lower() in _AXIS_KEYS:
            mode = self._chosen.mode if self._chosen else self.modes[0]
            axis = _AXIS_KEYS.index(key.lower())
            if mode == "rotate" and axis not in self.turns_about:
                axis = self.turns_about[-1]
            self._chosen, self._start = Handle(mode, axis), None
        elif self._entry.take(key):
            if self._chosen is None or self._chosen.across:
                self._chosen = Handle(self.modes[0], 2 if self.modes[0] == "rotate" else None)
        else:
            return False
        if {"move", "rotate"} <= set(self.modes) and not self._mode_is_known:
            self._chosen = self._move_or_turn(self._chosen.axis)
        self._amount = self._entry.so_far(UNITS[self._chosen.mode])
        self._show_amount()
        return True

    def _move_or_turn(self, axis: int | None) -> Handle:
        """By the unit that was typed. With none, 90 is a turn and 0.4 a move."""
        length_m, angle_rad = self._entry.so_far("length"), self._entry.so_far("angle")
        turns = angle_rad is not None and (length_m is None or abs(length_m) > _LONGEST_SLIDE_M)
        return Handle("rotate" if turns and axis is not None else "move", axis)

    def confirm(self) -> None:
        self.finish_gesture()

    def finish_gesture(self) -> bool:
        handle, centre, amount = self._chosen, self.centre(), self._amount
        if handle is None or centre is None or (amount is None and not self._entry):
            return False
        if self._entry and handle == Handle("move"):
            self.workspace.refused.emit("Along which axis? Press X, Y or Z, then Enter.")
            return True
        try:
            amount = self._entry.value(UNITS[handle.mode]) if self._entry else amount
        except SynopticError as error:
            self.workspace.refused.emit(str(error))
            self.drop_gesture()
            return True
        assert amount is not None
        self._forget()
        self.apply(handle.matrix(centre, amount), handle.mode)
        return True

    def cancel(self) -> bool:
        return self.drop_gesture()

    def drop_gesture(self) -> bool:
        under_way = self._chosen is not None
        self._forget()
        if under_way:
            self.show(None)
        return under_way

    def drawings(self, view: View) -> Sequence[Drawing]:
        drawings = [] if self._chosen else list(self._selector.drawings(view))
        if (gizmo := self._gizmo()) is None:
            return drawings
        if (matrix := self._matrix()) is not None:
            gizmo = Gizmo(transform_points(matrix, gizmo.centre), self.modes, self.turns_about)
        drawings += gizmo.drawings(view, self._chosen or self._hovered)
        return drawings + (label(view, gizmo.centre, text) if (text := self._readout()) else [])

    def _gizmo(self) -> Gizmo | None:
        centre = self.centre()
        return None if centre is None else Gizmo(centre, self.modes, self.turns_about)

    def _matrix(self) -> Array | None:
        handle, centre = self._chosen, self.centre()
        if handle is None or centre is None or self._amount is None:
            return None
        if self._entry and handle == Handle("move"):
            return None
        return handle.matrix(centre, self._amount)

    def _show_amount(self) -> None:
        try:
            self.show(self._matrix())
        except SynopticError:  # "0" on the way to "0.5" is no scale; Enter would say so
            self.show(None)

    def _readout(self) -> str:
        if (handle := self._chosen) is None:
            return ""
        axis = "" if handle.axis is None or handle.across else "XYZ"[handle.axis] + "  "
        if self._entry or self._amount is None:
            return f"{axis}{self._entry.text}▏" if axis or self._entry else ""
        values = np.atleast_1d(self._amount).tolist()
        return axis + ",  ".join(format_quantity(value, UNITS[handle.mode]) for value in values)

    def _forget(self) -> None:
        self._chosen = self._start = self._amount = None
        self._mode_is_known = False
        self._entry.clear()
