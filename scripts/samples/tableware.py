"""Small things to pick up, eat, pour and drink from. These have surfaces but no behavior yet."""

import math

import numpy as np
from scipy.interpolate import CubicSpline

from scripts.samples.kit import WALNUT, add_part, add_touch, band, moved, paint, rod, wrap
from synoptic import Draft, Material, Mesh, Part, Role, Surface, SynopticObject, edits, shapes
from synoptic.geometry.frames import rotation


def _start(name: str, mass_kg: float, *tags: str) -> Draft:
    return Draft(SynopticObject(name, tags=tags, portable=True, mass_kg=mass_kg))


def _name_roles(draft: Draft, *surfaces: Surface) -> SynopticObject:
    for surface in surfaces:
        edits.role_for(draft, surface)
    return draft.obj


def _add_inside(draft: Draft, part: Part, height_m: float, drink: SynopticObject | None) -> None:
    slot = edits.add_slot(draft, (0, 0, height_m), part.id, "Inside")
    edits.fill_slot(draft, slot.id, drink)
    draft.add(Role, "Inside", kind="slot", targets=(slot.id,))


def _drink(name: str, colour: str, radius: float, height: float) -> SynopticObject:
    draft = _start(name, 0.2, "drink")
    add_part(draft, name, [shapes.cylinder(radius, height, paint(name, colour, 0.15), 24)])
    return draft.obj


def apple(name: str = "Apple", colour: str = "c8372d") -> SynopticObject:
    draft = _start(name, 0.15, "food")
    profile = [
        (0.0, 0.006),
        (0.008, 0.002),
        (0.016, 0.0),
        (0.025, 0.006),
        (0.033, 0.02),
        (0.037, 0.036),
    ]
    profile += [(0.036, 0.05), (0.03, 0.062), (0.02, 0.068), (0.01, 0.066), (0.0, 0.06)]
    skin = paint(f"{name} skin", colour, 0.35)
    stalk = rod((0, 0, 0.06), (0.004, 0, 0.076), 0.0015, WALNUT)
    curve = CubicSpline(range(len(profile)), profile)(np.linspace(0, len(profile) - 1, 21))
    body = shapes.lathe([(max(out, 0.0), max(up, 0.0)) for out, up in curve.tolist()], skin, 24)
    part = add_part(draft, name, [body, stalk])
    draft.set(senses={"sight": "A ripe apple.", "taste": "Sweet and sharp."})
    grip = wrap(shapes.lathe([(out + 0.0015, up) for out, up in profile[3:9]], skin, 12).vertices)
    return _name_roles(draft, add_touch(draft, "Grip", part, grip))


def _loop(
    centre: tuple[float, float, float], radius: float, girth: float, material: Material
) -> Mesh:
    """The +X half of an upright ring, with enough to spare to sink into a wall."""
    angles = np.linspace(0, math.tau, 13)
    section = [(radius + girth * math.cos(a), girth * math.sin(a)) for a in angles]
    ring = shapes.lathe(section, material, 36)
    half = ring.subset(ring.vertices[ring.faces][..., 0].min(axis=1) > -0.007)
    return moved(half.transformed(rotation((1, 0, 0), math.pi / 2)), centre)


def mug() -> SynopticObject:
    draft = _start("Mug", 0.3, "mug")
    glaze = paint("Glaze", "3f7fb5", 0.25)
    outside = [(0, 0), (0.032, 0), (0.036, 0.003), (0.038, 0.01), (0.038, 0.098), (0.037, 0.1)]
    inside = [(0.035, 0.1), (0.034, 0.098), (0.034, 0.008), (0, 0.008)]
    handle = _loop((0.041, 0.0, 0.052), 0.03, 0.006, glaze)
    part = add_part(draft, "Mug", [shapes.lathe([*outside, *inside], glaze), handle])
    _add_inside(draft, part, 0.008, _drink("Coffee", "4a2c1a", 0.0335, 0.075))
    on_handle = wrap(handle.vertices[handle.vertices[:, 0] > 0.063][::3])
    grip = add_touch(draft, "Grip", part, band(0.038, 0.03, 0.075), on_handle)
    return _name_roles(draft, grip, add_touch(draft, "Rim", part, band(0.038, 0.093, 0.1)))


def _juice() -> SynopticObject:
    return _drink("Juice", "f29a1d", 0.0265, 0.085)


def glass(full: bool) -> SynopticObject:
    draft = _start("Glass", 0.2, "glass")
    clear = paint("Glass", "cfe6ee", 0.08, alpha=0.38)
    profile = [
        (0, 0),
        (0.028, 0),
        (0.03, 0.003),
        (0.034, 0.13),
        (0.032, 0.13),
        (0.027, 0.012),
        (0, 0.012),
    ]
    part = add_part(draft, "Glass", [shapes.lathe(profile, clear)])
    _add_inside(draft, part, 0.012, _juice() if full else None)
    grip = add_touch(draft, "Grip", part, band(0.031, 0.035, 0.085, 0.0326))
    return _name_roles(draft, grip, add_touch(draft, "Rim", part, band(0.034, 0.123, 0.13)))


def bottle() -> SynopticObject:
    draft = _start("Bottle", 0.6, "bottle")
    profile = [
        (0, 0),
        (0.028, 0),
        (0.032, 0.005),
        (0.032, 0.14),
        (0.029, 0.158),
        (0.02, 0.178),
        (0.014, 0.195),
    ]
    profile += [
        (0.0125, 0.225),
        (0.0145, 0.227),
        (0.0145, 0.24),
        (0.009, 0.24),
        (0.009, 0.22),
        (0, 0.22),
    ]
    label = shapes.lathe([(0.0325, 0), (0.0325, 0.07)], paint("Label", "f5ecd5", 0.8))
    stripe = shapes.lathe([(0.0328, 0), (0.0328, 0.022)], paint("Stripe", "f29a1d", 0.8))
    body = shapes.lathe(profile, paint("Green glass", "2f7d4f", 0.15))
    part = add_part(
        draft, "Bottle", [body, moved(label, (0, 0, 0.045)), moved(stripe, (0, 0, 0.069))]
    )
    _add_inside(draft, part, 0.006, _juice())
    grip = add_touch(draft, "Grip", part, band(0.0328, 0.04, 0.12))
    return _name_roles(draft, grip, add_touch(draft, "Neck", part, band(0.0145, 0.227, 0.24)))
