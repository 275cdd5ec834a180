"""What the designer does to a diagram. Each function is one undo step."""

from collections.abc import Collection, Mapping

from editor.graph.boxes import Box
from editor.graph.captions import Line
from editor.graph.diagram import Diagram
from editor.graph.layout import leaf_size
from editor.workspace import Workspace
from synoptic.model import Draft, Machine, Perform, State, SynopticObject, Transition
from synoptic.model.edits import actions, machines
from synoptic.model.edits.fragments import Fragment, missing_props, paste_states
from synoptic.model.edits.suggestions import likely_trigger
from synoptic.model.wording import reached_name

_GRID = 4


def rename(workspace: Workspace, entity_id: str, name: str) -> None:
    if entity := workspace.obj.by_id.get(entity_id):
        workspace.rename(entity, name)


def toggle_breakpoints(workspace: Workspace) -> None:
    """A selected step stands for the state from which it starts."""
    states = [state.id for state in workspace.selected(State)]
    for state_id in states or {t.source for t in workspace.selected(Transition)}:
        workspace.toggle_breakpoint(state_id)


def _new_state(draft: Draft, diagram: Diagram, name: str, centre: complex) -> State:
    machines.place_states(draft, diagram.positions())
    parent_id = diagram.container_at(centre)
    name = machines.unused_state_name(draft.obj, diagram.machine_id, name)
    size = leaf_size((Line(name, "name"),))
    corner = diagram.free_corner(Box.at(centre - size / 2, size), parent_id)
    in_path = draft.obj.get(Machine, diagram.machine_id).kind == "path"
    kind = "normal" if in_path else "stable"
    state = actions.add_state(draft, diagram.machine_id, name, parent=parent_id, kind=kind)
    machines.place_states(draft, {state.id: diagram.position(corner, parent_id)})
    return state


def add_state(workspace: Workspace, diagram: Diagram, centre: complex) -> str | None:
    with workspace.edit("Add State") as draft:
        state = _new_state(draft, diagram, "State", centre)
    workspace.select(state.id)
    return state.id if state.id in workspace.obj.by_id else None


def connect(workspace: Workspace, diagram: Diagram, source_id: str, to: str | complex) -> None:
    """To a state, or to a new one at a point. Going on from a final state moves the end along."""
    with workspace.edit("Connect States") as draft:
        source = draft.obj.get(State, source_id)
        target = draft.obj.get(State, to) if isinstance(to, str) else None
        trigger = likely_trigger(draft, source, target)
        if not isinstance(to, str):
            name = reached_name(draft.obj, trigger) if isinstance(trigger, Perform) else "State"
            target = _new_state(draft, diagram, name, to)
            if source.kind == "final" and target.parent == source.parent:
                machines.pass_on_ending(draft, source, target)
        transition = actions.connect(draft, source, target or source, trigger)
    workspace.select(transition.id)


def reconnect(workspace: Workspace, transition_id: str, end: str, state_id: str) -> None:
    """`end` is "source" or "target"."""
    with workspace.edit("Reconnect Transition") as draft:
        draft.update(draft.obj.get(Transition, transition_id), **{end: state_id})


def snapped(diagram: Diagram, state_id: str, offset: complex, others: Collection[str]) -> complex:
    """The offset, adjusted to line the state up with a neighbor, or else to the grid."""
    centre = diagram.boxes[state_id].centre + offset
    centres = [diagram.boxes[key].centre for key in others]

    def pull(value: float, lines: list[float]) -> float:
        nearest = min(lines, key=lambda line: abs(line - value), default=float("inf"))
        return (nearest if abs(nearest - value) <= 6 else round(value / _GRID) * _GRID) - value

    xs, ys = [c.real for c in centres], [c.imag for c in centres]
    return offset + complex(pull(centre.real, xs), pull(centre.imag, ys))


def move(
    workspace: Workspace,
    diagram: Diagram,
    state_ids: Collection[str],
    offset: complex,
    parents: Mapping[str, str | None] | None = None,
) -> None:
    """`parents` has the new parent of each state that changes its own."""
    parents = parents or {}
    label = "Move State" if len(state_ids) == 1 else "Move States"
    with workspace.edit("Nest State" if any(parents.values()) else label) as draft:
        for parent_id in set(parents.values()):
            machines.nest(draft, [key for key in parents if parents[key] == parent_id], parent_id)
        positions = diagram.positions()
        for key in state_ids:
            corner = diagram.boxes[key].corner + offset
            positions[key] = diagram.position(corner, draft.obj.get(State, key).parent)
        machines.place_states(draft, positions)


def group(workspace: Workspace, diagram: Diagram, state_ids: Collection[str]) -> None:
    before = workspace.obj
    with workspace.edit("Group States") as draft:
        around = machines.group(draft, state_ids)
        if any(state.position for state in machines.states_of(before, diagram.machine_id)):
            machines.place_states(draft, {**diagram.positions(), around.id: (0.0, 0.0)})
    if workspace.obj is not before:
        workspace.select(around.id)


def paste(
    workspace: Workspace,
    diagram: Diagram,
    data: bytes,
    centre: complex,
    parent_id: str | None,
    label: str = "Paste",
) -> None:
    before = workspace.obj
    with workspace.edit(f"{label} States") as draft:
        fragment = Fragment.decode(data)
        machines.place_states(draft, diagram.positions())
        pasted = paste_states(draft, fragment, diagram.machine_id, parent_id)
        corners = {state.id: complex(*(state.position or (0, 0))) for state in pasted}
        sizes = {state.id: leaf_size((Line(state.name, "name"),)) for state in pasted}
        inner = [s for s in pasted if draft.obj.children(s.id)]
        if inner:  # a container's size is known only once it is laid out
            boxes = Diagram(draft.obj, diagram.machine_id, 800 + 200j).boxes
            sizes |= {state.id: boxes[state.id].size for state in inner}
        span = Box.around(Box.at(corners[key], sizes[key]) for key in corners)
        shift = diagram.free_corner(span.moved(centre - span.centre), parent_id) - span.corner
        placed = {key: diagram.position(at + shift, parent_id) for key, at in corners.items()}
        machines.place_states(draft, placed)
    if workspace.obj is not before:
        workspace.select(*corners)
        _tell_what_is_missing(workspace, before, fragment)


def _tell_what_is_missing(workspace: Workspace, before: SynopticObject, fragment: Fragment) -> None:
    news = []
    if added := [role.name for role in workspace.obj.roles[len(before.roles) :]]:
        news.append(f"These roles came along and need binding: {', '.join(added)}.")
    if props := missing_props(before, fragment):
        news.append(f"Props are not copied. Add {', '.join(props)}, then paste again.")
    if news:
        workspace.informed.emit(" ".join(news))
