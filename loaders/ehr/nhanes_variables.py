"""What NHANES' variables stand for. Model-written, from their labels and codebooks."""

from psev.loaders.ehr.spelling import BMI_TEST

_YES = {
    "BPQ020": "I10",  # high blood pressure
    "BPQ080": "E78.00",  # high cholesterol
    "DIQ010": "E11.9",  # diabetes
    "DIQ160": "R73.03",  # prediabetes
    "MCQ010": "J45.909",  # asthma
    "MCQ053": "D64.9",  # treated for anemia
    "MCQ070": "L40.9",  # psoriasis
    "MCQ082": "K90.0",  # celiac disease
    "MCQ160B": "I50.9",  # congestive heart failure
    "MCQ160C": "I25.10",  # coronary heart disease
    "MCQ160D": "I20.9",  # angina
    "MCQ160E": "I21.9",  # heart attack
    "MCQ160F": "I63.9",  # stroke, which ICD-10-CM files here when its kind is not stated
    "MCQ160G": "J43.9",  # emphysema
    "MCQ160K": "J42",  # chronic bronchitis
    "MCQ160L": "K76.9",  # a liver condition
    "MCQ160M": "E07.9",  # a thyroid problem
    "MCQ160N": "M10.9",  # gout
    "MCQ160O": "J44.9",  # COPD
    "MCQ203": "R17",  # jaundice
    "MCQ220": "C80.1",  # any cancer
}
_RHEUMATOID, _OSTEOARTHRITIS, _PSORIATIC = "M06.9", "M19.90", "L40.50"
# Left to MCQ220 are the answers that span several codes, such as blood, or mouth, tongue and lip.
_CANCERS = {
    10: "C67.9",  # bladder
    12: "C41.9",  # bone
    13: "C71.9",  # brain
    14: "C50.9",  # breast
    15: "C53.9",  # cervix
    16: "C18.9",  # colon
    17: "C15.9",  # esophagus
    18: "C23",  # gallbladder
    19: "C64.9",  # kidney
    20: "C32.9",  # larynx or windpipe
    21: "C95.90",  # leukemia
    22: "C22.8",  # liver
    23: "C34.90",  # lung
    24: "C85.90",  # lymphoma, which ICD-10-CM files here when its kind is not stated
    25: "C43.9",  # melanoma
    27: "C72.9",  # nervous system
    28: "C56.9",  # ovary
    29: "C25.9",  # pancreas
    30: "C61",  # prostate
    31: "C20",  # rectum
    32: "C44.90",  # skin, not melanoma
    33: "C44.90",  # skin, of unknown kind
    34: "C49.9",  # soft tissue
    35: "C16.9",  # stomach
    36: "C62.90",  # testis
    37: "C73",  # thyroid
    38: "C55",  # uterus
}

ANSWERS: dict[str, dict[int, str]] = {
    **{variable: {1: code} for variable, code in _YES.items()},
    **{f"MCQ230{letter}": _CANCERS for letter in "ABCD"},
    # The first two answers changed places in 2011.
    "MCQ190": {1: _RHEUMATOID, 2: _OSTEOARTHRITIS},
    "MCQ191": {1: _RHEUMATOID, 2: _OSTEOARTHRITIS, 3: _PSORIATIC},
    "MCQ195": {1: _OSTEOARTHRITIS, 2: _RHEUMATOID, 3: _PSORIATIC},
}
"""The ICD-10-CM code for each answer to a question."""

MEASUREMENTS = {
    "BMXBMI": (BMI_TEST, "Body mass index", "kg/m2"),
    "LBXSAL": ("1751-7", "Albumin", "g/dL"),
    "LBXSAPSI": ("6768-6", "Alkaline phosphatase", "U/L"),
    "LBXSASSI": ("1920-8", "Aspartate aminotransferase", "U/L"),
    "LBXSATSI": ("1742-6", "Alanine aminotransferase", "U/L"),
    "LBXSBU": ("3094-0", "Urea nitrogen", "mg/dL"),
    "LBXSC3SI": ("1963-8", "Bicarbonate", "mmol/L"),
    "LBXSCA": ("17861-6", "Calcium", "mg/dL"),
    "LBXSCK": ("2157-6", "Creatine kinase", "U/L"),
    "LBXSCLSI": ("2075-0", "Chloride", "mmol/L"),
    "LBXSCR": ("2160-0", "Creatinine", "mg/dL"),
    "LBXSGB": ("10834-0", "Globulin", "g/dL"),
    "LBXSGL": ("2345-7", "Glucose", "mg/dL"),
    "LBXSGTSI": ("2324-2", "Gamma glutamyl transferase", "U/L"),
    "LBXSIR": ("2498-4", "Iron", "ug/dL"),
    "LBXSKSI": ("2823-3", "Potassium", "mmol/L"),
    "LBXSLDSI": ("2532-0", "Lactate dehydrogenase", "U/L"),
    "LBXSNASI": ("2951-2", "Sodium", "mmol/L"),
    "LBXSOSSI": ("18182-6", "Osmolality", "mmol/kg"),
    "LBXSPH": ("2777-1", "Phosphorus", "mg/dL"),
    "LBXSTB": ("1975-2", "Total bilirubin", "mg/dL"),
    "LBXSTP": ("2885-2", "Total protein", "g/dL"),
    "LBXSTR": ("2571-8", "Triglycerides", "mg/dL"),
    "LBXSUA": ("3084-1", "Uric acid", "mg/dL"),
    "LBXWBCSI": ("6690-2", "White blood cells", "10*3/uL"),
    "LBXLYPCT": ("736-9", "Lymphocyte percent", "%"),
    "LBXMOPCT": ("5905-5", "Monocyte percent", "%"),
    "LBXNEPCT": ("770-8", "Neutrophil percent", "%"),
    "LBXEOPCT": ("713-8", "Eosinophil percent", "%"),
    "LBXBAPCT": ("706-2", "Basophil percent", "%"),
    "LBDLYMNO": ("731-0", "Lymphocytes", "10*3/uL"),
    "LBDMONO": ("742-7", "Monocytes", "10*3/uL"),
    "LBDNENO": ("751-8", "Neutrophils", "10*3/uL"),
    "LBDEONO": ("711-2", "Eosinophils", "10*3/uL"),
    "LBDBANO": ("704-7", "Basophils", "10*3/uL"),
    "LBXRBCSI": ("789-8", "Red blood cells", "10*6/uL"),
    "LBXHGB": ("718-7", "Hemoglobin", "g/dL"),
    "LBXHCT": ("4544-3", "Hematocrit", "%"),
    "LBXMCVSI": ("787-2", "Mean cell volume", "fL"),
    "LBXMCHSI": ("785-6", "Mean cell hemoglobin", "pg"),
    "LBXMC": ("786-4", "Mean cell hemoglobin concentration", "g/dL"),
    "LBXRDW": ("788-0", "Red cell distribution width", "%"),
    "LBXPLTSI": ("777-3", "Platelets", "10*3/uL"),
    "LBXMPSI": ("32623-1", "Mean platelet volume", "fL"),
    "LBXGH": ("4548-4", "Hemoglobin A1c", "%"),
    "LBXGLU": ("1558-6", "Fasting glucose", "mg/dL"),
    "LBXTC": ("2093-3", "Total cholesterol", "mg/dL"),
    "LBDHDD": ("2085-9", "HDL cholesterol", "mg/dL"),
    "LBDLDL": ("13457-7", "LDL cholesterol", "mg/dL"),
    "LBXATG": ("8098-6", "Thyroglobulin antibodies", "[IU]/mL"),
    "LBXT3F": ("3051-0", "Free triiodothyronine", "pg/mL"),
    "LBXT4F": ("3024-7", "Free thyroxine", "ng/dL"),
    "LBXTGN": ("3013-0", "Thyroglobulin", "ng/mL"),
    "LBXTSH1": ("3016-3", "Thyroid stimulating hormone", "u[IU]/mL"),
    "LBXTPO": ("8099-4", "Thyroid peroxidase antibodies", "[IU]/mL"),
    "LBXTT3": ("3053-6", "Total triiodothyronine", "ng/dL"),
    "LBXTT4": ("3026-2", "Total thyroxine", "ug/dL"),
}
"""The LOINC test, name and unit of a variable. Each analyte is here once, though the survey has many twice."""
