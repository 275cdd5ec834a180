"""Binding a template to what was found, and taking it off again."""

import re
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from synoptic.behavior.templates import apply_template
from synoptic.behavior.templates.library import Template
from synoptic.errors import EditError
from synoptic.model import Action, Draft, Entity, OnAction, Perform, Role, Surface, SynopticObject
from synoptic.model.edits.machines import action_of, machine_of
from synoptic.model.edits.paths import main_line, remove_steps
from synoptic.model.edits.roles import bind
from synoptic.progress import Progress
from synoptic.rigging.filling import can_derive, derive_role, needs_joint

Fillers = Mapping[str, Sequence[str]]
"""The ids that fill a role, by its name in the template or else by its kind."""


def opens(template: Template) -> bool:
    return any(needs_joint(template.obj, role) for role in template.obj.roles)


def seats(template: Template) -> bool:
    triggers = (transition.trigger for transition in template.obj.transitions)
    return any(isinstance(t, Perform) and t.step.limb == "backside" for t in triggers)


def wire(draft: Draft, template: Template, fillers: Fillers, name: str, progress: Progress) -> str:
    """Returns the id of the link. Actions whose own names are taken are told apart by `name`."""
    link = apply_template(draft, template, share_roles=False)
    local = {entity.id: link.local_ids.get(entity.id, entity.id) for entity in link.base.entities()}
    for role in link.base.roles:
        by_kind = () if role.optional else fillers.get(role.kind, ())
        bind(draft, local[role.id], *fillers.get(role.name, by_kind))
    for role in link.base.roles:
        ours = draft.obj.get(Role, local[role.id])
        if not ours.targets and can_derive(draft.obj, ours):
            try:
                derive_role(draft, ours.id, progress)
            except EditError:  # out of reach: the role stays unbound, and the problems say so
                continue
    for theirs in (*link.base.actions, *link.base.roles, *link.base.machines):
        entity = draft.obj.by_id[local[theirs.id]]
        if entity.name != theirs.name:
            draft.update(entity, name=draft.new_name(type(entity), _renamed(theirs, name)))
    # A walk would otherwise keep out of the sweep of every other door, even a shut one.
    own = tuple(local[role.id] for role in link.base.roles if role.kind == "negative")
    for transition in draft.obj.transitions:
        if own and transition.id in local.values() and isinstance(transition.trigger, Perform):
            step = transition.trigger.step
            if step.kind == "transfer" and step.keep_out is None:
                draft.update(transition, trigger=Perform(replace(step, keep_out=own)))
    return link.id


def _renamed(entity: Entity, name: str) -> str:
    if isinstance(entity, Action):
        return entity.name + "_" + re.sub(r"\W+", "_", name.lower())
    return f"{entity.name} ({name})"


def disown(draft: Draft, before: SynopticObject, template: Template) -> None:
    """Take back what a template said of the whole object: a cupboard has a door but is none."""
    tags = [tag for tag in draft.obj.tags if tag in before.tags or tag not in template.obj.tags]
    draft.set(tags=tuple(tags), purpose=before.purpose)


def take_back_unfilled(draft: Draft) -> Template | None:
    """A template that was chosen and then left as it came says what the object is."""
    obj = draft.obj
    if len(obj.templates) != 1 or any(obj.bound(Surface, role.id) for role in obj.roles):
        return None
    link = obj.templates[0]
    kept = (entity for entity in link.base.entities() if not isinstance(entity, Role))
    if link.local_ids or any(obj.by_id.get(entity.id) != entity for entity in kept):
        return None
    unwire(draft, link.id)
    return Template(link.base, link.source)


def link_using(obj: SynopticObject, target_id: str) -> str | None:
    """The template whose roles this part, surface or slot fills."""
    for link in obj.templates:
        roles = (obj.find(Role, link.local_ids.get(r.id, r.id)) for r in link.base.roles)
        if any(role and target_id in role.targets for role in roles):
            return link.id
    return None


def calls_to(obj: SynopticObject, action_ids: Collection[str]) -> list[str]:
    """The transitions by which other actions call these."""
    return [
        transition.id
        for transition in obj.transitions
        if isinstance(transition.trigger, OnAction)
        and transition.trigger.action in action_ids
        and (caller := action_of(obj, machine_of(obj, transition.id)))
        and caller.id not in action_ids
    ]


def drop_calls(draft: Draft, call_ids: Sequence[str]) -> None:
    """Their paths are joined up again, unless the designer has made them branch."""
    for call_id in call_ids:
        if (path := machine_of(draft.obj, call_id)) and main_line(draft.obj, path).straight:
            remove_steps(draft, path, [call_id])


def unwire(draft: Draft, link_id: str | None) -> None:
    """Remove a template's behavior, with the surfaces that were derived for it."""
    link = next((link for link in draft.obj.templates if link.id == link_id), None)
    if link is None:
        return
    ids = [link.local_ids.get(entity.id, entity.id) for entity in link.base.entities()]
    derived = [s.id for role in ids for s in draft.obj.bound(Surface, role) if s.derived]
    drop_calls(draft, calls_to(draft.obj, ids))
    draft.remove(link.id, *ids, *derived)
    wanted = {tag for other in draft.obj.templates for tag in other.base.tags}
    draft.set(
        tags=tuple(tag for tag in draft.obj.tags if tag in wanted or tag not in link.base.tags),
        purpose="" if draft.obj.purpose == link.base.purpose else draft.obj.purpose,
    )
