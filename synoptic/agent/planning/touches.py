"""The choices for touching a surface, each followed through the movements that will come after."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from synoptic.agent.hands import Side
from synoptic.agent.planning.contacts import Contacts, find_contacts, handy_box
from synoptic.agent.planning.grips import (
    Grips,
    digit_curls,
    find_palms,
    hangs_from,
    hindrances,
    under_base,
    with_fingers,
)
from synoptic.agent.planning.reaches import Choices, Stage
from synoptic.agent.planning.rolling import rolled, swings
from synoptic.agent.situation import Situation, side_of
from synoptic.agent.space.obstacles import Joints, Obstacles
from synoptic.geometry.frames import Array, transform_points, unit
from synoptic.geometry.topology import Mask
from synoptic.sim.bearing import LIFT_M
from synoptic.sim.requests import Grasp, Operate, Request, Site, Touch, Transfer

_EASIEST = 0.62  # the height for a hand, in heights
_BOB = 0.012  # in heights: how far the hips sink in a step
_AROUND = 0.075
_TURNING_COST = 1.0  # for each radian that the hand, and so the body, is swung round
_PULLING, _DESPERATE = 15.0, 4  # at that effort it pulls after all: a wall may be in the way
_ROOM_FOR_A_CASE_M = 0.05
_TRAPPED = 12.0  # the hindrance of a hand that could not get in, or out again


def sequel(request: Touch | Operate, upcoming: Sequence[Request]) -> list[Request]:
    """What is asked while the limb stays where it is."""
    kept: list[Request] = []
    for later in upcoming:
        if isinstance(later, Transfer):
            kept.append(later)
        elif getattr(later, "limb", None) == request.limb:
            if not isinstance(later, Grasp | Operate):
                break
            kept.append(later)
    return kept


def stages_of(requests: Sequence[Request], hand: Array) -> tuple[list[Stage], list[Joints]]:
    """Cuts the movements into moments that are a short way apart for a hand at that point."""
    stages: list[Stage] = []
    moments: list[Joints] = [{}]
    for request in requests:
        if not isinstance(request, Operate) or request.part.joint is None:
            continue
        instance, part, joint, before = (
            request.instance,
            request.part,
            request.part.joint,
            moments[-1],
        )
        own = before.get(instance, {})
        start = own.get(part.id, instance.joints.get(part.id, 0.0))
        steps = abs(request.end - start) / 0.09
        if joint.type == "hinge":
            pivot = transform_points(instance.part_to_world(part.id), joint.point)
            axis = instance.part_to_world(part.id)[:3, :3] @ joint.axis
            radius_m = np.linalg.norm(np.cross(hand - pivot, axis)) / np.linalg.norm(axis)
            steps *= max(0.85 * float(radius_m), 0.35)
        values = np.linspace(start, request.end, min(math.ceil(steps), 18) + 1)[1:]
        stages.append(
            Stage(
                instance,
                part.id,
                start,
                request.end,
                len(moments) - 1,
                len(moments) - 1 + len(values),
            )
        )
        moments += [{**before, instance: {**own, part.id: float(value)}} for value in values]
    return stages, moments


def motions(site: Site, moments: Sequence[Joints]) -> Array:
    """(moments, 4, 4): takes what rides with the site from where it is now to where it will be."""
    instance, part = site.instance, site.surface.part
    poses = np.array([instance.part_to_world(part, joints.get(instance)) for joints in moments])
    return poses @ np.linalg.inv(site.to_world)


def follow_sites(requests: Sequence[Request]) -> tuple[Site, ...]:
    return next((r.places for r in requests if isinstance(r, Transfer) and r.step.follow), ())


def sharpened_at(
    situation: Situation,
    obstacles: Obstacles,
    site: Site,
    moment: int = 0,
    motion: Array | None = None,
) -> Obstacles:
    height = situation.body.height_m
    box = handy_box(site, _EASIEST * height)
    if motion is not None:
        box = transform_points(motion, box)
    return obstacles.sharpened(box, _AROUND * height, moment)


def _with_rolls(
    situation: Situation,
    name: Side,
    grips: Grips,
    sites: Sequence[Site],
    moves: Sequence[Array],
    may_pivot: bool,
) -> tuple[Grips, Array]:
    """Each grip held fast, and again rolling if it can; and their hands on the unmoved site.

    A hand that lies across the swing cannot roll. It pivots, which is a looser hold.
    """
    kept, hands = [np.arange(len(grips.sites))], [np.repeat(grips.hands[:, None], len(moves[0]), 1)]
    eased = [np.zeros(len(grips.sites))]
    for site, move in zip(sites, moves, strict=True):
        own = np.flatnonzero([each is site for each in grips.sites])
        if not len(own) or len(move) == 1:
            continue
        if (swing := swings(move, grips.hands[own, :3, 3].mean(axis=0))) is None:
            continue
        own = own[may_pivot | (np.abs(grips.hands[own, :3, 0] @ unit(swing[-1])) > 0.6)]
        if len(own):
            rolls = -situation.rng.uniform(0.35, 1.1, (len(own), 1, 1)) * swing
            rolling, sound = rolled(situation.body, name, site, grips.hands[own], rolls)
            kept.append(own[sound])
            hands.append(rolling[sound])
            eased.append(np.linalg.norm(rolls[sound], axis=2).max(axis=1))
    grips = grips.only(np.concatenate(kept))
    costs = grips.costs - _TURNING_COST * np.concatenate(eased)
    return replace(grips, costs=costs), np.concatenate(hands)


def _pulled(contacts: Contacts, moves: Sequence[Array]) -> Mask:
    """Where a flat palm would have to draw the surface after it."""
    first = np.array([move[min(1, len(move) - 1)] for move in moves])[contacts.site]
    moved = np.einsum("nij,nj->ni", first[:, :3, :3], contacts.points) + first[:, :3, 3]
    flat = np.array([site.surface.hand == "push" for site in contacts.sites])[contacts.site]
    outward = ((moved - contacts.points) * contacts.normals).sum(axis=1)
    return np.asarray(flat & (outward > 1e-3))


def touch_choices(
    situation: Situation, request: Touch, coming: Sequence[Request], effort: int
) -> Choices | None:
    """None when a hand fits nowhere on the sites."""
    body, side, sites = situation.body, side_of(request.limb), request.sites
    name = situation.motor.arms[side].name
    shoulder = np.array([*situation.root[:2], 0.75 * body.height_m])
    contacts = find_contacts(sites, _EASIEST * body.height_m, shoulder, situation.rng, 260 * effort)
    if not len(contacts.points):
        return None
    stages, moments = stages_of(coming, contacts.points[contacts.costs.argmin()])
    passing = next(
        (site.instance for site in sites if site.instance is situation.held(-side)), None
    )
    obstacles = situation.obstacles(moments, also=passing)
    moves = [motions(site, moments) for site in sites]
    if stages and effort < _DESPERATE:
        contacts = replace(contacts, costs=contacts.costs + _PULLING * _pulled(contacts, moves))
    for site, move in zip(sites, moves, strict=True):
        obstacles = sharpened_at(situation, obstacles, site)
        if stages:
            obstacles = sharpened_at(situation, obstacles, site, -1, move[-1])
    closes = any(isinstance(later, Grasp) for later in coming) and passing is None
    first, keep, whim = obstacles.at([0]), 70 * effort, 3.0 * (effort - 1)
    grips = find_palms(body, name, contacts, first, closes, situation.rng, keep, whim=whim)
    if not grips.sites:
        return None
    grips, on_site = _with_rolls(situation, name, grips, sites, moves, effort > 1)
    later = sorted({0, len(moments) // 2, len(moments) - 1})
    grips = with_fingers(body, name, grips, first, closes, on_site[:, later])
    if passing:  # it lays its hand on flat, opposite the other one
        facing = grips.hands[:, :3, 2] @ situation.hand(-side)[:3, 2]
        grips = replace(grips, openings=0 * grips.openings, costs=grips.costs + 20 * (1 + facing))
    hands = np.array([moves[sites.index(site)] for site in grips.sites]) @ on_site
    hindered = hindrances(body, name, grips, hands, obstacles)
    possible = np.flatnonzero((hindered < _TRAPPED) & np.isfinite(grips.costs))
    if not len(possible):
        return None
    grips, hands = grips.only(possible), hands[possible]
    costs = grips.costs + hindered[possible]
    if (item := sites[0].instance) is not passing and situation.world.is_held(item):
        costs += under_base(body, name, grips, item)
    follow = follow_sites(coming) if stages else ()
    return Choices(
        hands,
        costs,
        -grips.approaches,
        obstacles,
        lambda choice: digit_curls(grips.sites[choice].surface.hand, grips.openings[choice]),
        grips.sites,
        grips.openings,
        tuple(stages),
        sites[0].surface.spine,
        follow,
        np.linalg.inv(motions(follow[0], moments)).astype(float) if follow else None,
        (LIFT_M + _BOB * body.height_m) * any(isinstance(r, Grasp) and r.bears for r in coming),
        _ROOM_FOR_A_CASE_M * hangs_from(sites[0]),
    )
