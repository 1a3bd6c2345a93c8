from datetime import datetime

import pytest

from psev.core.errors import InputError


def test_a_wide_table_gives_each_visits_codes_in_order(read):
    content = "ID,dx10,dx_adm,DX2,dx1,age,age_unit,sex\n7,V3000,999,,496-,6,months,F\n7,,,4019,,40,years,male\n"
    select = "person, visit, code, age, sex"
    assert read(content, select, format="wide", system="ICD9CM", columns={"person": "id", "code": "dx[0-9]+"}) == [
        ("7", "extract.csv:1", "ICD9CM:496", 0.5, "female"),
        ("7", "extract.csv:1", "ICD9CM:V30.00", 0.5, "female"),
        ("7", "extract.csv:2", "ICD9CM:401.9", 40, "male"),
    ]


def test_a_wide_table_with_no_code_column_is_refused(read):
    with pytest.raises(InputError, match=r"no column 'diag.d'.*Give a pattern"):
        read("person,dx1\n1,2\n", format="wide", system="ICD9CM", columns={"code": r"diag\d"})


def test_the_system_comes_from_the_row_the_code_or_the_settings(read):
    content = "person,system,code\na,9,V103\na,ICD-10-CM,V103\na,,E8490\na,,icd10:e119\n"
    codes = ["ICD9CM:V10.3", "ICD10CM:V10.3", "ICD9CM:E849.0", "ICD10CM:E11.9"]
    assert read(content, "code", system="ICD9CM") == [(code,) for code in codes]
    with pytest.raises(InputError, match="row 4: the code's system is not stated"):
        read(content)


def test_only_measurements_have_outcomes(read):
    cases = {
        "LOINC:1,5,4,6,": "normal",
        "LOINC:1,6,4,6,": "normal",
        "LOINC:1,7,4,6,": "high",
        "LOINC:1,3,4,,": "low",
        "LOINC:1,7,4,6,N": "normal",
        "LOINC:1,3,4,6,Abnormal": "low",
        "LOINC:1,,,,abnormal": "abnormal",
        "LOINC:1,5,,,HH": "high",
        "LOINC:1,<0.01,0.4,6,": "low",
        "LOINC:1,<5,4,6,": "unjudged",
        "LOINC:1,7 mg/dL,4,6,": "high",
        "LOINC:1,NaN,4,6,": "unjudged",
        "LOINC:1,5,,,": "unjudged",
        "LOINC:1,,,,": "unjudged",
        "LOCAL:1,5,4,6,": "normal",
        "LOCAL:1,,,,": "",
        "RXNORM:1,500,,,": "",
        "ICD9CM:4019,,,,N": "",
    }
    content = "person,code,value,low,high,flag\n" + "".join(f"a,{row}\n" for row in cases)
    assert dict(zip(cases, (outcome for (outcome,) in read(content, "outcome")), strict=True)) == cases


def column(read, name, cells, **settings):
    content = f"person;code;{name}\n" + "".join(f"a;LOINC:1;{cell}\n" for cell in cells)
    return [value for (value,) in read(content, name, **settings)]


@pytest.mark.parametrize(
    "cells",
    [
        ["1234", "-5.25"],
        ["1,234", "-5.25"],
        ["1.234", "-5,25"],
        ["1 234", "\u22125,25"],
        ["1.234,0", "-5,250"],
        ["1,234.0", "-525e-2"],
    ],
)
def test_numbers_in_any_spelling(read, cells):
    assert column(read, "value", cells) == [1234, -5.25]


def test_an_ambiguous_number_needs_a_setting(read):
    with pytest.raises(InputError, match=r"row 3: .*decimal comma"):
        column(read, "value", ["7", "1,234"])
    assert column(read, "value", ["1,234"], decimal=",") == [1.234]


@pytest.mark.parametrize(
    "cells",
    [
        ["2020-02-01", "2020-02-13 00:00:00"],
        ["2020-02-01T01:00:00+01:00", "2020-02-13T00:00:00Z"],
        ["01/02/2020", "13/02/2020"],
        ["2/1/2020", "2/13/2020 12:00 AM"],
        ["2/1/20", "2/13/20"],
        ["01.02.2020", "2020/02/13"],
        ["1 Feb 2020", "February 13, 2020"],
        ["01FEB2020", "13-Feb-20"],
        ["20200201", "43874"],
    ],
)
def test_dates_in_any_spelling(read, cells):
    assert column(read, "time", cells) == [datetime(2020, 2, 1), datetime(2020, 2, 13)]


def test_ambiguous_dates_need_a_setting(read):
    with pytest.raises(InputError, match=r"row 2: .*day or the month"):
        column(read, "time", ["01/02/2020"])
    assert column(read, "time", ["01/02/2020", "soon"], day_first=False) == [datetime(2020, 1, 2), None]
    assert read.left_out == [("dates that cannot be read (their rows are kept)", 1, 3)]


def test_a_cell_may_list_several_icd_codes(read):
    content = 'person,system,code\na,10,I10; e119 \na,9,"401.9, 25000"\na,9,"250,01"\na,X,1;2\n'
    codes = ["ICD10CM:I10", "ICD10CM:E11.9", "ICD9CM:401.9", "ICD9CM:250.00", "ICD9CM:250.01", "X:1;2"]
    assert read(content, "code") == [(code,) for code in codes]


def test_a_range_may_be_one_column(read):
    ranges = {
        "3,9-5,5": (3.9, 5.5),
        "-2 to 2 mmol/L": (-2, 2),
        "(4 \u2013 6)": (4, 6),
        "<40": (None, 40),
        ">= 60": (60, None),
    }
    content = "person;code;value;range\n" + "".join(f"a;LOINC:1;5;{text}\n" for text in [*ranges, "see note"])
    assert read(content, "low, high") == [*ranges.values(), (None, None)]


def test_a_diagnosis_that_was_ruled_out_is_left_out_and_counted(read):
    content = "person,code,status\na,X:1,active\na,X:2,Ruled out\na,X:3,entered-in-error\na,X:4,\n"
    assert read(content, "code") == [("X:1",), ("X:4",)]
    assert [counted[1:] for counted in read.left_out] == [(2, 3)]
