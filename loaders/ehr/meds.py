"""MEDS, the Medical Event Data Standard: Parquet shards of subject, time, code and value."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from psev.core.codes import DIAGNOSIS_SYSTEMS, DRUG_NAME, DRUG_SYSTEMS, LOINC, system_name
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.folders import Folder, read_standard_table
from psev.loaders.ehr.spelling import BMI_TEST, LAB_ITEM
from psev.loaders.tables import opened

_SYSTEMS = (*DIAGNOSIS_SYSTEMS, *DRUG_SYSTEMS, LOINC)
_BIRTH = "code IN ('MEDS_BIRTH', 'SNOMED/184099003')"
_SEX = r"nullif(regexp_extract(code, '(?i)^(?:gender|sex)/+(\w+)$', 1), '')"
_NOT_TAKEN = re.compile(r"(Delayed )?(Not |Hold|Stop)", re.IGNORECASE)


class Meaning(NamedTuple):
    system: str | None = None
    code: str | None = None
    description: str | None = None
    unit: str | None = None
    aliases: str | None = None
    left_out: str | None = None


def recognises(folder: Folder) -> bool:
    shards = _shards(folder)
    if not shards:
        return False
    with opened(shards[0]):
        names = set(pq.read_schema(shards[0]).names)
        if not ({"time", "code"} <= names and names & {"subject_id", "patient_id"}):
            return False
        first = next(pq.ParquetFile(shards[0]).iter_batches(columns=["code"]), None)
    return "numeric_value" in names or any("/" in str(code) for code in first["code"].unique()) if first else False


def read(intake: Intake) -> None:
    folder, db = Folder(intake.settings.path), intake.reader.db
    described = _read_metadata(intake, folder)
    optional = "time numeric_value|value text_value unit hadm_id|visit_id|encounter_id"
    for shard in _shards(folder):
        table = read_standard_table(intake.reader, shard, "subject_id|patient_id code", optional)
        # The standard keeps all of a subject's events in one shard.
        intake.add_people(table, "subject_id", f"if({_BIRTH}, time, NULL)", sex=_SEX)
        codes = db.execute(
            f"""SELECT code, count(numeric_value) > 0 FROM {table.name}
            WHERE NOT {_BIRTH} AND {_SEX} IS NULL GROUP BY code"""
        ).fetchall()
        meanings = [
            {"written": code, **_meaning(code, has_numbers, *described.get(code, (None, [])))._asdict()}
            for code, has_numbers in codes
        ]
        schema = pa.schema((name, pa.string()) for name in ("written", *Meaning._fields))
        db.register("meanings", pa.Table.from_pylist(meanings, schema))
        intake.add(
            table,
            "JOIN meanings ON written = source.code",
            **{field: f"meanings.{field}" for field in Meaning._fields if field != "unit"},
            person="subject_id",
            visit="hadm_id",
            time="time",
            value="coalesce(numeric_value, text_value)",
            unit="coalesce(source.unit, meanings.unit)",
        )


def _shards(folder: Folder) -> list[Path]:
    """The files under `data`, which leaves out metadata and labels; without that folder, all but the metadata."""
    files = [path for path in folder.ending_in("parquet") if path.parent.name != "metadata"]
    return [path for path in files if path.is_relative_to(folder.path / "data")] or files


def _read_metadata(intake: Intake, folder: Folder) -> dict[str, tuple[str | None, list[str]]]:
    path = folder.path / "metadata" / "codes.parquet"
    if path not in folder.files:
        return {}
    table = read_standard_table(intake.reader, path, "code", "description parent_codes")
    query = f"SELECT code, description, try_cast(parent_codes AS VARCHAR[]) FROM {table.name}"
    return {code: (name, parents or []) for code, name, parents in intake.reader.db.execute(query).fetchall()}


def _meaning(code: str, has_numbers: bool, description: str | None, parents: list[str]) -> Meaning:
    coded = [pair for text in (code, *filter(None, parents)) if (pair := _with_system(text))]
    aliases = "\t".join(map(":".join, coded))
    match code.split("//"):
        case ["DIAGNOSIS", "ICD", version, icd]:
            return Meaning(version, icd, description)
        case ["PROCEDURE" | "HCPCS" | "DRG", *_]:
            pass
        case ["MEDICATION", "START", name] | ["MEDICATION", name, *_]:
            if name in ("STOP", "UNK") or (name != code.split("//")[-1] and _NOT_TAKEN.match(code.split("//")[-1])):
                return Meaning(left_out="drugs that were stopped, not given or not named")
            return Meaning(DRUG_NAME, name, name, aliases=aliases)
        case ["LAB", item, unit] | ["LAB", "RESULT", item, unit]:
            system, test = coded[0] if coded else (LAB_ITEM, item)
            return Meaning(system, test, description, None if unit == "UNK" else unit, aliases)
        case ["BMI" | "BMI (kg/m2)"]:
            return Meaning(LOINC, BMI_TEST, code, "kg/m2")
        case _ if coded:
            return Meaning(*coded[0], description, aliases=aliases)
        case _ if has_numbers:
            return Meaning("MEDS", code, description)
    return Meaning(left_out="events that are no diagnosis, drug or measurement")


def _with_system(text: str) -> tuple[str, str] | None:
    """`ICD10CM/E11.9`, with one slash or two, perhaps after a word such as DIAGNOSIS."""
    parts = re.split("/+", text)
    pairs = ((system_name(system), code) for system, code in pairwise(parts[:3]) if not system.isdigit())
    return next((pair for pair in pairs if pair[0] in _SYSTEMS), None)
