"""NHANES: SAS transport files with a row per participant, or per prescription."""

import re
from collections.abc import Iterator

from psev.core.codes import DRUG_NAME, ICD10CM, LOINC
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.folders import Folder
from psev.loaders.ehr.nhanes_variables import ANSWERS, MEASUREMENTS
from psev.loaders.tables import Table, named, quoted

_TABLES = re.compile(
    r"(P_)?(DEMO|BMX|MCQ|DIQ|BPQ|RXQ_RX|BIOPRO|CBC|GHB|GLU|TCHOL|HDL|TRIGLY|THYROD)(_[A-Z])?\.xpt(\.gz)?", re.IGNORECASE
)
_UNKNOWN = "('55555', '77777', '99999')"
_REASONS = ("RXDRSC1", "RXDRSC2", "RXDRSC3")
_OTHERS = ("RIDAGEYR", "RIAGENDR", "RXDDRUG", *_REASONS, "RXDRSD1", "RXDRSD2", "RXDRSD3", "DID040", "DIQ050")
# The survey does not ask for the type. Most is type 2, but an early onset with insulin may well be type 1.
_MAY_BE_TYPE_1 = "DIQ050 = '1' AND (try_cast(DID040 AS INT) < 30 OR DID040 = '666')"


def recognises(folder: Folder) -> bool:
    return any(_TABLES.fullmatch(path.name) for path in folder.files)


def read(intake: Intake) -> None:
    reader = intake.reader
    paths = [path for path in Folder(intake.settings.path).files if _TABLES.fullmatch(path.name)]
    reader.db.execute(
        """CREATE OR REPLACE TABLE nhanes_rows (person VARCHAR, system VARCHAR, code VARCHAR, description VARCHAR,
        value VARCHAR, unit VARCHAR, left_out VARCHAR)"""
    )
    for path in paths:
        table = reader.open(path, named("SEQN"))
        variables = {name: table.find(name) for name in (*ANSWERS, *MEASUREMENTS, *_OTHERS)}
        present = {name for name, position in variables.items() if position is not None}
        seqn = table.require("SEQN", "Download the file from NHANES again.")
        table.read({"SEQN": seqn} | {name: variables[name] for name in (*_OTHERS, *present)})
        if "RIAGENDR" in present:
            intake.add_people(
                table, "SEQN", age="RIDAGEYR", sex="CASE RIAGENDR WHEN '1' THEN 'm' WHEN '2' THEN 'f' END"
            )
        if kinds := [f"SELECT SEQN, {fields} FROM {table.name} WHERE {rows}" for fields, rows in _events(present)]:
            reader.db.execute(f"INSERT INTO nhanes_rows {' UNION ALL '.join(kinds)}")
        reader.db.execute(f"DROP TABLE {table.name}")
    columns = {name: name for name in reader.db.table("nhanes_rows").columns}
    intake.add(Table(reader, intake.settings.path, "nhanes_rows", [], None), **columns)


def _events(present: set[str]) -> Iterator[tuple[str, str]]:
    """SQL for the fields of each kind of event in a table, and for the rows that have it."""
    for name in sorted(present & MEASUREMENTS.keys()):
        test, label, unit = MEASUREMENTS[name]
        yield f"'{LOINC}', '{test}', {quoted(label)}, {name}, '{unit}', NULL", f"filled({name}) IS NOT NULL"
    for name in sorted(present & ANSWERS.keys()):
        cases = " ".join(f"WHEN '{answer}' THEN '{ICD10CM}:{code}'" for answer, code in ANSWERS[name].items())
        code = f"CASE {name} {cases} END"
        if name == "DIQ010":
            code = f"if(DIQ010 = '1' AND {_MAY_BE_TYPE_1}, 'ICD9CM:250', {code})"
        yield f"'{ICD10CM}', {code}, NULL, NULL, NULL, NULL", f"{code} IS NOT NULL"
    if "RXDDRUG" in present:
        unnamed = f"if(RXDDRUG IN {_UNKNOWN}, 'prescriptions whose name is unknown or was refused', NULL)"
        yield f"'{DRUG_NAME}', RXDDRUG, RXDDRUG, NULL, NULL, {unnamed}", "RXDDRUG IS NOT NULL"
    for name in sorted(present.intersection(_REASONS)):
        unusable = f"""CASE WHEN {name} IN {_UNKNOWN} THEN 'reasons for a prescription that are unknown or were refused'
            WHEN suffix({name}, 'P') THEN 'reasons that name what a drug is to prevent' END"""
        yield f"'{ICD10CM}', {name}, {name.replace('RSC', 'RSD')}, NULL, NULL, {unusable}", f"{name} IS NOT NULL"
