"""Judging a recording by the posed skeleton, the mannequin's skin and the objects' triangles.

Nothing here reads what the agent was aiming for.
"""

from synoptic.checking.motion.measures import LIMITS, Limit, Measures, measure
from synoptic.checking.motion.reading import Reading

__all__ = ["LIMITS", "Limit", "Measures", "Reading", "measure"]
