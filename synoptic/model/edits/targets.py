"""What a step can act on, whether or not that has a role yet."""

from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from synoptic.model.draft import Draft
from synoptic.model.edits.roles import role_for
from synoptic.model.integrity import role_kind
from synoptic.model.machines import Action, ReachFor, Role, RoleKind, UseOther
from synoptic.model.objects import Prop, Slot, SynopticObject
from synoptic.model.parts import Part
from synoptic.model.steps import BasicAction, Step
from synoptic.model.surfaces import Surface

Fillable = Role | Part | Surface | Slot

ROLE_KINDS: dict[BasicAction, tuple[RoleKind, ...]] = {
    "transfer": ("positive", "interaction", "slot", "negative", "part"),
    "move": ("interaction", "slot", "part"),
    "grasp": ("interaction", "slot"),
    "release": ("interaction",),
    "ingest": ("slot",),
    "expel": ("slot",),
    "tell": (),
    "attend": ("interaction", "slot", "part"),
    "give": (),
    "displace": ("positive", "interaction", "slot", "part"),
    "speak": (),
}
AIMABLE: tuple[BasicAction, ...] = (
    "transfer",
    "move",
    "ingest",
    "attend",
    "give",
    "displace",
    "speak",
)


@dataclass(frozen=True)
class Target:
    """A role, a prop's role, or something that will be given a role. With no id: the agent."""

    id: str | None = None
    prop: str | None = None
    mouth: bool = False
    joint: bool = False
    aimed: bool = False  # whatever the action is aimed at

    @classmethod
    def of(cls, step: Step) -> "Target":
        if step.aimed:
            return cls(aimed=True)
        role_id = step.prop_role if step.prop else step.role
        return cls(role_id, step.prop, step.mouth, step.travel is not None)


def kind_of(entity: Fillable) -> str:
    return entity.kind if isinstance(entity, Role) else role_kind(entity)


def fillables(obj: SynopticObject, kind: RoleKind, jointed: bool = False) -> list[Fillable]:
    """The roles of a kind, then the things of that kind that have no role yet."""
    filled = {target for role in obj.roles for target in role.targets}
    things: list[Fillable] = [*obj.roles, *obj.parts, *obj.surfaces, *obj.slots]
    fitting = [thing for thing in things if kind_of(thing) == kind and thing.id not in filled]
    return [thing for thing in fitting if not jointed or _may_have_joint(obj, thing)]


def _may_have_joint(obj: SynopticObject, thing: Fillable) -> bool:
    if isinstance(thing, Role):
        return not thing.targets or any(obj.mover(part_id) for part_id in thing.targets)
    return isinstance(thing, Part) and thing.joint is not None


def as_role(draft: Draft, entity_id: str) -> Role:
    """The role with this id, or the role of the part, surface or slot with it."""
    entity = draft.obj.by_id.get(entity_id)
    if isinstance(entity, Part | Surface | Slot):
        return role_for(draft, entity)
    return draft.obj.get(Role, entity_id)


def with_spare_roles(obj: SynopticObject) -> SynopticObject:
    """As if each surface, slot and jointed part had a role, so that an expression can name it."""
    draft = Draft(obj)
    for thing in (*obj.surfaces, *obj.slots, *(part for part in obj.parts if part.joint)):
        if not any(role.name == thing.name for role in draft.obj.roles):
            draft.add(Role, thing.name, kind=role_kind(thing), targets=(thing.id,))
    return draft.obj


def other_objects(obj: SynopticObject) -> list[Prop | Fillable]:
    """What a path can use another object through: props, and slots or their roles."""
    return [*obj.props, *fillables(obj, "slot")]


def actions_through(obj: SynopticObject, holder_id: str | None) -> list[Action]:
    """Of a prop's stand-in, or of what starts in a slot or in a role's slots."""
    holder = obj.by_id.get(holder_id or "")
    slots = [holder] if isinstance(holder, Slot) else obj.bound(Slot, holder_id)
    others = [holder.object] if isinstance(holder, Prop) else [slot.content for slot in slots]
    found = {a.id: a for other in others if other for a in other.actions if not a.hidden}
    return list(found.values())


def use_through(draft: Draft, holder_id: str, action_id: str) -> UseOther:
    if draft.obj.find(Prop, holder_id):
        return UseOther(action_id, prop=holder_id)
    return UseOther(action_id, role=as_role(draft, holder_id).id)


def reach_through(draft: Draft, put: bool, holder_id: str | None) -> ReachFor:
    """To a prop, a slot or its role, or with neither to this object or the ground."""
    if holder_id is None or draft.obj.find(Prop, holder_id):
        return ReachFor(put, prop=holder_id)
    return ReachFor(put, role=as_role(draft, holder_id).id)


def aim(draft: Draft, step: Step, target: Target) -> Step:
    """The step, acting on the target instead."""
    own = as_role(draft, target.id).id if target.id and not target.prop else None
    touches = target.aimed or (target.id is not None and not target.joint)
    return replace(
        step,
        role=own,
        prop=target.prop,
        prop_role=target.id if target.prop else None,
        mouth=target.mouth,
        aimed=target.aimed,
        ride=step.ride and not target.aimed,
        follow=step.follow and not target.aimed,
        travel=(1.0 if step.travel is None else step.travel) if target.joint else None,
        held=(step.held and (touches or target.mouth)) or (target.aimed and step.kind == "move"),
        held_role=step.held_role if touches or target.mouth else None,
    )


def roles_involved(obj: SynopticObject, entity_ids: Collection[str]) -> set[str]:
    """The roles among these entities, and the roles that they fill."""
    chosen = set(entity_ids)
    return {role.id for role in obj.roles if role.id in chosen or chosen.intersection(role.targets)}
