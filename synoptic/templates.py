"""Public: reusing behavior."""

from synoptic.behavior.templates import (
    BUILT_IN,
    apply_template,
    load_template,
    merge_features,
    save_template,
    update_folder,
    update_from_template,
)

__all__ = [
    "BUILT_IN",
    "apply_template",
    "load_template",
    "merge_features",
    "save_template",
    "update_folder",
    "update_from_template",
]
