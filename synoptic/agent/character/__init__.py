"""A designer's own rigged character, fitted to the agent's skeleton."""

from synoptic.agent.character.character import Character, load_character
from synoptic.agent.character.mapping import MAPPABLE, REQUIRED, guess_mapping
from synoptic.agent.character.rig import Rig, read_rig

__all__ = [
    "MAPPABLE",
    "REQUIRED",
    "Character",
    "Rig",
    "guess_mapping",
    "load_character",
    "read_rig",
]
