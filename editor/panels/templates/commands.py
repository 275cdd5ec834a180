"""Commands that move behavior between objects and files."""

from functools import partial
from pathlib import Path

from editor.command import Command
from editor.panels.templates.features_dialog import FeaturesDialog
from editor.panels.templates.panel import BUILT_INS, TemplatesPanel
from editor.shell import dialogs
from synoptic.behavior import templates
from synoptic.behavior.templates.updating import FileUpdate
from synoptic.formats.files import same_file
from synoptic.formats.opening import open_object
from synoptic.model import Draft, SynopticObject
from synoptic.progress import Progress

_KIND = "Synoptic object or template"
_FILTER = dialogs.file_filter(_KIND, [".synoptic"])


def _apply_from_file(panel: TemplatesPanel) -> None:
    if path := dialogs.ask_file_to_read(panel, "Apply Template", _FILTER):
        panel.apply(path)


def _save(panel: TemplatesPanel) -> None:
    workspace, obj = panel.workspace, panel.workspace.document.committed
    path = dialogs.ask_file_to_write(panel, "Save as Template", _KIND, Path("template.synoptic"))
    if path and workspace.path and same_file(path, workspace.path):
        workspace.refused.emit("A template has no mesh. Give it a name other than this object's.")
    elif path:
        workspace.jobs.start(
            f"Saving {path.name}",
            lambda _: templates.save_template(obj, path),
            lambda _: workspace.informed.emit(f"Saved the template {path.name}"),
        )


def _merge(panel: TemplatesPanel) -> None:
    workspace = panel.workspace

    def choose(other: SynopticObject) -> None:
        if not other.machines:
            workspace.refused.emit(f"{other.name} has no behavior to merge. Choose another object.")
        elif dialogs.accepted(dialog := FeaturesDialog(other, panel)):
            with workspace.edit(f"Merge Features of {other.name}") as draft:
                templates.merge_features(draft, other, dialog.chosen())
            panel.wants_attention.emit()

    if path := dialogs.ask_file_to_read(panel, "Merge Features From", _FILTER):
        workspace.jobs.start(f"Opening {path.name}", partial(open_object, path), choose)


def _update(panel: TemplatesPanel) -> None:
    workspace, before = panel.workspace, panel.workspace.document.committed
    sources: list[str | Path] = []
    for source, name in {link.source: link.name for link in before.templates}.items():
        if source in templates.BUILT_IN or Path(source).is_file():
            sources.append(source)
        elif found := dialogs.ask_file_to_read(panel, f"Where Is the Template {name}?", _FILTER):
            sources.append(found)
        else:
            return

    def update(draft: Draft, _: Progress) -> None:
        for source in sources:
            templates.update_from_template(draft, templates.load_template(source))

    def report(_: None) -> None:
        changed = workspace.document.committed is not before
        news = "Updated. Your own changes were kept." if changed else "It is already up to date."
        workspace.informed.emit(news)

    workspace.edit_in_background("Update from Template", update, report)


def _update_folder(panel: TemplatesPanel) -> None:
    source = dialogs.ask_file_to_read(panel, "Which Template Has Changed?", _FILTER)
    folder = source and dialogs.ask_folder(panel, "Update the Objects in This Folder")
    if not (source and folder):
        return

    def report(results: list[FileUpdate]) -> None:
        faults = [result.error for result in results if result.error]
        changed, users = sum(result.changed for result in results), len(results) - len(faults)
        summary = f"Objects that use {source.stem}: {users}. Updated and saved: {changed}."
        if faults:
            details = "\n\n".join([summary, "These were left as they are:", *faults[:8]])
            dialogs.tell_failure(panel, "Some Files Were Not Updated", details)
        else:
            panel.workspace.informed.emit(summary)

    panel.workspace.jobs.start(
        f"Updating {folder.name}",
        lambda progress: templates.update_folder(folder, templates.load_template(source), progress),
        report,
    )


_command = partial(Command[TemplatesPanel], menu="Behavior", section="templates")
COMMANDS = (
    *(
        _command(
            f"template-{source}",
            f"{name} Template",
            menu="Behavior/Apply Template",
            run=partial(TemplatesPanel.apply, source=source),
            icon=icon,
            tip=tip,
        )
        for source, (name, icon, tip) in BUILT_INS.items()
    ),
    _command(
        "template-from-file",
        "Template from a File…",
        menu="Behavior/Apply Template",
        run=_apply_from_file,
        tip="A saved template, or the behavior of any object",
    ),
    _command(
        "save-template",
        "Save as Template…",
        run=_save,
        tip="This object's behavior, without its geometry",
        enabled=lambda panel: bool(panel.workspace.obj.machines),
    ),
    _command(
        "merge-features",
        "Merge Features…",
        run=_merge,
        tip="Bring chosen actions, machines and variables over from another object",
    ),
    _command(
        "update-from-template",
        "Update from Template",
        run=_update,
        tip="Take the template's latest changes, and keep your own",
        enabled=lambda panel: bool(panel.workspace.obj.templates),
    ),
    _command(
        "update-folder",
        "Update a Folder from a Template…",
        run=_update_folder,
        tip="Update and save every object there that uses the template",
    ),
)
