"""What people stay at for as long as they need to: a sofa, a TV, a bed, a toilet, a shower."""

from scripts.samples.kit import (
    IRON,
    OAK,
    STEEL,
    WALNUT,
    WHITE,
    add_part,
    add_touch,
    moved,
    paint,
    rod,
)
from scripts.samples.wiring import (
    Graph,
    area,
    counting,
    lingering,
    pressing,
    rectangle,
    role,
    wall_button,
)
from synoptic import (
    AddEnvelope,
    Advert,
    After,
    ChangeMotive,
    ChangeRelationship,
    Draft,
    EmitMarker,
    LightPart,
    Routing,
    Step,
    SynopticObject,
    Variable,
    edits,
    shapes,
)
from synoptic.model.routing import TILE_M, Side

_CHINA = paint("China", "f7f8f8", 0.15)
_PRESSED = "motive('bladder') < -60 or motive('hunger') < -55"
_NIGHT = "(hour() >= 21 or hour() < 5)"


def sofa() -> SynopticObject:
    draft = Draft(SynopticObject("Sofa", "Seats three.", ("sofa", "couch"), size=200, mass_kg=45))
    cloth, frame = paint("Cloth", "4f7f8c", 0.95), paint("Sofa frame", "436d79", 0.95)
    seat_m, middles = 0.42, (-0.72, 0.0, 0.72)
    meshes = [
        shapes.box((-1.1, -0.22, 0.1), (1.1, 0.42, 0.3), frame, 0.02),
        shapes.box((-1.1, 0.32, 0.25), (1.1, 0.44, 0.8), frame, 0.03),
    ]
    for side in (-1, 1):
        meshes.append(shapes.box((side * 1.09, -0.22, 0.1), (side * 1.23, 0.44, 0.56), frame, 0.04))
        meshes += [
            rod((side * 1.12, y, 0), (side * 1.12, y, 0.11), 0.022, WALNUT) for y in (-0.15, 0.37)
        ]
    for x in middles:
        meshes.append(shapes.box((x - 0.355, -0.24, 0.29), (x + 0.355, 0.3, seat_m), cloth, 0.03))
        meshes.append(shapes.box((x - 0.35, 0.22, seat_m), (x + 0.35, 0.34, 0.84), cloth, 0.045))
    part = add_part(draft, "Sofa", meshes)
    cushions = [
        add_touch(
            draft, f"{name} seat", part, rectangle((x - 0.14, x + 0.14), (-0.21, 0.1), seat_m)
        )
        for name, x in zip(("Left", "Middle", "Right"), middles, strict=True)
    ]
    seats = role(draft, "Seat", *cushions)
    front = area(draft, "Stand", rectangle((-1.0, 1.0), (-0.7, -0.3)))
    steps = [(Step("transfer", role=front), "In place"), (Step("move", "backside", seats), "Done")]
    draft.update(
        edits.add_action(draft, "sit", steps),
        shared=True,
        guard="not seated()",
        refusal="The agent sits on it already.",
        adverts=(Advert("comfort", 50),),
    )
    rising = edits.add_action(draft, "stand", [(Step("move", "backside"), "Done")])
    draft.update(rising, shared=True, guard="seated()", refusal="The agent has to sit first.")

    cushioning = Graph.of_object(draft, "Cushions")
    cushioning.state("Empty", initial=True)
    cushioning.state("Sat on")
    cushioning.arrow("Empty", "Sat on", guard="seated()")
    cushioning.arrow("Sat on", "Empty", guard="not seated()")
    cushioning.arrow("Sat on", "Sat on", After(300.0), effects=(ChangeMotive("comfort", "4"),))
    return draft.obj


def tv() -> SynopticObject:
    """With the routing of the second example in Doornbos's "Multi-object interactions"."""
    draft = Draft(SynopticObject("TV", "Entertains.", ("tv", "television"), size=60, mass_kg=30))
    draft.set(senses={"sight": "A film is on."})
    meshes = [
        shapes.box((-0.7, -0.19, 0.14), (0.7, 0.19, 0.48), OAK, 0.012),
        shapes.box((-0.2, -0.09, 0.48), (0.2, 0.09, 0.495), IRON, 0.005),
        shapes.box((-0.04, 0.0, 0.49), (0.04, 0.03, 0.62), IRON, 0.005),
        shapes.box((-0.62, -0.02, 0.58), (0.62, 0.025, 1.3), IRON, 0.008),
    ]
    for side in (-1, 1):
        meshes.append(
            shapes.box((side * 0.01, -0.197, 0.17), (side * 0.67, -0.18, 0.45), WALNUT, 0.004)
        )
        meshes += [
            rod((side * 0.6, y, 0), (side * 0.6, y, 0.15), 0.016, IRON) for y in (-0.13, 0.13)
        ]
    body = add_part(draft, "Set", meshes)
    glass = shapes.box((-0.6, -0.024, 0.6), (0.6, -0.015, 1.28), paint("Screen", "141a22", 0.15))
    screen = role(draft, "Screen", add_part(draft, "Screen", [glass], parent=body.id))
    viewers = draft.add(Variable, "Viewers")

    power = Graph.of_object(draft, "Power")
    power.state("Off", initial=True, on_entry=(LightPart(screen, False),))
    power.state("On", on_entry=(LightPart(screen, True, (0.45, 0.7, 1.0)),))
    power.arrow("Off", "On", guard=f"{viewers.id} > 0")
    power.arrow("On", "Off", guard=f"{viewers.id} == 0")

    path, _ = Graph.of_action(draft, "watch", shared=True, adverts=(Advert("fun", 70),))
    cone: tuple[Side, ...] = ("front_left", "front", "front_right")
    routing = Routing(cone, 2 * TILE_M, 8 * TILE_M, 5 * TILE_M, ("chair", "ground", "standing"))
    path.state("Watching", **counting(viewers))
    path.state("Settled", inside="Watching", initial=True)
    path.state("Looking", inside="Watching")
    path.arrow("Start", "Watching", Step("transfer", routing=routing))
    path.arrow("Settled", "Looking", Step("attend", role=screen))
    enough = f"motive('fun') > 90 or motive('energy') < -10 or {_PRESSED}"
    lingering(path, "Looking", enough, "Done", 300.0, ChangeMotive("fun", "4"))
    return draft.obj


def bed() -> SynopticObject:
    """The agent cannot lie down, so it sleeps sitting on the edge."""
    draft = Draft(SynopticObject("Bed", "For sleeping.", ("bed",), size=200, mass_kg=40))
    top_m, quilt = 0.44, paint("Quilt", "c7705a", 0.95)
    meshes = [
        shapes.box((-1.0, -0.42, 0.16), (1.0, 0.45, 0.27), OAK, 0.01),
        shapes.box((-1.04, -0.45, 0.0), (-0.99, 0.45, 0.9), OAK, 0.015),
        shapes.box((0.99, -0.45, 0.0), (1.04, 0.45, 0.52), OAK, 0.015),
        shapes.box((-0.98, -0.44, 0.26), (0.98, 0.44, top_m - 0.012), WHITE, 0.035),
        shapes.box((-0.5, -0.45, 0.3), (0.985, 0.45, top_m), quilt, 0.03),
        shapes.box((-0.95, -0.28, top_m - 0.02), (-0.6, 0.28, top_m + 0.09), WHITE, 0.05),
    ]
    part = add_part(draft, "Bed", meshes)
    edge = add_touch(draft, "Edge", part, rectangle((-0.15, 0.25), (-0.42, -0.1), top_m))
    beside = area(draft, "Stand", rectangle((-0.35, 0.45), (-0.92, -0.5)))
    adverts = (
        Advert("energy", 160, f"resident() and ({_NIGHT} or motive('energy') < -50)"),
        Advert("comfort", 20, f"resident() and {_NIGHT}"),
    )
    path, _ = Graph.of_action(draft, "sleep", adverts=adverts)
    steps = [
        (Step("transfer", role=beside), "In place"),
        (Step("move", "backside", role(draft, "Edge", edge)), "Asleep"),
    ]
    path.line("Start", steps)
    path.state("Awake", on_entry=(ChangeRelationship("object", quality="nights slept"),))
    rested = f"motive('energy') > 85 and not {_NIGHT} or motive('bladder') < -85"
    round_s = 600.0
    slower = [AddEnvelope(m, amount=-0.6, duration_s=round_s) for m in ("hunger", "bladder", "fun")]
    gains = ChangeMotive("energy", "3"), ChangeMotive("comfort", "1.5")
    lingering(path, "Asleep", rested, "Awake", round_s, *gains, *slower)
    path.arrow("Awake", "Done", Step("move", "backside"))
    return draft.obj


def toilet() -> SynopticObject:
    draft = Draft(SynopticObject("Toilet", tags=("toilet", "lavatory"), size=100, mass_kg=30))
    top_m = 0.41
    bowl = [(0, 0), (0.13, 0), (0.12, 0.18), (0.19, 0.33), (0.2, top_m - 0.02), (0, top_m - 0.02)]
    ring = [(0.1, 0), (0.205, 0), (0.21, 0.012), (0.2, 0.02), (0.105, 0.02), (0.1, 0)]
    meshes = [
        shapes.lathe(bowl, _CHINA),
        moved(shapes.lathe(ring, OAK), (0, 0, top_m - 0.02)),
        moved(shapes.cylinder(0.1, 0.004, paint("Water", "9fd0e6", 0.1), 24), (0, 0, top_m - 0.02)),
        shapes.box((-0.12, 0.05, 0.0), (0.12, 0.42, top_m - 0.025), _CHINA, 0.03),
        shapes.box((-0.19, 0.28, top_m - 0.04), (0.19, 0.45, 0.8), _CHINA, 0.025),
        rod((0, 0.365, 0.8), (0, 0.365, 0.81), 0.025, STEEL),
    ]
    part = add_part(draft, "Toilet", meshes)
    seat = add_touch(draft, "Seat", part, rectangle((-0.07, 0.07), (-0.18, 0.1), top_m))
    front = area(draft, "Stand", rectangle((-0.3, 0.3), (-0.66, -0.26)))
    path, _ = Graph.of_action(
        draft, "use", adverts=(Advert("bladder", 200, "motive('bladder') < 0"),)
    )
    steps = [
        (Step("transfer", role=front), "In place"),
        (Step("move", "backside", role(draft, "Seat", seat)), "Seated"),
    ]
    path.line("Start", steps)
    path.state("Relieved", on_entry=(ChangeMotive("hygiene", "-3"),))
    lingering(
        path, "Seated", "motive('bladder') > 90", "Relieved", 40.0, ChangeMotive("bladder", "60")
    )
    path.arrow("Relieved", "Done", Step("move", "backside"), effects=(EmitMarker("flush"),))
    return draft.obj


def shower() -> SynopticObject:
    draft = Draft(SynopticObject("Shower", "For washing.", ("shower",), size=300, mass_kg=70))
    tiles, glass = paint("Tiles", "a9cfd8", 0.25), paint("Glass", "cfe6ee", 0.08, alpha=0.3)
    meshes = [
        shapes.box((-0.65, -0.6, 0.0), (0.65, 0.6, 0.004), _CHINA),
        shapes.box((-0.67, 0.6, 0.0), (0.67, 0.64, 2.35), tiles, 0.005),
        *(shapes.box((s * 0.65, -0.6, 0.0), (s * 0.662, 0.6, 2.0), glass) for s in (-1, 1)),
        rod((0.25, 0.58, 1.0), (0.25, 0.58, 2.27), 0.012, STEEL),
        rod((0.25, 0.58, 2.26), (0.0, 0.1, 2.26), 0.012, STEEL),
    ]
    body = add_part(draft, "Cubicle", meshes)
    rose = rod((0, 0.1, 2.22), (0, 0.1, 2.25), 0.13, STEEL)
    head = role(draft, "Head", add_part(draft, "Head", [rose], parent=body.id))
    button, face = wall_button(draft, "Tap", body, (0.0, 0.6, 1.0), -1)
    inside = area(draft, "Stand", rectangle((-0.25, 0.25), (-0.25, 0.25)))
    adverts = (Advert("hygiene", 200, "resident() and motive('hygiene') < 10"),)
    path, _ = Graph.of_action(draft, "shower", adverts=adverts)
    path.line("Start", [(Step("transfer", role=inside), "Inside")])
    running = LightPart(head, True, (0.4, 0.7, 1.0)), EmitMarker("water on")
    path.state(
        "Running", on_entry=running, on_exit=(LightPart(head, False), EmitMarker("water off"))
    )
    path.state("Wet", inside="Running", initial=True)
    pressing(path, "Inside", role(draft, "Tap face", face), role(draft, "Tap", button), "Running")
    gains = ChangeMotive("hygiene", "30"), ChangeMotive("environment", "4")
    lingering(path, "Wet", "motive('hygiene') > 90", "Done", 90.0, *gains)
    return draft.obj
