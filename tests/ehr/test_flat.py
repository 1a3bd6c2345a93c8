from datetime import date, datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from psev.core.codebook import CodeBook
from psev.core.errors import InputError
from psev.loaders.mapping.checks import check_icd_codes
from psev.loaders.mapping.icd.catalog import read_catalog
from psev.loaders.tables import conversions

EVENTS = [("7", "ICD9CM:038.9", datetime(2020, 2, 1)), ("8", "ICD9CM:250.00", None)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_excel_with_a_title_and_other_sheets(read, tmp_path):
    rows = [["Export"], [], [None, "Person", "CODE", "time"], [None, 7, "0389", date(2020, 2, 1)], [None, 8, "25000"]]
    path = workbook(tmp_path / "a.xlsx", notes=[["About", "this"]], visits=[*rows, [None, 9]])
    assert read(path, "person, code, time", system="ICD9CM") == EVENTS
    assert read.left_out == [("rows with no code", 1, 6)]

    path = workbook(tmp_path / "b.xlsx", first=rows[:4], second=rows)
    with pytest.raises(InputError, match="2 sheets have the same columns"):
        read(path, system="ICD9CM")
    assert read(path, "person, code, time", system="ICD9CM", sheet="Second") == EVENTS


def test_an_id_too_long_for_a_spreadsheet_is_refused(read, tmp_path):
    with pytest.raises(InputError, match=r"row 2: .*scientific notation"):
        read(workbook(tmp_path / "a.xlsx", a=[["person", "code"], [1234567890123456789, "X:1"]]))


def test_sas_in_several_chunks(read, tmp_path, monkeypatch):
    monkeypatch.setattr(conversions, "_SAS_CELLS_AT_ONCE", 3)
    table = pd.DataFrame({"PERSON": [7.0, 8.0], "CODE": ["0389", "25000"], "TIME": [21946.0, None]})
    pyreadstat.write_xport(table, tmp_path / "a.xpt", variable_format={"TIME": "DATE9."})
    assert read(tmp_path / "a.xpt", "person, code, time", system="ICD9CM") == EVENTS
    (tmp_path / "b.xpt").write_bytes((tmp_path / "a.xpt").read_bytes()[:300])
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "b.xpt")


def test_order_names_and_a_table_of_people(read, tmp_path):
    (tmp_path / "people.csv").write_text("Id;GENDER;BIRTHDATE\na;F;13/01/1980\n")
    content = (
        "person,code,position,description,time\na,X:1,10,One,2020-01-13\na,X:2,9,Two,\nb,X:1,11,Uno,\nb,X:1,12,Uno,"
    )
    events = read(content, "code, age, sex", people=tmp_path / "people.csv")
    assert events == [("X:2", None, "female"), ("X:1", 40, "female"), *[("X:1", None, None)] * 2]
    assert read.extract.names == {"X:1": ("Uno", "One"), "X:2": ("Two",)}


def test_a_typical_range_needs_the_analyte_the_unit_and_an_adult(read, sources):
    cases = {
        "718-7,13,g/dL,40,M,,": "low",
        "718-7,13,G/DL,40,F,,": "normal",
        "718-7,13,g/dL,40,,,": "normal",
        "718-7,13,g/dL,17,M,,": "unjudged",
        "718-7,13,g/dL,,M,,": "unjudged",
        "718-7,130,g/L,40,M,,": "unjudged",
        "718-7,13,g/dL,40,M,12,": "normal",
        "718-7,13,g/dL,40,M,,N": "normal",
        "718-7,13,g/dL,40,M,,A": "low",
        "2085-9,70,mg/dL,40,M,,": "normal",
        "2085-9,45,mg/dL,40,F,,": "low",
        "2345-7,120,mg/dL,40,F,,": "unjudged",
    }
    content = "person,code,value,unit,age,sex,low,flag\n" + "".join(f"a,{row}\n" for row in cases)
    assert read(content, "outcome", system="LOINC", sources=sources) == [(outcome,) for outcome in cases.values()]
    assert read(content, "outcome", system="LOINC", sources=sources, typical_ranges=False)[0] == ("unjudged",)


@pytest.fixture(scope="module")
def icd():
    return CodeBook(dict.fromkeys(read_catalog({}).codes, ()))


@pytest.mark.parametrize(
    ("codes", "lost"),
    [
        ("250 250.1 401.9 414.01", "trailing"),
        ("250 38.9", "trailing"),
        ("4019 389 7054", "leading"),
        ([250.0, 401.9], "trailing"),
        ([4019, 4111], "leading"),
        ("250.00 250.1 401.9 414.01", None),
        ("250 401 493 428", None),
        ("250 493 401.9", None),
        ("4019 4111", None),
        ([250, 401, 389], None),
        ([401.9, 414.01], None),
    ],
)
def test_eaten_zeros(read, icd, tmp_path, codes, lost):
    cells = codes.split() if isinstance(codes, str) else codes
    pq.write_table(pa.table({"person": ["a"] * len(cells), "code": cells}), path := tmp_path / "a.parquet")
    read(path, system="ICD9CM", check_zeros=not lost)
    check_icd_codes(read.extract, icd)
    if lost:
        read(path, system="ICD9CM")
        with pytest.raises(InputError, match=f"lost their {lost} zeros.*ambiguous"):
            check_icd_codes(read.extract, icd)
