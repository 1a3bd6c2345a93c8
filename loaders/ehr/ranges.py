"""Typical adult ranges, for lab results that come with none."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from psev.core.results import plain_unit
from psev.loaders.tables import Reader, Table, read_table
from psev.loaders.tables.numbers import register_units

RANGES_FILE = "vocab/labs/LAB_DETAILS.csv.gz"

# Model-written: the LOINC tests of each analyte in the file. Left out are the ranges that are in another unit than
# stated (vitamins D and B12), and those that many healthy adults miss (MPV, white-cell shares). Glucose is fasting.
TESTS = {
    "WBC": "6690-2 26464-8 804-5",
    "RBC": "789-8 26453-1",
    "Hemoglobin": "718-7",
    "Hematocrit": "4544-3 20570-8",
    "Platelets": "777-3 26515-7",
    "MCV": "787-2 30428-7",
    "MCH": "785-6 28539-5",
    "MCHC": "786-4 28540-3",
    "RDW": "788-0 30385-9",
    "Lymphocytes, Abs": "731-0 26474-7",
    "Neutrophils, Abs": "751-8 26499-4",
    "Eosinophils, Abs": "711-2 26449-9",
    "Albumin": "1751-7",
    "Total Protein": "2885-2",
    "Total Globulin": "10834-0 2336-6",
    "Total Cholesterol": "2093-3",
    "LDL Cholesterol": "13457-7 18262-6 2089-1",
    "HDL Cholesterol": "2085-9",
    "Triglycerides": "2571-8",
    "Glucose": "1558-6",
    "Hemoglobin A1c": "4548-4 17856-6",
    "Iron": "2498-4",
    "Transferrin": "3034-6",
    "Ferritin": "2276-4",
    "Fibrinogen": "3255-7",
    "Creatinine": "2160-0 38483-4",
    "Uric Acid": "3084-1",
    "Calcium": "17861-6 49765-1",
    "Phosphorus": "2777-1",
    "Magnesium": "19123-9",
    "Sodium": "2951-2 2947-0",
    "Potassium": "2823-3 6298-4",
    "Alk. Phosphatase": "6768-6",
    "AST": "1920-8",
    "ALT": "1742-6",
    "GGT": "2324-2",
    "LDH": "2532-0 14804-9",
    "CPK": "2157-6",
    "Amylase": "1798-8",
    "Total Bilirubin": "1975-2",
    "Direct Bilirubin": "1968-7",
    "TSH": "3016-3",
    "T3, Free": "14928-6",
    "T4, Free": "14920-3",
    "CRP": "1988-5",
    "ESR": "4537-7 30341-2",
    "Microalbumin:Creatinine": "14959-1 9318-7",
}
HAS_RANGE = {f"LOINC:{test}" for tests in TESTS.values() for test in tests.split()}
# The file has HDL's lower limits in the columns of the upper ones.
_LOWER_LIMIT_ONLY = "HDL Cholesterol"
_SAME_UNITS = (
    ("x10e3/ul", "10*3/ul", "10^3/ul", "k/ul", "x10e9/l", "10*9/l", "10^9/l"),
    ("x10e6/ul", "10*6/ul", "10^6/ul", "m/ul", "x10e12/l", "10*12/l", "10^12/l"),
    ("u/l", "iu/l", "[iu]/l"),
    ("miu/l", "m[iu]/l", "uiu/ml", "u[iu]/ml", "µiu/ml", "mu/l"),
    ("ug/dl", "µg/dl", "mcg/dl"),
    ("ng/ml", "ug/l", "µg/l"),
    ("ug/mg", "mg/g"),
    ("mm/h", "mm/hr"),
    # Equal for sodium and potassium, the only analytes here in this unit.
    ("mmol/l", "meq/l"),
)


def create_ranges(reader: Reader, sources: Path | None, local_tests: Mapping[str, str]) -> None:
    """Make the DuckDB table `typical_ranges`, which is empty without the file. A sex of '' has the widest range."""
    db = reader.db
    db.execute("CREATE TABLE typical_ranges (code VARCHAR, unit VARCHAR, sex VARCHAR, low DOUBLE, high DOUBLE)")
    if sources is None or not (sources / RANGES_FILE).exists():
        return
    limits = "low_male high_male low_female high_female"
    table = read_table(reader, sources / RANGES_FILE, f"short_name default_units {limits}")
    numbers = ", ".join(f"try_cast({limit} AS DOUBLE)" for limit in limits.split())
    analytes = db.execute(f"SELECT short_name, lower(default_units), {numbers} FROM {table.name}").fetchall()
    local_codes = defaultdict(list)
    for code, test in local_tests.items():
        if code not in HAS_RANGE:
            local_codes[test].append(code)
    rows = []
    for name, unit, *bounds in analytes:
        male, female = ((bounds[1], None), (bounds[3], None)) if name == _LOWER_LIMIT_ONLY else (bounds[:2], bounds[2:])
        widest = [
            None if his is None or hers is None else pick(his, hers)
            for pick, his, hers in zip((min, max), male, female, strict=True)
        ]
        rows += [
            {"code": code, "unit": plain_unit(spelling), "sex": sex, "low": low, "high": high}
            for test in TESTS.get(name, "").split()
            for code in (f"LOINC:{test}", *local_codes[f"LOINC:{test}"])
            for spelling in next((same for same in _SAME_UNITS if unit in same), (unit,))
            for sex, (low, high) in (("male", male), ("female", female), ("", widest))
        ]
    if rows:
        db.from_arrow(pa.Table.from_pylist(rows)).insert_into("typical_ranges")


def show_ranges_by_unit(cells: Table) -> None:
    """Make the view `ranges_by_unit`: `typical_ranges` under each spelling that the column `unit` has for theirs."""
    db = cells.reader.db
    written = f"SELECT DISTINCT unit FROM {cells.name} WHERE unit IS NOT NULL AND EXISTS (FROM typical_ranges)"
    register_units(db, written)
    db.execute(
        """CREATE OR REPLACE VIEW ranges_by_unit AS SELECT code, units.unit, sex, low, high
        FROM typical_ranges JOIN units ON plain_unit = typical_ranges.unit"""
    )
