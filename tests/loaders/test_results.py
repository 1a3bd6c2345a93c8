"""A load, a cohort and a posted event read a result by one rule."""

from itertools import product

import pytest

from psev.core.codebook import ABNORMAL, HIGH
from psev.core.results import Result, outcome_of, plain_unit, read_lone_result, read_result

WRITTEN = {
    "14": (14, None),
    "-1.5e2": (-150, None),
    "14 mg/dL": (14, None),
    ">14": (14, ">"),
    "> 14 %": (14, ">"),
    ">=14.5": (14.5, "≥"),
    "≤ -2": (-2, "≤"),
    "<.5": (0.5, "<"),
    "<0,5": (0.5, "<"),
    "<4": (4, "<"),
    ">1 000": (1000, ">"),
    ">1,000.5": (1000.5, ">"),
    "\N{FULLWIDTH DIGIT FOUR}": (4, None),
    "10\N{SUPERSCRIPT THREE}": (None, None),
    "1e999": (None, None),
    ">": (None, None),
    "<LOD": (None, None),
    "1:40": (None, None),
    "positive": (None, None),
}


@pytest.mark.parametrize("decimal", ".,")
def test_a_load_reads_and_judges_as_python_does(read, decimal):
    texts = [text.translate(str.maketrans(".,", ",.")) if decimal == "," else text for text in WRITTEN]
    rows = list(product(texts, (None, 4, 14), (None, 14, 20), (None, ABNORMAL, HIGH)))
    lines = "".join(f"a;LOINC:1;{text};{low or ''};{high or ''};{flag or ''}\n" for text, low, high, flag in rows)
    results = dict(zip(texts, WRITTEN.values(), strict=True))
    assert {text: read_result(text, decimal) for text in texts} == results
    assert read(f"person;code;value;low;high;flag\n{lines}", "value, comparator, outcome", decimal=decimal) == [
        (*results[text], outcome_of(Result(*results[text]), *others)) for text, *others in rows
    ]


def test_a_lone_result_is_read_unless_its_comma_is_ambiguous():
    assert {text: read_lone_result(text) for text in WRITTEN} == WRITTEN
    assert read_lone_result("1.234,5") == (1234.5, None)
    assert read_lone_result(">1,000") == (None, None)


def test_a_typical_range_holds_for_every_spelling_of_its_unit(read, sources):
    units = ["ug/dL", "\N{MICRO SIGN}g/dL", "\N{GREEK SMALL LETTER MU}g / dl", "mg/dL"]
    content = "person,code,value,age,unit\n" + "".join(f"a,LOINC:2498-4,900,40,{unit}\n" for unit in units)
    assert read(content, "outcome", sources=sources) == [(HIGH,)] * 3 + [("unjudged",)]
    assert plain_unit("10^3/uL") == plain_unit("10³ /ul")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("rows", [5040, 20_000])
def test_an_accent_far_down_a_file_is_read(read, encoding, rows):
    content = "person,code\r\n" + "a,DRUG:ASPI\r\n" * rows + "b,DRUG:paracétamol\r\n"
    assert read(content.encode(encoding))[-1] == ("b", "DRUG:PARACÉTAMOL")
