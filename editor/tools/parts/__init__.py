"""Tools and commands that make parts, move them, and give them joints and slots."""

from editor.tools.parts import commands, derive_commands
from editor.tools.parts.block import BlockTool
from editor.tools.parts.cut import CutTool
from editor.tools.parts.fresh import keep_derived_fresh
from editor.tools.parts.joint import JointTool
from editor.tools.parts.make_part import MakePartTool
from editor.tools.parts.pose import PoseTool
from editor.tools.parts.select import SelectTool
from editor.tools.parts.slot import SlotTool
from editor.tools.parts.transforms import MoveTool, RotateTool, ScaleTool
from editor.tools.tool import Tool

TOOLS: tuple[type[Tool], ...] = (
    SelectTool,
    MoveTool,
    RotateTool,
    ScaleTool,
    MakePartTool,
    CutTool,
    BlockTool,
    JointTool,
    PoseTool,
    SlotTool,
)

COMMANDS = (*commands.COMMANDS, *derive_commands.COMMANDS)

__all__ = ["COMMANDS", "TOOLS", "keep_derived_fresh"]
