"""Tools that paint, reshape and place surfaces."""

from editor.tools.painting.commands import COMMANDS
from editor.tools.painting.paint import KeepOutTool, StandTool, TouchTool
from editor.tools.painting.patch import PatchTool
from editor.tools.painting.sensor import SensorTool
from editor.tools.tool import Tool

TOOLS: tuple[type[Tool], ...] = (TouchTool, StandTool, KeepOutTool, PatchTool, SensorTool)

__all__ = ["COMMANDS", "TOOLS"]
