import csv
import gzip

import pandas as pd
import pytest

from psev.core.errors import InputError

TABLES = {
    "CONCEPT": """concept_id|concept_name|domain_id|vocabulary_id|concept_class_id|concept_code
        1|"Brand A|Drug|NDC|11-digit NDC|01111222233
        2|Brand A, 5 mg|Drug|RxNorm|Branded Drug|902
        3|first ingredient|Drug|RxNorm|Ingredient|6809
        4|prednisone|Drug|RxNorm Extension|Ingredient|OMOP4
        5|Brand B|Drug|RxNorm|Branded Drug|905
        6|aspirin and its kind|Drug|ATC|ATC 4th|N02BA
        7|Rare wheeze|Condition|SNOMED|Disorder|907
        8|Asthma|Condition|SNOMED|Disorder|908
        9|Pain|Condition|SNOMED|Disorder|909
        10|History of rare wheeze|Condition|SNOMED|Disorder|910
        11|Sugar|Measurement|LOINC|Lab Test|2345-7
        12|Family history|Observation|ICD10CM|code|Z80.3
        13|Wheezy chest NOS code|Condition|Read|Read|h33..""",
    "CONCEPT_RELATIONSHIP": """concept_id_1|concept_id_2|relationship_id|invalid_reason
        1|2|Maps to|
        1|5|Maps to|D
        12|8|Maps to|
        13|8|Maps to|
        13|9|Maps to value|""",
    "CONCEPT_ANCESTOR": """ancestor_concept_id|descendant_concept_id|min_levels_of_separation
        3|2|2
        6|2|3
        8|7|1
        9|7|2
        8|10|1""",
    "DRUG_STRENGTH": """drug_concept_id|ingredient_concept_id
        5|3
        5|4""",
}
EXPECTED = {
    "NDC:01111222233": {"metformin"},
    "NDC:1111222233": {"metformin"},
    "OMOP:5": {"metformin", "prednisone"},
    "SNOMED:907": {"asthma"},
    "READ:H33..": {"asthma"},
    "SNOMED:910": set(),
    "ICD10CM:Z80.3": set(),
    "OMOP:11#high": {"hyperglycaemia"},
}


def write_vocabulary(folder, style="athena"):
    folder.mkdir()
    for table, text in TABLES.items():
        rows = [line.strip().split("|") for line in text.splitlines()]
        if style == "athena":
            (folder / f"{table}.csv").write_text("".join("\t".join(row) + "\n" for row in rows))
        elif style == "parquet":
            frame = pd.DataFrame(rows[1:], columns=rows[0])
            numbers = {name: int for name in rows[0] if "concept_id" in name}
            (folder / table).mkdir()
            for part in (0, 1):
                frame.astype(numbers)[part::2].to_parquet(folder / table / f"part-{part}.parquet")
        else:
            with gzip.open(folder / f"{table.lower()}.csv.gz", "wt", encoding="utf-8-sig", newline="") as file:
                csv.writer(file, delimiter=style).writerows([[name.upper() for name in rows[0]], *rows[1:]])
    return folder


@pytest.mark.parametrize("style", ["athena", "parquet", ",", ";"])
def test_an_omop_vocabulary_leads_to_ingredients_parents_and_tests(books_of, builtin, called, tmp_path, style):
    public, private = books_of(EXPECTED, {"omop": write_vocabulary(tmp_path / "v[1]", style)})
    assert {code: called(private.nodes_of(*code.split("#"))) for code in EXPECTED} == EXPECTED
    assert [link.route for link in private.links["OMOP:5"]] == ["omop-strength>drugcentral", "omop-strength>name"]
    assert private.descriptions["OMOP:5"] == "Brand B"
    assert public == builtin.codebook


def test_an_extracts_own_vocabulary_may_have_empty_and_missing_tables(books_of, called, tmp_path):
    folder = write_vocabulary(tmp_path / "extract")
    (folder / "CONCEPT_RELATIONSHIP.csv").unlink()
    (folder / "CONCEPT_ANCESTOR.csv").write_text("ancestor_concept_id,descendant_concept_id,min_levels_of_separation\n")
    assert called(books_of(["OMOP:5"], vocabulary=folder).private.links["OMOP:5"]) == {"metformin", "prednisone"}


def test_umls_joins_codes_by_their_titles_and_not_their_entry_terms(books_of, called, tmp_path):
    atoms = [
        ("C0018681", "SNOMEDCT_US", "PT", "901", '"Sore head'),
        ("C0018681", "MSH", "MH", "D006261", "Headache"),
        ("C0018681", "ICD10CM", "ET", "R69", "Sore head"),
        ("C9000001", "RXNORM", "IN", "902", "newname"),
        ("C9000001", "DRUGBANK", "IN", "DB00331", "other name"),
        ("C9000002", "RXNORM", "SCD", "903", "prednisone 5 MG Oral Tablet"),
    ]
    lines = (f"{cui}|ENG|P|L1|PF|S1|Y|A1||||{'|'.join(rest)}|0|N||\n" for cui, *rest in atoms)
    (tmp_path / "MRCONSO.RRF").write_text("".join(lines))
    private = books_of(["SNOMED:901", "ICD10CM:R69", "RXNORM:902", "RXNORM:903"], {"umls": tmp_path}).private
    assert set(private.links) == {"SNOMED:901", "RXNORM:902", "RXNORM:903"}
    assert private.nodes_of("SNOMED:901") == ["MESH:D006261", "UMLS:C0018681"]
    assert called(private.links["RXNORM:902"] + private.links["RXNORM:903"]) == {"metformin", "prednisone"}


@pytest.mark.parametrize(
    ("settings", "name", "content", "message"),
    [
        ({"omop": "none"}, "x", b"", "not a folder with a CONCEPT table"),
        ({"omop": "."}, "CONCEPT.csv", b"concept_id,concept_code\n1,2\n", "no column 'vocabulary_id'"),
        ({"omop": "."}, "CONCEPT.csv.gz", b"not gzip", "damaged"),
        ({"omop": "."}, "CONCEPT.parquet", b"not Parquet", "damaged"),
        ({"umls": "none"}, "x", b"", "No such file"),
        ({"umls": "."}, "MRCONSO.RRF", b"", "empty"),
        ({"umls": "."}, "MRCONSO.RRF", b"C1|ENG|\n", "row 1.*another layout"),
        ({"umls": ".", "builtin": False}, "x", b"", "turned off"),
    ],
)
def test_a_bad_vocabulary_is_refused_with_its_cause(books_of, tmp_path, settings, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        books_of([], settings)
