"""Teach 3D objects how they are used.

The public names are listed in __init__.pyi. Each is imported on first use, so that a window or a
--help never waits for the geometry libraries.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
