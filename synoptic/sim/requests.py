"""What an object asks of an agent: steps, with their roles turned into regions in the world."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

from synoptic.geometry.frames import Array, transform_points
from synoptic.model import Part, Slot, Step, Surface
from synoptic.model.steps import Sense
from synoptic.sim.instance import Instance

if TYPE_CHECKING:
    from synoptic.sim.actor import Actor
    from synoptic.sim.bearing import Load

BodyPart = Literal["left_hand", "right_hand", "left_foot", "right_foot", "backside"]


@dataclass(frozen=True, eq=False)
class Site:
    """A surface of an object in the world. It moves when its part or its object does."""

    instance: Instance
    surface: Surface

    @property
    def to_world(self) -> Array:
        return self.instance.part_to_world(self.surface.part)

    def triangles(self) -> Array:
        return transform_points(self.to_world, self.surface.triangles)

    def centre(self) -> Array:
        """The mean of its triangles' corners."""
        return self.triangles().mean(axis=(0, 1))

    def is_same(self, other: "Site") -> bool:
        return self.instance is other.instance and self.surface.id == other.surface.id


@dataclass(eq=False, kw_only=True)
class _Request:
    step: Step  # for its duration and easing
    upcoming: tuple["Request", ...] = ()  # what will probably be asked before the next walk
    progress: float = 0.0  # the agent keeps this between 0 and 1; it times the step's markers


@dataclass(eq=False, kw_only=True)
class Transfer(_Request):
    """Stand in one of the places, outside all of keep_out.

    With step.follow the activity never ends: keep to the places as they move, until it is closed.
    """

    places: tuple[Site, ...]
    keep_out: tuple[Site, ...] = ()


@dataclass(eq=False, kw_only=True)
class Touch(_Request):
    """Bring the limb's own surface, or the tool that it holds, to any one of the sites."""

    limb: BodyPart
    sites: tuple[Site, ...]
    tool: Site | None = None


@dataclass(eq=False, kw_only=True)
class Place(_Request):
    """Stand the held object upright with its origin on any one of the slots. Keep hold of it."""

    limb: BodyPart
    held: Instance
    container: Instance
    slots: tuple[Slot, ...]


@dataclass(eq=False, kw_only=True)
class ToMouth(_Request):
    limb: BodyPart
    tool: Site | None = None


@dataclass(eq=False, kw_only=True)
class Rest(_Request):
    """Bring the limb back, with whatever it carries. For the backside: stand up."""

    limb: BodyPart


@dataclass(eq=False, kw_only=True)
class Operate(_Request):
    """Keep the limb where it is on the object while the part's joint goes to `end`.

    The object moves its own joint, at the pace that the agent sets by calling `advance`.
    """

    limb: BodyPart
    instance: Instance
    part: Part
    end: float
    start: float = field(init=False)

    def __post_init__(self) -> None:
        self.start = self.instance.joints.get(self.part.id, 0.0)

    def value_at(self, share: float) -> float:
        return self.start + (self.end - self.start) * share

    def advance(self, share: float) -> None:
        self.progress = share
        self.instance.joints[self.part.id] = self.value_at(share)


@dataclass(eq=False, kw_only=True)
class Grasp(_Request):
    """Close the hand on what it touches. If `lifts`, the world then makes the object follow it."""

    limb: BodyPart
    lifts: bool
    bears: bool = False  # a Bear will follow, so the arm needs room to lift


@dataclass(eq=False, kw_only=True)
class Release(_Request):
    """Open the hand and withdraw it. The world has already left any held object behind."""

    limb: BodyPart


@dataclass(eq=False, kw_only=True)
class Attend(_Request):
    sense: Sense
    point: Array


@dataclass(eq=False, kw_only=True)
class Ride(_Request):
    """Stand still, facing the way. The world carries the agent, and closes this at the end."""

    ahead: tuple[Array, ...]


@dataclass(eq=False, kw_only=True)
class Offer(_Request):
    """Hold the thing out where the other agent can take it, and leave it there."""

    limb: BodyPart
    held: Instance
    to: "Actor"


@dataclass(eq=False, kw_only=True)
class Displace(_Request):
    """Throw what the limb holds, or else shove what it touches, toward a point.

    Call `launch` at the instant when it leaves the limb, then follow through and come to rest.
    """

    limb: BodyPart
    item: Instance
    toward: Array
    thrown: bool
    launch: Callable[[], None]


@dataclass(eq=False, kw_only=True)
class Speak(_Request):
    text: str
    duration_s: float
    to: "Actor | None"  # the nearest who hears it


@dataclass(eq=False, kw_only=True)
class Bear(_Request):
    """Go along with the load, hands staying on it, until its share is 1 or it has ended.

    The first of its bearers calls `load.advance`.
    """

    load: "Load"


Request: TypeAlias = (
    Transfer
    | Touch
    | Place
    | ToMouth
    | Rest
    | Operate
    | Grasp
    | Release
    | Attend
    | Ride
    | Offer
    | Displace
    | Speak
    | Bear
)
