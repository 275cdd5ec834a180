"""The system packages that Qt, OpenGL and a virtual display need on Linux."""

import ctypes
import shutil
import sys
from pathlib import Path

from scripts.environment import install_system_packages

_MANAGERS = ("apt-get", "dnf", "pacman")
_LIBRARIES = {
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libOpenGL.so.0": ("libopengl0", "libglvnd-opengl", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-glx.so.0": ("libxcb-glx0", "libxcb", "libxcb"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": (
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
}
_MESA = ("libglx-mesa0", "mesa-libGL", "mesa"), ("libgl1-mesa-dri", "mesa-dri-drivers", "mesa")
_FONT = ("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu")
_XVFB = ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb")


def ensure_qt_libraries(virtual_display: bool = False) -> None:
    if sys.platform != "linux":
        return
    missing = [packages for name, packages in _LIBRARIES.items() if not _loads(name)]
    if not _loads("libGLX_mesa.so.0") and (virtual_display or not _loads("libGLX_nvidia.so.0")):
        missing += _MESA
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append(_FONT)
    if virtual_display and not shutil.which("Xvfb"):
        missing.append(_XVFB)
    if missing:
        names = (list(dict.fromkeys(column)) for column in zip(*missing, strict=True))
        install_system_packages(dict(zip(_MANAGERS, names, strict=True)))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
