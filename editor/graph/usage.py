"""Which steps and states make use of what is selected."""

from collections.abc import Collection

from synoptic.model import SynopticObject
from synoptic.model.edits.targets import roles_involved
from synoptic.model.references import expression_ids, references


def users_of(obj: SynopticObject, entity_ids: Collection[str]) -> list[str]:
    """The transitions and states that name these things, or the roles that these things fill."""
    wanted = roles_involved(obj, entity_ids)
    wanted.update(e.id for e in (*obj.variables, *obj.resources, *obj.props) if e.id in entity_ids)
    return [
        user.id
        for user in ((*obj.transitions, *obj.states) if wanted else ())
        if wanted.intersection([*(key for _, key in references(user)), *expression_ids(user)])
    ]
