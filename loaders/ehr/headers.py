"""What extracts commonly call each column, the likeliest name first."""

_HEADERS = {
    "person": """person person_id patient_id patient subject_id patient_nbr patient_num patient_number pat_id patid
        member_id bene_id desynpuf_id enrolid usubjid subject mrn pid eid seqn id""",
    "visit": "visit visit_id encounter encounter_id encounter_num hadm_id admission_id stay_id enc_id claim_id csn",
    "position": "position seq_num seq sequence rank priority dx_seq",
    "time": """time date datetime start start_date event_date diagnosis_date dx_date visit_date encounter_date
        service_date admit_date admission_date admittime result_date order_date charttime timestamp
        collected collection_date""",
    "system": "system code_system coding_system vocabulary vocabulary_id icd_version code_type dx_type",
    "code": """code icd_code icd icd10_code icd10 icd10cm icd9_code icd9 icd9cm diagnosis_code dx_code diag_code dx
        loinc loinc_code snomed snomed_code rxnorm rxnorm_code rxcui ndc ndc_code lab_code test_code drug_code
        concept_cd diagnosis diag drug drug_name medication medication_name""",
    "description": """description code_description diagnosis_name dx_name long_title drug_name test_name lab_name
        display""",
    "value": "value valuenum result result_value result_num numeric_value lab_value",
    "unit": "unit units valueuom uom result_unit",
    "low": "low range_low ref_low ref_range_lower reference_low normal_low lower_limit",
    "high": "high range_high ref_high ref_range_upper reference_high normal_high upper_limit",
    "range": "range ref_range reference_range normal_range ref_interval reference_interval",
    "status": "status diagnosis_status dx_status verification_status result_status order_status",
    "flag": "flag abnormal_flag abnormal abn_ind interpretation result_flag",
    "age": "age age_years age_at_visit",
    "age_unit": "age_unit age_units",
    "birth": "birth birth_date date_of_birth dob birth_year year_of_birth",
    "sex": "sex gender",
}
HEADERS = {field: tuple(names.split()) for field, names in _HEADERS.items()}
