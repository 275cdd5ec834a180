"""A rehearsal as an animated picture."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from synoptic.agent.skeleton import BONE
from synoptic.agent.skin import Skin
from synoptic.errors import FileError, SynopticError
from synoptic.formats.files import PathLike, require_writable, write_atomically
from synoptic.geometry.frames import unit
from synoptic.geometry.rays import cast
from synoptic.geometry.view import View
from synoptic.progress import Progress, silent
from synoptic.rehearsal.baking import LIMB_BONES
from synoptic.rehearsal.frame import Frame
from synoptic.rehearsal.pictures.camera import Size, framing
from synoptic.rehearsal.pictures.render import Camera
from synoptic.rehearsal.pictures.shots import extent, meshes_of

if TYPE_CHECKING:
    from synoptic.rehearsal.rehearsal import Recording

_TICKS_A_PICTURE = 4
_MOST_PICTURES = 450
_END_PAUSE_MS = 700
_AZIMUTHS_RAD = np.radians([55, -55, 75, -75, 35, -35, 110, -110])
_FLESH_HEIGHTS = 0.105  # a ray that starts this far from a joint is outside the body
_ELEVATION_RAD = math.radians(14)


def write_video(
    recording: "Recording",
    path: PathLike,
    skin: Skin | None = None,
    progress: Progress = silent,
    *,
    size: Size = (560, 400),
) -> None:
    """A GIF in real time, from a fixed camera. Past 30 s, its pictures are spread more thinly."""
    if Path(path).suffix.lower() != ".gif":
        raise FileError(f"Cannot write '{path}': a video is a GIF. End its name with .gif.")
    require_writable(path)
    if not recording.frames:
        raise SynopticError("There is nothing to show: the recording has no frames.")
    step = _TICKS_A_PICTURE * math.ceil(len(recording.frames) / _TICKS_A_PICTURE / _MOST_PICTURES)
    frames = recording.frames[::-step][::-1]
    view = _clearest_view(frames[:: len(frames) // 24 + 1] + frames[-1:], size)
    camera = Camera(view, extent(frames[-1:]).mean(axis=0))

    # One palette and no dithering: what stands still then stays the same, and is stored only once.
    progress(0, "Choosing colours")
    some = np.unique(np.linspace(0, len(frames) - 1, 5).astype(int)).tolist()
    drawn = {index: camera.shoot(meshes_of(frames[index], skin)) for index in some}
    palette = _palette(list(drawn.values()))
    pictures = []
    for index, frame in enumerate(frames):
        progress(index / len(frames), "Drawing the video")
        picture = drawn.get(index) or camera.shoot(meshes_of(frame, skin))
        pictures.append(_in_palette(picture, palette))
    # A GIF counts in hundredths of a second. Rounding the times, not the gaps, keeps it in step.
    durations_ms = [*np.diff([10 * round(100 * f.time_s) for f in frames]).tolist(), _END_PAUSE_MS]
    file = io.BytesIO()
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=durations_ms, loop=0
    )
    write_atomically(path, file.getvalue())


def _clearest_view(frames: Sequence[Frame], size: Size) -> View:
    """From the side on which the agent and its working hands are least hidden, not its back."""
    points = extent(frames)
    views = [framing(points, size, azimuth, _ELEVATION_RAD, 0.06) for azimuth in _AZIMUTHS_RAD]
    hidden = np.zeros(len(views))
    for frame in frames:
        meshes = meshes_of(frame)
        for agent in frame.agents:
            busy = [LIMB_BONES[c.limb] for c in agent.contacts if c.limb.endswith("hand")]
            joints = agent.bones[[BONE[name] for name in ("Head", "Hips", *busy, *busy)], :3, 3]
            ways = unit([view.eye - joints for view in views])
            outside = joints + ways * _FLESH_HEIGHTS * agent.body.height_m
            hits = cast(meshes, outside, ways.reshape(-1, 3))
            hidden += np.isfinite(hits.distance).reshape(len(views), -1).mean(axis=1)
            hidden -= 0.25 * np.minimum(ways[:, 1] @ agent.bones[BONE["Hips"], :3, 2], 0)
    return views[int(np.argmin(hidden / len(frames) + 0.01 * np.arange(len(views))))]


def _palette(pictures: Sequence[Image.Image]) -> NDArray[np.uint8]:
    """Each colour counts by the root of its area, so that a face gets shades beside a backdrop."""
    colors, counts = np.unique(np.concatenate([_packed(p) for p in pictures]), return_counts=True)
    weighted = _unpacked(np.repeat(colors, np.ceil(np.sqrt(counts)).astype(int)))
    reduced = Image.fromarray(weighted[None]).quantize(250, kmeans=1)
    commonest = _unpacked(colors[[counts.argmax()]])
    return np.vstack([commonest, np.reshape(reduced.getpalette() or [], (-1, 3))[:250]]).astype(
        np.uint8
    )


def _in_palette(picture: Image.Image, palette: NDArray[np.uint8]) -> Image.Image:
    """Pillow's own look-up drops the low bits of each colour, which bands soft shadows."""
    pixels = _packed(picture)
    runs = np.flatnonzero(np.diff(pixels, prepend=pixels[0] ^ 1))
    colors, of_run = np.unique(pixels[runs], return_inverse=True)
    index = np.repeat(of_run, np.diff(runs, append=len(pixels)))
    nearest = np.asarray(KDTree(palette).query(_unpacked(colors))[1], np.uint8)
    indexed = Image.fromarray(nearest[index].reshape(picture.height, picture.width))
    indexed.putpalette(palette.tobytes())
    return indexed


def _packed(picture: Image.Image) -> NDArray[np.uint32]:
    return np.asarray(picture.convert("RGBA")).view(np.uint32).ravel()


def _unpacked(colors: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(colors.view(np.uint8).reshape(-1, 4)[:, :3])
