"""Which action to try first, and what must come before one that is not on offer."""

from dataclasses import replace

from synoptic.behavior.paths import steps_of
from synoptic.model import Action, Role, SynopticObject
from synoptic.progress import Progress, silent
from synoptic.rehearsal.rehearsal import Plan, find_action, rehearse
from synoptic.sim.world import World


def offered_at_start(obj: SynopticObject) -> list[Action]:
    world = World()
    instance = world.add(obj)
    world.settle()
    return [] if world.fault else world.offered(instance)


def showpiece(obj: SynopticObject) -> Action | None:
    """The action that shows the most, among those that are ready to play."""
    offered = offered_at_start(obj)

    def merit(action: Action) -> tuple[bool, bool, int]:
        steps = steps_of(obj, action)
        roles = [obj.get(Role, step.role) for step in steps if step.role]
        return action in offered, all(role.targets or role.optional for role in roles), len(steps)

    return max(obj.actions, key=merit, default=None)


def with_lead_in(obj: SynopticObject, plan: Plan, progress: Progress = silent) -> Plan:
    """The plan, after one more action if its first needs that: open, before close."""
    first, offered = find_action(obj, plan.actions[0]), offered_at_start(obj)
    if first in offered or any(p.place == "hand" and p.id in first.props for p in obj.props):
        return plan
    for action in sorted(offered, key=lambda action: len(steps_of(obj, action))):
        if first.id in rehearse(obj, replace(plan, actions=(action.id,)), progress).offered:
            return replace(plan, actions=(action.id, *plan.actions))
    return plan
