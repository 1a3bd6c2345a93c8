import csv
import gzip
import io
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psev.core.errors import InputError

CLEAN = "person,code,note\n007,018.82,café\n1234567890123456789,188.2,x\n"
EVENTS = [("007", "ICD9CM:018.82"), ("1234567890123456789", "ICD9CM:188.2")]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n", 1),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        CLEAN.replace("person,code", ' PERSON ,"Code"'),
        CLEAN.replace(",x", ""),
        CLEAN.replace(",x", ',"two\nlines, ""quoted"""'),
        CLEAN.replace("018.82", " 01882 ").replace("188.2", "1882"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        'Export of "codes, by person\nperson,2020\n\n' + CLEAN,
        CLEAN + CLEAN.splitlines()[0],
        CLEAN + "Total,,2",
        '"person"\t"code"\n"1"\t"007"\t"018.82"\n"2"\t"1234567890123456789"\t"188.2"\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read(content, system="ICD9CM") == EVENTS


def test_parquet_keeps_long_integer_ids(read, tmp_path):
    path = tmp_path / "odd [1] name*.parquet"
    pq.write_table(pa.table({"Person": [1234567890123456789, 1234567890123456788], "code": [4019.0, 25000.0]}), path)
    expected = [("1234567890123456789", "ICD9CM:401.9"), ("1234567890123456788", "ICD9CM:250.00")]
    assert read(path, system="icd-9") == expected


@settings(max_examples=20)
@given(
    st.lists(st.text(st.sampled_from("ab1é,;\t|\"'\n "), max_size=6), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_is_read_back(read, ids, separator, quoting):
    people, text = [f"<{id}>" for id in ids], io.StringIO()
    rows = [("person", "code"), *((person, "X:1") for person in people)]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    assert read(text.getvalue(), "person") == [(person,) for person in people]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("person,code\n\n,\n", "no rows"),
        ("persons,code\nSECRET,1\n", "no column 'person'.*Did you mean 'persons'"),
        ("SECRET-0001,250.00\nSECRET-0002,401.9\n", "no column 'person'.*data rather than a header"),
        ("SECRET Smith,type two diabetes\nSECRET Jones,asthma\n", "no column 'person'.*data rather than a header"),
        ('person,code,note\na,1,"\nSECRET,2,\nb,3,"\nc,4,\n', "row 2: .*takes in the rows below"),
        ("person,code,CODE\nSECRET,1,2\n", "several columns"),
        ("title\nperson,code\na,1\nSECRET,1,2\n", "row 4: the row has more cells"),
        ('person,code\na,1\nSECRET,"1\nb,2\n', "row 3: a double quote is not closed"),
        ("person,code\n\na,1\n\n1.23457E+18,2\n", "row 5: .*scientific notation"),
        (gzip.compress(CLEAN.encode() * 99, mtime=0)[:-20], "damaged or cut short"),
        (b"PAR1 and no more", "damaged or cut short"),
        (b"PK\x03\x04" + bytes(range(256)), "not a table"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_no_record(read, content, message):
    with pytest.raises(InputError, match=f"extract.csv.*{message}") as error:
        read(content, system="ICD9CM")
    assert "SECRET" not in str(error.value)


def test_rows_left_out_are_counted_and_placed(read):
    assert read("title\n\nperson,code\na,X:1\n\n,X:2\nb,NA\nc,\nNULL,X:3\n") == [("a", "X:1")]
    assert read.left_out == [("rows with no person", 2, 6), ("rows with no code", 2, 7)]


def test_accents_far_below_a_plain_start_survive(read):
    assert read("person,code\n" + "plain,X:1\n" * 10_000 + "Sjögren,X:1\n", "person")[-1] == ("Sjögren",)


@pytest.mark.parametrize(("end", "is_noted"), [("b,X:1", True), ("b,X:1,", False), ("b,X:1\n", False), ("End", False)])
def test_a_file_that_ends_within_a_row_is_noted(read, end, is_noted):
    read(f"person,code,age\na,X:12,40\n{end}")
    assert any("cut short" in note for note in read.extract.notes) == is_noted


def test_a_zip_file_is_to_be_unzipped(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "extract.zip", "w") as archive:
        archive.writestr("events.csv", "person,code\na,X:1\n")
    with pytest.raises(InputError, match="Unzip it"):
        read(tmp_path / "extract.zip")
