"""A rehearsal or a scene as an animated picture."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from synoptic.agent.skeleton import BONE
from synoptic.errors import FileError, SynopticError
from synoptic.formats.files import PathLike, require_writable, write_atomically
from synoptic.geometry.frames import Array, unit
from synoptic.geometry.rays import cast, merged
from synoptic.geometry.view import View
from synoptic.progress import Progress, silent
from synoptic.rehearsal.baking import LIMB_BONE_NAMES
from synoptic.rehearsal.frame import Footage, Frame
from synoptic.rehearsal.looks import Looks
from synoptic.rehearsal.pictures.bubbles import with_bubbles
from synoptic.rehearsal.pictures.camera import Size, framing
from synoptic.rehearsal.pictures.render import Camera
from synoptic.rehearsal.pictures.scenery import in_the_way, scenery
from synoptic.rehearsal.pictures.shots import extent

_TICKS_A_PICTURE = 4
_TICKS_A_SCENE_PICTURE = 6  # a scene takes longer to draw
_MOST_PICTURES = 450
_END_PAUSE_MS = 700
_AZIMUTHS_RAD = np.radians([55, -55, 75, -75, 35, -35, 110, -110])
_FLESH_HEIGHTS = 0.105  # a ray that starts this far from a joint is outside the body
_ELEVATION_RAD = math.radians(14)
_SCENE_ELEVATION_RAD = math.radians(28)
_MOST_AGENTS_TO_LOOK_FOR = 4


def require_video_path(path: PathLike) -> None:
    if Path(path).suffix.lower() != ".gif":
        raise FileError(f"Cannot write '{path}': a video is a GIF. End its name with .gif.")
    require_writable(path)


def write_video(
    recording: Footage,
    path: PathLike,
    skin: Looks = None,
    progress: Progress = silent,
    *,
    size: Size | None = None,
) -> None:
    """A GIF in real time, from a fixed camera. A long one has its pictures spread thinly."""
    require_video_path(path)
    if not recording.frames:
        raise SynopticError("There is nothing to show: the recording has no frames.")
    first, last, gaps = recording.frames[0], recording.frames[-1], len(recording.frames) - 1
    is_scene = any(pose.entity for pose in first.objects) or any(a.entity for a in first.agents)
    span, most = last.tick - first.tick, _MOST_PICTURES // (2 if is_scene else 1)
    ticks = max(_TICKS_A_SCENE_PICTURE if is_scene else _TICKS_A_PICTURE, span / most)
    frames = list(recording.frames[:: -max(math.ceil(ticks * gaps / max(span, 1) - 0.1), 1)])[::-1]
    samples = frames[:: len(frames) // 24 + 1] + frames[-1:]
    if not len(points := extent(samples)):
        raise SynopticError("There is nothing to show. Place an object or an agent first.")
    size = size or ((640, 420) if is_scene else (560, 400))
    view = _clearest_view(
        samples, points, size, _SCENE_ELEVATION_RAD if is_scene else _ELEVATION_RAD
    )
    camera, faded = Camera(view, points.mean(axis=0)), in_the_way(samples, view)

    def draw(frame: Frame) -> Image.Image:
        return with_bubbles(camera.shoot(*scenery(frame, skin, faded)), frame, view)

    # One palette and no dithering: what stands still then stays the same, and is stored only once.
    progress(0, "Choosing colours")
    some = np.unique(np.linspace(0, len(frames) - 1, 5).astype(int)).tolist()
    some.append(int(np.argmax([sum(len(pose.lit) for pose in f.objects) for f in frames])))
    some.append(int(np.argmax([sum(len(agent.speech) for agent in f.agents) for f in frames])))
    some += {
        a.face: n for n, f in enumerate(frames) for a in f.agents if a.face != "plain"
    }.values()
    drawn = {index: draw(frames[index]) for index in sorted(set(some))}
    palette = _palette(list(drawn.values()))
    pictures = []
    for index, frame in enumerate(frames):
        progress(index / len(frames), "Drawing the video")
        picture = drawn.get(index) or draw(frame)
        pictures.append(_in_palette(picture, palette))
    # A GIF counts in hundredths of a second. Rounding the times, not the gaps, keeps it in step.
    durations_ms = [*np.diff([10 * round(100 * f.time_s) for f in frames]).tolist(), _END_PAUSE_MS]
    file = io.BytesIO()
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=durations_ms, loop=0
    )
    write_atomically(path, file.getvalue())


def _clearest_view(
    frames: Sequence[Frame], points: Array, size: Size, elevation_rad: float
) -> View:
    """From the side on which the agent and its working hands are least hidden, not its back."""
    views = [framing(points, size, azimuth, elevation_rad, 0.06) for azimuth in _AZIMUTHS_RAD]
    hidden = np.zeros(len(views))
    for frame in frames:
        watched = sorted(frame.agents, key=lambda agent: not agent.contacts)[
            :_MOST_AGENTS_TO_LOOK_FOR
        ]
        objects = tuple(pose for pose in frame.objects if pose.kind == "object")
        meshes = merged(scenery(replace(frame, objects=objects, agents=tuple(watched)))[0])
        for agent in watched:
            busy = [LIMB_BONE_NAMES[c.limb] for c in agent.contacts if c.limb.endswith("hand")]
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
