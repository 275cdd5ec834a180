"""The Properties panel: every field of whatever is selected."""

from editor.panels.properties.panel import PropertiesPanel

__all__ = ["PropertiesPanel"]
