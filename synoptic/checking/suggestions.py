"""Changes that might cure what a check found. Whether they do is for trials to say."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shapely

from synoptic.agent.body import Body
from synoptic.agent.envelope import clearance_m
from synoptic.checking.collisions import limiting
from synoptic.checking.problems import Fix
from synoptic.checking.problems.shape import redraw_stand
from synoptic.checking.results import Report
from synoptic.checking.trial import Spot, Trial
from synoptic.geometry.frames import Array, unit
from synoptic.geometry.hulls import hull, principal_axes
from synoptic.geometry.regions import polygons_of, region_of
from synoptic.model import Draft, Part, Patch, Slot, Surface, Sweep, SynopticObject
from synoptic.model.edits.roles import bind
from synoptic.model.edits.surfaces import floor_patches, is_closed, set_patches
from synoptic.rigging.derive import derive_sweep

_ROUND_A_GOOD_SPOT_M = 0.15
_ROUND_A_BAD_SPOT_M = 0.35
_LEAST_FLOOR_M2 = 0.02
_HALF_A_HAND_M = 0.04
_LEAST_KEPT = 0.15  # of a touch surface
_LIMIT_SHARES = (0.85, 0.7, 0.55)


def suggestions(report: Report) -> Iterator[list[Fix]]:
    """Each list holds ways to do one thing, the mildest first."""
    obj = report.obj
    quick = [problem.fix for problem in report.problems if problem.fix]
    fixes = [
        Fix(label, partial(_all_of, fixes=[fix for fix in quick if fix.label == label]))
        for label in dict.fromkeys(fix.label for fix in quick)
    ]
    yield from ([fix] for fix in fixes)
    if len(fixes) > 1:
        labels = [fixes[0].label, *(fix.label[0].lower() + fix.label[1:] for fix in fixes[1:])]
        yield [Fix(", and ".join(labels), partial(_all_of, fixes=fixes))]
    failed = [t for action in report.actions if not action.ok for t in action.trials if t.cause]
    failed = [trial for trial in failed if trial.cause and trial.cause.code != "crashed"]
    if not failed or any(problem.severity == "error" for problem in report.problems):
        return  # the trials of a broken object say little about what else is wrong
    passed = [trial for trial in report.trials if trial.passed]
    movers = _movers_at_fault(obj, failed)
    swept = {surface.derived for surface in obj.surfaces}
    for part in movers:
        if Sweep(part.id) not in swept:
            label = f"Keep out of the way of {part.name}"
            room_m = clearance_m(Body(max(obj.heights_m), 1.0))
            yield [Fix(label, partial(_keep_out, part=part, room_m=m)) for m in (0.0, room_m)]
    for surface in obj.surfaces:
        touch = surface.kind == "interaction"
        good = _on(surface, [s for t in passed for s in (t.grips if touch else t.stands)])
        suspects = [t for t in failed if not (touch and _blames_another(obj, t, surface))]
        bad = _on(surface, [t.grip if touch else t.stand for t in suspects])
        if touch and len(bad):
            yield list(_drops(surface, good, bad))
        elif not touch and len(bad):
            yield list(_trims(surface, good[:, :2], bad[:, :2]))
        blamed = len(bad) or any(t.cause and t.cause.subject == surface.id for t in failed)
        if surface.kind == "positive" and blamed and (fix := redraw_stand(obj, surface)):
            yield [fix]
    for part in movers:
        assert part.joint
        limit = part.joint.open_value
        yield [limiting(part, limit, limit * share) for share in _LIMIT_SHARES]


def _all_of(draft: Draft[SynopticObject], fixes: Sequence[Fix]) -> None:
    for fix in fixes:
        fix.apply(draft)


def _on(surface: Surface, spots: Sequence[Spot | None]) -> Array:
    return np.reshape([s.point for s in spots if s and s.surface == surface.id], (-1, 3))


def _blames_another(obj: SynopticObject, trial: Trial, surface: Surface) -> bool:
    """A shelf that cannot be reached says nothing of the handle that was held before it."""
    blamed = obj.by_id.get(trial.cause.subject) if trial.cause else None
    return isinstance(blamed, Slot | Surface) and blamed is not surface


def _movers_at_fault(obj: SynopticObject, failed: Sequence[Trial]) -> list[Part]:
    """The jointed parts that carry what was blamed or held."""
    ids = [trial.cause.subject for trial in failed if trial.cause]
    ids += [trial.grip.surface for trial in failed if trial.grip]
    entities = (obj.by_id.get(entity_id) for entity_id in dict.fromkeys(ids))
    part_ids = (e.id if isinstance(e, Part) else getattr(e, "part", None) for e in entities)
    return list({p.id: p for part_id in part_ids for p in obj.lineage(part_id) if p.joint}.values())


def _keep_out(draft: Draft[SynopticObject], part: Part, room_m: float) -> None:
    """A part that moves by itself needs room for a whole body, not only for the feet."""
    sweep, obj = derive_sweep(draft, part.id), draft.obj
    if room_m:
        floor = region_of(sweep.triangles[..., :2]).buffer(room_m, quad_segs=4)
        set_patches(draft, sweep.id, floor_patches(floor))
    for role in obj.roles:
        if role.kind == "negative" and part in obj.bound(Part, role.derive_from):
            bind(draft, role.id, *role.targets, sweep.id)


def _trims(surface: Surface, good: Array, bad: Array) -> Iterator[Fix]:
    whole = region_of(surface.triangles[..., :2])
    spoiled = shapely.MultiPoint(bad).buffer(_ROUND_A_BAD_SPOT_M)
    regions = [whole.difference(spoiled)]
    if len(good):
        proven = shapely.MultiPoint(good).buffer(_ROUND_A_GOOD_SPOT_M)
        safe = shapely.MultiPoint(good).buffer(_ROUND_A_GOOD_SPOT_M / 3)
        regions = [
            proven.convex_hull.difference(spoiled.difference(safe)),
            proven.difference(spoiled),
        ]
    height_m = float(surface.triangles[..., 2].min())
    for region in regions:
        areas = polygons_of(whole.intersection(region).simplify(0.005))[0]
        kept = shapely.MultiPolygon([area for area in areas if area.area > _LEAST_FLOOR_M2])
        if not kept.is_empty:
            label = f"Trim {surface.name} to what works ({kept.area:.2f} of {whole.area:.2f} m²)"
            patches = floor_patches(kept, height_m)
            yield Fix(label, partial(set_patches, surface_id=surface.id, patches=patches))


def _drops(surface: Surface, good: Array, bad: Array) -> Iterator[Fix]:
    """Each patch with failures is cut across where that best parts them from the passes."""
    owners = [_nearest_patches(surface, points) for points in (good, bad)]
    for margin_m in (0.0, _HALF_A_HAND_M, 3 * _HALF_A_HAND_M):
        patches: list[Patch] = []
        for index, patch in enumerate(surface.patches):
            fine, faulty = good[owners[0] == index], bad[owners[1] == index]
            if not len(faulty):
                patches.append(patch)
            elif len(fine):
                patches += _cut(patch, *_divide(patch, fine, faulty, margin_m))
        share = sum(patch.area for patch in patches) / surface.area
        if _LEAST_KEPT < share < 0.999:
            label = f"Drop the bad part of {surface.name} ({1 - share:.0%} of it)"
            yield Fix(label, partial(set_patches, surface_id=surface.id, patches=patches))


def _nearest_patches(surface: Surface, points: Array) -> Array:
    boxes = np.array(
        [(np.min(p.points, axis=0), np.max(p.points, axis=0)) for p in surface.patches]
    )
    gaps = np.maximum(boxes[:, 0] - points[:, None], points[:, None] - boxes[:, 1]).clip(0)
    return np.linalg.norm(gaps, axis=2).argmin(axis=1)


def _divide(patch: Patch, good: Array, bad: Array, margin_m: float) -> tuple[Array, float]:
    """A normal and an offset, with the failures beyond them and as many passes short as can be."""
    axes = principal_axes(np.array(patch.points))[1]
    normals = np.vstack([axes, -axes, unit(bad.mean(axis=0) - good.mean(axis=0))])
    offsets = (bad @ normals.T).min(axis=0)
    kept = good @ normals.T < offsets
    best = int(kept.sum(axis=0).argmax())
    short = (good @ normals[best])[kept[:, best]]
    last_good = short.max() if len(short) else offsets[best]
    return normals[best], float((offsets[best] + last_good) / 2 - margin_m)


def _cut(patch: Patch, normal: Array, offset: float) -> list[Patch]:
    """What lies short of the plane."""
    polygons = []
    for triangle in patch.triangles:
        beyond, corners = triangle @ normal - offset, []
        for this, following in ((0, 1), (1, 2), (2, 0)):
            if beyond[this] <= 0:
                corners.append(triangle[this])
            if beyond[this] * beyond[following] < 0:
                share = beyond[this] / (beyond[this] - beyond[following])
                corners.append(triangle[this] + share * (triangle[following] - triangle[this]))
        polygons += [corners[:1] + corners[i : i + 2] for i in range(1, len(corners) - 1)]
    if not polygons:
        return []
    points, faces = np.unique(np.reshape(polygons, (-1, 3)).round(6), axis=0, return_inverse=True)
    if is_closed(patch):
        points, sides = hull(points, patch.facing)
        return [Patch.from_arrays(points, sides, patch.facing)] if len(sides) else []
    return [Patch.from_arrays(points, faces.reshape(-1, 3), patch.facing)]
