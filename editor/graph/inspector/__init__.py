"""The properties of actions, machines, states, transitions, variables and props."""

from editor.graph.inspector.inspector import KINDS, BehaviorInspector

__all__ = ["KINDS", "BehaviorInspector"]
