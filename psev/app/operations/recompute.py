"""Load, build and prune as one job, which does only what has changed."""

from dataclasses import replace

from psev.app.load import load
from psev.app.operations.build import BuildReport, build
from psev.app.operations.checks import RefusedError
from psev.app.operations.history import prune
from psev.app.storage.layout import Layout
from psev.app.storage.status import Reporting
from psev.app.stores import open_store
from psev.core.errors import PsevError
from psev.core.progress import Progress
from psev.core.settings import read_settings


def recompute(layout: Layout, shown: Progress, *, threads: int | None, force: bool, allow_drop: bool) -> BuildReport:
    with layout.changing(), (progress := Reporting(layout, shown)).running():
        try:
            with layout.writing():
                settings = read_settings(layout.workspace)
                store = open_store(layout, settings)
                loaded = load(layout, settings, store, progress, force)
                layout.clear_scratch()
                built = build(
                    layout, settings, store, progress, threads=threads, allow_drop=allow_drop, reuse=not force
                )
                pruned = prune(layout, settings.recompute.keep)
        except PsevError as error:
            progress.end("refused" if isinstance(error, RefusedError) else "failed", str(error))
            raise
        except Exception:
            progress.end("failed", "This is a fault in psev. The log has the details.")
            raise
        notes = [*str(loaded).splitlines(), *built.notes] if built.is_new else built.notes
        report = replace(built, notes=[*notes, str(pruned)] if pruned.runs or pruned.in_use else notes)
        progress.end("built" if report.is_new else "unchanged", str(report), report.run)
    return report
