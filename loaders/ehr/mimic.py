"""MIMIC-III, and the `hosp` module of MIMIC-IV."""

from psev.core.codes import DRUG_NAME, ICD9CM, LOINC
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.folders import Folder
from psev.loaders.ehr.spelling import BMI_TEST, EITHER_ICD, LAB_ITEM

_WHO = {"person": "subject_id", "visit": "source.hadm_id"}


def recognises(folder: Folder) -> bool:
    return any(map(folder.parts_of, ("diagnoses_icd", "labevents")))


def read(intake: Intake) -> None:
    folder, reader = Folder(intake.settings.path), intake.reader
    intake.notes += folder.lacks("patients admissions diagnoses_icd prescriptions labevents")
    for table in folder.tables(reader, "patients", "subject_id", "gender dob anchor_age anchor_year"):
        birth = "coalesce(dob, (try_cast(anchor_year AS INT) - try_cast(anchor_age AS INT))::VARCHAR)"
        intake.add_people(table, "subject_id", birth, sex="gender")
    _read_diagnoses(intake, folder)
    for table in folder.tables(reader, "prescriptions", "subject_id drug", "hadm_id starttime|startdate ndc"):
        # An NDC has 11 digits, and 0 stands for none.
        ndc = r"if(regexp_full_match(identifier(ndc), '0*[1-9]\d{3,10}'), lpad(identifier(ndc), 11, '0'), NULL)"
        drug = {"system": f"'{DRUG_NAME}'", "code": "drug", "description": "drug", "aliases": f"'NDC:' || {ndc}"}
        intake.add(table, **_WHO | drug | {"time": "starttime"})
    _read_labs(intake, folder)
    for table in folder.tables(reader, "omr", "subject_id result_name result_value", "chartdate"):
        intake.add(
            table,
            person="subject_id",
            time="chartdate",
            system=f"'{LOINC}'",
            code=f"'{BMI_TEST}'",
            description="result_name",
            value="result_value",
            unit="'kg/m2'",
            left_out="if(result_name ILIKE 'BMI%', NULL, 'outpatient measurements other than BMI')",
        )


def _read_diagnoses(intake: Intake, folder: Folder) -> None:
    stays = folder.lookup(intake.reader, "admissions", "hadm_id", "dischtime")
    required, optional = "subject_id icd_code|icd9_code", "hadm_id seq_num icd_version"
    for table in folder.tables(intake.reader, "diagnoses_icd", required, optional):
        unstated = EITHER_ICD if table.find("icd9_code") is None else ICD9CM
        intake.add(
            table,
            f"LEFT JOIN {stays} AS stay ON stay.hadm_id = identifier(source.hadm_id)",
            **_WHO,
            position="try_cast(seq_num AS BIGINT)",
            time="dischtime",
            system=f"coalesce(icd_version, '{unstated}')",
            code="icd_code",
        )


def _read_labs(intake: Intake, folder: Folder) -> None:
    reader = intake.reader
    items = folder.lookup(reader, "d_labitems", "itemid", "label loinc_code")
    tests = folder.lookup(reader, "d_labitems_to_loinc", "itemid|itemid_omop_source_code omop_concept_code|loinc")
    loinc = r"nullif(regexp_extract(coalesce(omop_concept_code, loinc_code), '^\d+-\d$'), '')"
    optional = "hadm_id charttime value valuenum valueuom ref_range_lower ref_range_upper flag"
    for table in folder.tables(reader, "labevents", "subject_id itemid", optional):
        # MIMIC-III has no ranges, and flags whatever the laboratory found abnormal.
        unflagged = "if(valuenum IS NULL, NULL, 'normal')" if table.find("ref_range_lower") is None else "NULL"
        intake.add(
            table,
            f"""LEFT JOIN {items} AS item ON item.itemid = source.itemid
            LEFT JOIN {tests} AS test ON test.itemid = source.itemid""",
            **_WHO,
            time="charttime",
            system=f"if({loinc} IS NULL, '{LAB_ITEM}', '{LOINC}')",
            code=f"coalesce({loinc}, source.itemid)",
            description="label",
            value="coalesce(filled(valuenum), value)",
            unit="valueuom",
            low="ref_range_lower",
            high="ref_range_upper",
            flag=f"coalesce(flag, {unflagged})",
        )
