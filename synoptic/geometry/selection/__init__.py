"""From an outline on the screen to pieces of a mesh, and from pieces to patches."""

from synoptic.geometry.selection.outlines import lasso, rectangle, stroke
from synoptic.geometry.selection.pieces import Piece
from synoptic.geometry.selection.screen import Screen
from synoptic.geometry.selection.selecting import prepare, select

__all__ = ["Piece", "Screen", "lasso", "prepare", "rectangle", "select", "stroke"]
