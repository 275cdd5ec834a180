"""An agent with no body, whose limbs are simply where they are told to be.

It does an action in a few ticks and never fails for lack of reach or room, so it can find an
object's states, and put the object in one before the real agent comes on.
"""

from collections.abc import Callable

import numpy as np

from synoptic.geometry.frames import Array, transform_points, translation
from synoptic.sim import requests
from synoptic.sim.actor import Activity
from synoptic.sim.requests import BodyPart, Request, Site

TICKS_TO_WORK_A_JOINT = 8
_AWAY = translation((2.0, -2.0, 1.0))


class Stagehand:
    name = "Stagehand"
    capacity = 5
    radius_m = 0.2
    hands: tuple[BodyPart, ...] = ("right_hand", "left_hand")

    def __init__(self) -> None:
        self.position = np.array([0.0, -50.0, 0.0])
        self._on: dict[BodyPart, Site] = {}
        self._at: dict[BodyPart, Array] = {}

    def perform(self, request: Request) -> Activity:
        while isinstance(request, requests.Transfer) and request.step.follow:
            yield
        match request:
            case requests.Bear(load=load):
                load.advance(1.0)
            case requests.Transfer(places=(place, *_)):
                self.position = place.centre()
                self._on.pop("backside", None)
            case requests.Operate():
                for tick in range(TICKS_TO_WORK_A_JOINT):
                    request.advance((tick + 1) / TICKS_TO_WORK_A_JOINT)
                    yield
            case requests.Touch(limb=limb, sites=(site, *_), tool=None):
                self._on[limb] = site
                self._at[limb] = translation(site.centre())
            case requests.Place(limb=limb, held=held, container=container, slots=(slot, *_)):
                gap = container.slot_to_world(slot)[:3, 3] - held.to_world[:3, 3]
                self._at[limb] = translation(gap) @ self.limb_to_world(limb)
            case requests.Release(limb=limb) | requests.Rest(limb=limb):
                self._on.pop(limb, None)
                self._at[limb] = _AWAY
        request.progress = 1.0
        yield
        return None

    def relax(self) -> Activity:
        self._on = {limb: site for limb, site in self._on.items() if limb == "backside"}
        yield
        return None

    def update(self) -> None:
        pass

    def carry(self, motion: Array) -> None:
        self.position = transform_points(motion, self.position)

    def touching(self, limb: BodyPart) -> Site | None:
        return self._on.get(limb)

    def limb_to_world(self, limb: BodyPart) -> Array:
        return self._at.get(limb, np.eye(4))

    def start_holding(self, limb: BodyPart, grip: Site, take: Callable[[Array], None]) -> None:
        take(self.limb_to_world(limb))
