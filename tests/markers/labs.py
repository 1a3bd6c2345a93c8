"""Small workspaces of lab results, on the clinic's graph."""

import numpy as np
import pandas as pd

from psev import Workspace
from tests.clinic import write_clinic

ILL = "ICD10CM:A00.1"
STUDY = '\n[[markers.studies]]\nname = "alpha"\ncases = "alpha disease"\ncontrols = { not = "alpha disease" }\n'
GROUPS = {"cases": "alpha disease", "controls": {"not": "alpha disease"}}


def person(number):
    return f"SECRET-{number:04}"


def diagnoses(people, code=ILL, **more):
    return pd.DataFrame({"person": list(map(person, people)), "code": code} | more)


def results(code, values, people=None, **more):
    rows = diagnoses(range(len(values)) if people is None else people, code, value=values, **more)
    return rows.dropna(subset="value")


def planted_events(planted):
    tests = [
        results(f"LAB:T{test:02}", values.round(3), low=planted.low[test], high=planted.high[test], unit="U/L")
        for test, values in enumerate(planted.values.T)
    ]
    return [diagnoses(np.flatnonzero(planted.is_case)), *tests]


def built(folder, events, settings=STUDY, sources=None):
    write_clinic(folder)
    pd.concat(events).to_csv(folder / "events.csv", index=False)
    top = 'models = ["markers"]\n' + (f"sources = '{sources}'\n" if sources else "")
    (folder / "psev.toml").write_text(top + (folder / "psev.toml").read_text() + settings, encoding="utf-8")
    workspace = Workspace(folder)
    return workspace, str(workspace.build())
