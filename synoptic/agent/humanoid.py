"""A person in the world, who works out every movement from the surfaces that a request names."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

import numpy as np

from synoptic.agent.activities.bearing import bear
from synoptic.agent.activities.displacing import displace
from synoptic.agent.activities.facing import attend, face_of, ride, speak
from synoptic.agent.activities.legwork import press_with_foot, put_foot, sit
from synoptic.agent.activities.moving import carry_pose, let_go, using_arm, wait, withdraw
from synoptic.agent.activities.offering import offer
from synoptic.agent.activities.operating import operate
from synoptic.agent.activities.reaching import bring_back, grasp, reach_for, to_mouth
from synoptic.agent.activities.transfer import transfer
from synoptic.agent.activities.travelling import come_to_rest, plant_feet
from synoptic.agent.body import Body
from synoptic.agent.hands import RELAXED, finger_frames
from synoptic.agent.kinematics.trunk import Lean
from synoptic.agent.motor import SIDES, Motor
from synoptic.agent.planning.contacts import find_contacts
from synoptic.agent.planning.grips import close_fingers, find_grips, under_base
from synoptic.agent.planning.touches import sharpened_at
from synoptic.agent.situation import Hold, Situation, side_of
from synoptic.agent.skeleton import BONE
from synoptic.agent.space.obstacles import Obstacles
from synoptic.agent.surroundings import Surroundings, real
from synoptic.geometry.frames import Array, Vec2, translation, vec3
from synoptic.sim.actor import Activity, Actor
from synoptic.sim.failure import Failure
from synoptic.sim.requests import (
    Attend,
    Bear,
    BodyPart,
    Displace,
    Grasp,
    Offer,
    Operate,
    Place,
    Release,
    Request,
    Rest,
    Ride,
    Site,
    Speak,
    ToMouth,
    Touch,
    Transfer,
)
from synoptic.sim.targets import StepFailed
from synoptic.sim.world import World

LIMB_BONES: dict[BodyPart, int] = {
    "left_hand": BONE["LeftHand"],
    "right_hand": BONE["RightHand"],
    "left_foot": BONE["LeftFoot"],
    "right_foot": BONE["RightFoot"],
    "backside": BONE["Hips"],
}
_CLOSE_M = 2.5  # how far round it sees, as one of a crowd
_TORN_OFF = 1.03  # of the arm's length


class Humanoid:
    """Heading zero faces -Y."""

    name = "Agent"
    capacity = 5

    def __init__(
        self,
        world: World,
        body: Body,
        position: Vec2,
        heading_rad: float,
        floor_m: float = 0.0,
        within: Actor | None = None,
    ) -> None:
        """`within` is the agent that the world knows, when this does only that one's close work."""
        self.body = body
        self._motor = Motor(body, (position[0], position[1], heading_rad))
        self._world = Surroundings(world, within or self, body, _CLOSE_M if within else math.inf)
        self._world.stand_on(translation((0.0, 0.0, floor_m)))
        self._situation = Situation(self._world, within or self, self._motor)
        self._listening = False

    @property
    def situation(self) -> Situation:
        return self._situation

    @property
    def pose(self) -> Array:
        """(bones, 4, 4), bone to world."""
        return self._motor.pose if self._world.at_origin else self.ground @ self._motor.pose

    @property
    def ground(self) -> Array:
        """To the world, from the floor that it stands on or is carried by."""
        return self._world.to_world

    @property
    def position(self) -> Array:
        x, y, _ = self._motor.root.value
        return self.ground[:3] @ (x, y, 0.0, 1.0)

    @property
    def radius_m(self) -> float:
        return 0.13 * self.body.height_m

    @property
    def events(self) -> list[str]:
        """The last tick's animation events, such as `left_foot_down` and `right_hand_arrived`."""
        return self._motor.events

    @property
    def hands(self) -> tuple[BodyPart, ...]:
        both: tuple[BodyPart, ...] = ("right_hand", "left_hand")
        first = self._situation.favoured or f"{self.body.hand}_hand"
        return both if first == "right_hand" else both[::-1]

    def perform(self, request: Request) -> Activity:
        own = self._world.request(request)
        self._world.look_round(self._situation.root)
        with closing(self._activity(own)) as activity:
            try:
                while True:
                    next(activity)
                    request.progress = own.progress
                    yield
            except StopIteration as finished:
                failure: Failure | None = finished.value
        request.progress = own.progress if failure else 1.0
        return failure

    def carry(self, motion: Array) -> None:
        self._world.stand_on(motion @ self.ground)

    def relax(self) -> Activity:
        situation = self._situation
        situation.foreseen = situation.favoured = None
        yield from come_to_rest(situation)
        if not situation.seated:
            yield from plant_feet(situation)
        for side in sorted(SIDES, key=situation.is_anchored, reverse=True):
            # An arm with no way back stays where it is. The next step that needs it says so.
            with using_arm(situation, side), suppress(StepFailed):
                yield from withdraw(situation, side)
        self._motor.gaze.point = self._motor.gaze.held = None
        yield from wait(8)
        return None

    def update(self) -> None:
        situation = self._situation
        for side, arm in self._motor.arms.items():
            hold = situation.holds.get(side)
            lost = arm.carrying.on and situation.held(side) is None
            if lost and not arm.working.on:  # eaten, or taken from it
                arm.carrying.on = False
                situation.touched.pop(arm.limb, None)
                situation.holds.pop(side, None)
                arm.play_fingers(np.linspace(arm.curl, RELAXED, 20))
            elif (
                hold
                and arm.stretch > _TORN_OFF
                and not arm.path.remaining
                and side not in situation.busy
            ):
                for _ in let_go(situation, side):  # what it was on has moved off by itself
                    pass
                arm.freeze()
        speaker = None if situation.busy or situation.travelling else self._world.speaker
        if speaker or self._listening:
            self._motor.gaze.point = vec3(self._world.point(face_of(speaker))) if speaker else None
            self._listening = speaker is not None
        self._motor.advance()
        situation.coasting &= bool(self._motor.root.remaining)

    def touching(self, limb: BodyPart) -> Site | None:
        site = self._situation.touched.get(limb)
        return Site(real(site.instance), site.surface) if site and site.instance.present else None

    def limb_to_world(self, limb: BodyPart) -> Array:
        return self.ground @ self._motor.pose[LIMB_BONES[limb]]

    def start_holding(self, limb: BodyPart, grip: Site, take: Callable[[Array], None]) -> None:
        situation, side, item = self._situation, side_of(limb), self._world.seen(grip.instance)
        grip = Site(item, grip.surface)
        arm, rng = self._motor.arms[side], situation.rng
        alone = sharpened_at(situation, Obstacles.among([item]), grip)
        contacts = find_contacts([grip], 0.0, np.array([0.0, -1.0, 0.0]), rng, 600)
        grips = find_grips(self.body, arm.name, contacts, alone, True, rng, 60, upright=True)
        if not grips.sites:
            sentence = f"There is no room for a hand on {item.obj.name}. Paint a side that is open."
            raise StepFailed("no-room", sentence, grip.surface.id)
        best = int((grips.costs + under_base(self.body, arm.name, grips, item)).argmin())
        hand, shape = grips.hands[best], grip.surface.hand
        curls = close_fingers(self.body, arm.name, shape, hand[None], grips.openings[best], alone)
        arm.fingers.hold((curls[-1], finger_frames(self.body, arm.name, curls[-1])))
        situation.holds[side] = Hold(np.zeros(3), curls, closed=True)
        situation.touched[limb] = grip
        in_hand = np.linalg.inv(hand) @ item.to_world
        take(self.limb_to_world(limb) @ in_hand)
        arm.angles = arm.carry = carry_pose(situation, side, Lean(), Obstacles())
        arm.carrying.cut_in()
        self._motor.advance()

    def _activity(self, request: Request) -> Activity:
        situation = self._situation
        match request:
            case Transfer():
                return transfer(situation, request)
            case Attend():
                return attend(situation, request)
            case Speak():
                return speak(situation, request)
            case Ride():
                return ride(situation, request)
            case Offer():
                return offer(situation, request)
            case Displace():
                return displace(situation, request)
            case Bear():
                return bear(situation, request)
            case Touch(limb="backside"):
                return sit(situation, request)
            case Touch(limb="left_foot" | "right_foot"):
                return put_foot(situation, request)
            case Touch() | Place():
                return reach_for(situation, request)
            case Operate():
                return self._operate(request)
            case Grasp():
                return grasp(situation, request)
            case Rest() | Release() if not request.limb.endswith("hand"):
                return self._rest_legs(request)
            case Rest() | Release():
                return bring_back(situation, request)
            case ToMouth():
                return self._to_mouth(request)

    def _operate(self, request: Operate) -> Activity:
        site, name = self._situation.touched.get(request.limb), request.part.name
        if not (site and site.instance.present) or request.limb == "backside":
            sentence = f"No hand or foot is on {name}. Move one to it in an earlier step."
            return Failure("not-holding", sentence, (request.part.id,))
        if self._world.held(self._situation.actor, request.limb):
            sentence = f"{name} cannot be worked by the hand that carries it. Use the other hand."
            return Failure("hands-full", sentence, (request.part.id,))
        work = operate if request.limb.endswith("hand") else press_with_foot
        return (yield from work(self._situation, request, site))

    def _to_mouth(self, request: ToMouth) -> Activity:
        if not request.limb.endswith("hand"):
            return Failure("out-of-reach", "Only a hand goes to the mouth. Give the step a hand.")
        return (yield from to_mouth(self._situation, request))

    def _rest_legs(self, request: Rest | Release) -> Activity:
        situation = self._situation
        yield from come_to_rest(situation)
        if request.limb == "backside" or not situation.seated:
            yield from self._hands_off()
            yield from plant_feet(situation, request)
        return None

    def _hands_off(self) -> Iterator[None]:
        for side in SIDES:
            if (
                self._situation.seated
                and self._motor.arms[side].anchor
                and side not in self._situation.busy
            ):
                with using_arm(self._situation, side):
                    yield from withdraw(self._situation, side)
