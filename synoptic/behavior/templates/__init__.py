"""Behavior without geometry: stored as an object, copied into others, and kept up to date."""

from synoptic.behavior.templates.applying import apply_template, bind_obvious, merge_features
from synoptic.behavior.templates.library import BUILT_IN, Template, load_template, save_template
from synoptic.behavior.templates.updating import update_folder, update_from_template

__all__ = [
    "BUILT_IN",
    "Template",
    "apply_template",
    "bind_obvious",
    "load_template",
    "merge_features",
    "save_template",
    "update_folder",
    "update_from_template",
]
