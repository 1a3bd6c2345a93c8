"""A report. It is handed around, so it holds top ranks and nothing more."""

import os
from pathlib import Path

from psev.app.report.caveats import CAVEATS
from psev.app.report.cohort import of_cohort
from psev.app.report.document import document
from psev.app.report.file_names import hide_files
from psev.app.report.markup import tag
from psev.app.report.run import of_run
from psev.app.storage.run import Run
from psev.core.cohorts import COHORT, Definition, parsed
from psev.core.errors import InputError, QueryError


def report(
    run: Run,
    output: str | os.PathLike[str] = "report.html",
    *,
    cohort: Definition | None = None,
    versus: Definition | None = None,
) -> Path:
    """Write one HTML file about the run, or about a cohort against `versus` or everybody else."""
    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError.at(path, "a report is an HTML file.", "Give a name that ends in .html.")
    if cohort is None and versus is not None:
        raise QueryError("There is no cohort to compare with `versus`.", "Give a cohort too.")
    title = "Report on a run" if cohort is None else "Report on a cohort"
    body = [
        tag("p", f"psev · run {run.id}", class_="kicker"),
        tag("h1", title),
        *([tag("p", run.notice, class_="notice")] if run.notice else []),
        tag("p", CAVEATS["psev"], class_="lead"),
        *(of_run(run) if cohort is None else of_cohort(run, cohort, versus)),
        tag("p", CAVEATS["use"], class_="muted"),
    ]
    groups = (parsed(COHORT, group) for group in (cohort, versus) if group is not None)
    hide_files(body, run.manifest["settings"], *groups)
    try:
        path.write_text(document(title, body), encoding="utf-8")
    except OSError as error:
        raise InputError.at(path, f"{error.strerror}.", "Choose another --output.") from None
    return path
