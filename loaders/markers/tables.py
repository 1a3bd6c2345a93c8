"""Model-written tables of common LOINC tests."""

from psev.core.codes import LOINC

# What the GWAS Catalog and OMIM call each, where records tend to call it something else.
_NAMES = {
    "4548-4 17856-6": "a1c|hba1c|glycated hemoglobin",
    "2345-7 1558-6 2339-0": "glucose|fasting glucose",
    "2093-3": "total cholesterol|cholesterol",
    "2085-9": "high density lipoprotein cholesterol|hdl cholesterol",
    "13457-7 18262-6 2089-1": "low density lipoprotein cholesterol|ldl cholesterol",
    "2571-8": "triglyceride",
    "39156-5": "body mass index",
    "6690-2 26464-8 804-5": "leukocyte|white blood cell",
    "789-8 26453-1": "erythrocyte|red blood cell",
    "718-7": "hemoglobin",
    "4544-3 20570-8": "hematocrit",
    "777-3 26515-7": "platelet",
    "32623-1": "mean platelet volume",
    "787-2 30428-7": "mean corpuscular volume",
    "785-6 28539-5": "mean corpuscular hemoglobin",
    "786-4 28540-3": "mean corpuscular hemoglobin concentration",
    "788-0 30385-9": "red blood cell distribution width|red cell distribution width",
    "731-0 26474-7 736-9 26478-8": "lymphocyte",
    "751-8 26499-4 770-8 26511-6": "neutrophil",
    "742-7 26484-6 5905-5 26485-3": "monocyte",
    "711-2 26449-9 713-8 26450-7": "eosinophil",
    "704-7 26444-0 706-2 30180-4": "basophil",
    "3084-1": "urate|uric acid",
    "2160-0 38483-4": "creatinine",
    "3094-0": "urea nitrogen|urea",
    "1751-7": "albumin",
    "2885-2": "total protein",
    "1975-2": "bilirubin",
    "1742-6": "alanine aminotransferase",
    "1920-8": "aspartate aminotransferase",
    "2324-2": "gamma glutamyl transferase|gamma glutamyltransferase",
    "6768-6": "alkaline phosphatase",
    "2157-6": "creatine kinase|creatine phosphokinase",
    "2532-0 14804-9": "lactate dehydrogenase",
    "17861-6 49765-1 2000-8": "calcium",
    "2777-1": "phosphorus",
    "19123-9 2601-3": "magnesium",
    "2498-4": "iron|iron biomarker",
    "1988-5 30522-7": "c-reactive protein",
    "3016-3": "thyroid stimulating hormone|thyrotropin",
    "3024-7 3026-2": "thyroxine",
    "3051-0 3053-6": "triiodothyronine",
    "8099-4": "thyroid peroxidase antibody",
    "14979-9 3173-2": "partial thromboplastin time",
}
NAMES = {f"{LOINC}:{test}": names.split("|") for tests, names in _NAMES.items() for test in tests.split()}

_WHITE, _RED, _HEMOGLOBIN, _MCV = "6690-2 26464-8 804-5", "789-8 26453-1", "718-7", "787-2 30428-7"
# Tests that are computed by definition, and then their inputs. Rounding, or an input such as age, hides these formulas
# in the data; and the data cannot tell which side of a formula was measured.
_FORMULAS = (
    ("4544-3 20570-8", _RED, _MCV),  # hematocrit
    ("785-6 28539-5", _HEMOGLOBIN, _RED),  # MCH
    ("786-4 28540-3", _HEMOGLOBIN, _RED, _MCV),  # MCHC
    ("731-0 26474-7", _WHITE, "736-9 26478-8"),  # lymphocytes
    ("751-8 26499-4", _WHITE, "770-8 26511-6"),  # neutrophils
    ("742-7 26484-6", _WHITE, "5905-5 26485-3"),  # monocytes
    ("711-2 26449-9", _WHITE, "713-8 26450-7"),  # eosinophils
    ("704-7 26444-0", _WHITE, "706-2 30180-4"),  # basophils
    ("10834-0", "2885-2", "1751-7"),  # globulin
    ("13457-7", "2093-3", "2085-9", "2571-8"),  # LDL cholesterol
    ("18182-6", "2951-2", "2345-7", "3094-0"),  # osmolality
    ("1863-0 10466-1 33037-3", "2951-2", "2075-0", "1963-8 2028-9"),  # anion gap
    ("33914-3 48642-3 48643-1 62238-1 77147-7 98979-8", "2160-0 38483-4"),  # eGFR
    ("6301-6 34714-6", "5902-2"),  # INR
    ("39156-5", "29463-7", "8302-2"),  # BMI
)
COMPUTED = {
    f"{LOINC}:{test}": [[f"{LOINC}:{each}" for each in choices.split()] for choices in inputs]
    for tests, *inputs in _FORMULAS
    for test in tests.split()
}
"""For each input, the tests that can be it."""
