"""Applying a template, and the checklist that walks through its roles."""

from editor.panels.templates.commands import COMMANDS
from editor.panels.templates.panel import TemplatesPanel

__all__ = ["COMMANDS", "TemplatesPanel"]
