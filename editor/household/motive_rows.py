"""The rows of a scene's page that say what its people can feel, one motive at a time."""

from collections.abc import Hashable

from editor.household.mind_rows import LEVELS
from editor.household.motive_edits import put_motive, remove_motive, rename_motive
from editor.scene.workspace import SceneWorkspace
from editor.widgets.binding import Binding
from editor.widgets.form import Form
from editor.widgets.rows import add_title_row, scroll_to
from editor.widgets.times import add_span_row
from synoptic.household.motives import built_in_motives, key_of, motives_of
from synoptic.model import Motive, Sign
from synoptic.words import unused

_FACES = {"plain": "No change", "happy": "Happy", "sad": "Sad", "mad": "Mad", "sleepy": "Sleepy"}
_GESTURES = {
    "none": "Nothing",
    "yawn": "Yawns",
    "look_round": "Looks round",
    "pace": "Paces",
    "grumble": "Grumbles",
}


class MotiveRows:
    """They end the form. A built-in motive that is changed becomes the scene's own."""

    def __init__(self, form: Form, workspace: SceneWorkspace) -> None:
        self._form, self._workspace = form, workspace
        self._key = ""
        motive = self._motive = Binding(self._current, self._put)
        add_title_row(form, "Motives", {"Add a motive": ("mdi6.plus", self._add)})
        form.choice("Motive", self._captions, lambda: key_of(self._current().name), self._choose)
        form.text("Called", motive.field("name").get, self._rename, visible=self._is_new)
        tip = "From -100, desperate, to 100, content"
        form.quantity("Starts at", "plain", *motive.field("start"), limits=LEVELS, tip=tip)
        tip = "How it drifts when left alone. Below zero, it runs down"
        form.quantity("Each hour", "plain", *motive.field("per_hour"), limits=(-1e3, 1e3), tip=tip)
        tip = "How much it counts when a person chooses what to do. At 0, not at all"
        form.quantity("Weight", "plain", *motive.field("weight"), limits=(0, 100), tip=tip)
        form.button("Delete the Motive", self._remove, visible=self._is_new)
        form.button("Back to Built-in", self._remove, visible=self._is_changed)
        form.end_with(self._fill, self._shape)

    def _all(self) -> dict[str, Motive]:
        return {key_of(motive.name): motive for motive in motives_of(self._workspace.obj)}

    def _current(self) -> Motive:
        motives = self._all()
        return motives.get(self._key) or next(iter(motives.values()))

    def _is_new(self) -> bool:
        return key_of(self._current().name) not in (m.name for m in built_in_motives())

    def _is_changed(self) -> bool:
        return self._current() in self._workspace.obj.motives and not self._is_new()

    def _captions(self) -> dict[str, str]:
        own, usual = self._workspace.obj.motives, {m.name for m in built_in_motives()}
        return {
            key: motive.name + (motive in own) * (" (changed)" if key in usual else " (new)")
            for key, motive in self._all().items()
        }

    def _choose(self, key: str) -> None:
        self._key = key

    def _put(self, motive: Motive, label: str = "Change Motive") -> None:
        self._key = key_of(motive.name)
        with self._workspace.edit(label) as draft:
            put_motive(draft, motive)

    def _add(self, _button: object) -> None:
        self._put(Motive(unused("new motive", self._all()), per_hour=-5.0), "Add Motive")

    def _rename(self, name: str) -> None:
        with self._workspace.edit("Rename Motive") as draft:
            rename_motive(draft, self._current().name, name)
            self._key = key_of(name)

    def _remove(self) -> None:
        with self._workspace.edit("Delete Motive" if self._is_new() else "Reset Motive") as draft:
            remove_motive(draft, self._current().name)

    def _shape(self) -> Hashable:
        motive = self._current()
        return motive.name, tuple(motive.follows), len(motive.signs)

    def _fill(self) -> None:
        self._add_following(self._motive.field("follows"))
        signs = self._motive.field("signs")

        def add(_button: object) -> None:
            signs.append(Sign(-50.0, face="sad"))
            scroll_to(self._form, "When idle")

        add_title_row(self._form, "What shows", {"Add a sign": ("mdi6.plus", add)})
        for index in range(len(signs.get())):
            self._add_sign(signs, index)

    def _add_following(self, follows: Binding) -> None:
        form = self._form

        def others() -> dict[str | None, str]:
            taken = {key_of(word) for word in (*follows.get(), self._current().name)}
            free = {m.name: m.name for key, m in self._all().items() if key not in taken}
            return {None: "Add a motive…", **dict(free.items())}

        form.heading("Follows")
        tip = "It moves toward the sum of these shares of other motives. Empty one to remove it"
        for word in follows.get():
            share = follows.entry(word)
            form.quantity(word[:24].capitalize(), "plain", *share, optional=True, tip=tip)
        form.choice(
            "Also",
            others,
            lambda: None,
            lambda word: word and follows.entry(word).set(0.5),
            tip=tip,
        )
        tip = "How long it takes to go most of the way to their sum"
        lag = self._motive.field("lag_s")
        add_span_row(form, "Lags by", *lag, limits=(0, 1e8), tip=tip, visible=follows.get)

    def _add_sign(self, signs: Binding, index: int) -> None:
        form, sign = self._form, signs.item(index)
        removal = ("mdi6.close", lambda _: signs.remove(index))
        add_title_row(form, f"Sign {index + 1}", {"Remove the sign": removal}, "")
        form.choice("While", {False: "It is below", True: "It is above"}, *sign.field("above"))
        form.quantity("Level", "plain", *sign.field("level"), limits=LEVELS)
        form.choice("Face", _FACES, *sign.field("face"))
        form.text("Thinks", *sign.field("thought"), placeholder="nothing", tip="In a balloon")
        form.choice("When idle", _GESTURES, *sign.field("gesture"))
