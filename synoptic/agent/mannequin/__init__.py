"""The built-in figure, modelled in code as a coarse cage and then smoothed."""

from synoptic.agent.mannequin.figure import mannequin

__all__ = ["mannequin"]
