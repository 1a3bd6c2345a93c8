"""The bundled example's simulated patients as a hospital would export them: OMOP tables, with no vocabulary."""

import pandas as pd

_SEXES = {"M": 8507, "F": 8532}
_LOCAL_CODES = {"I10": "HTN"}


def write_omop(events_file, folder):
    events = pd.read_csv(events_file, dtype=str).rename(columns={"person": "person_id", "visit": "visit_occurrence_id"})
    people = events.drop_duplicates("person_id")
    folder.mkdir()
    people[["person_id"]].assign(
        gender_concept_id=people["sex"].map(_SEXES),
        year_of_birth=pd.to_datetime(people["time"]).dt.year - people["age"].astype(int),
    ).to_csv(folder / "person.csv", index=False)

    def write(table, domain, date, system, **more):
        rows = events[events["system"] == system]
        columns = {
            f"{domain}_concept_id": 0,
            f"{domain}_source_value": rows["code"].replace(_LOCAL_CODES),
            date: rows["time"],
        } | {name: rows[column] for name, column in more.items()}
        rows[["person_id", "visit_occurrence_id"]].assign(**columns).to_csv(folder / f"{table}.csv", index=False)

    write("condition_occurrence", "condition", "condition_start_date", "ICD10CM")
    results = {"value_as_number": "value", "unit_source_value": "unit", "range_low": "low", "range_high": "high"}
    write("measurement", "measurement", "measurement_date", "LOINC", **results)
