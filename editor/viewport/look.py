"""The colours of the studio, which follow the application's palette."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QPalette

from editor.tools.overlay import Color
from synoptic.geometry.frames import Vec3


@dataclass(frozen=True)
class Look:
    """All in sRGB."""

    sky: Vec3
    horizon: Vec3
    floor: Vec3
    grid: Color
    ghost: Color
    shadow: float  # how dark the floor gets

    @classmethod
    def of(cls, palette: QPalette) -> "Look":
        window = palette.color(QPalette.ColorRole.Window)

        def shade(lightness: float) -> Vec3:
            color = QColor.fromHslF(window.hslHueF(), min(window.hslSaturationF(), 0.1), lightness)
            return color.redF(), color.greenF(), color.blueF()

        if window.lightnessF() < 0.5:
            return cls(
                shade(0.15),
                shade(0.21),
                shade(0.31),
                (1, 1, 1, 0.13),
                (0.78, 0.85, 0.95, 0.34),
                0.6,
            )
        # Not white, so that white goods stand out.
        return cls(
            shade(0.74), shade(0.80), shade(0.87), (0, 0, 0, 0.15), (0.36, 0.44, 0.56, 0.3), 0.42
        )


def qcolor(color: Color) -> QColor:
    return QColor.fromRgbF(*color)
