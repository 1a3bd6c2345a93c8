"""The vocabulary files in a sources folder."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from psev.core.errors import InputError

DO_TERMS = "vocab/disease-ontology/HumanDO.tsv.gz"
DO_REFERENCES = "vocab/disease-ontology/allXREFinDO.tsv.gz"
DO_SYNONYMS = "vocab/disease-ontology/term-names.tsv.gz"
MONDO_DOID = "vocab/mondo/mondo_exactmatch_doid.sssom.tsv.gz"
MONDO_ICD10 = "vocab/mondo/mondo_exactmatch_icd10cm.sssom.tsv.gz"
MONDO_ICD9 = "vocab/mondo/mondo_hasdbxref_icd9.sssom.tsv.gz"
MONDO_MESH = "vocab/mondo/mondo_exactmatch_mesh.sssom.tsv.gz"
MONDO_UMLS = "vocab/mondo/mondo_exactmatch_umls.sssom.tsv.gz"
MONDO_SNOMED = "vocab/mondo/mondo_exactmatch_sctid.sssom.tsv.gz"
HPO_TERMS = "vocab/hpo/hp.obo.gz"
HPO_ICD9 = "vocab/hpo/sharedUMLSCUI_ICD9-hpo.tsv.gz"
HPO_ICD10 = "vocab/hpo/sharedUMLSCUI_ICD10-hpo.tsv.gz"
DRUGBANK_NAMES = "vocab/drugs/drugbank_vocabulary.csv.gz"
DRUGCENTRAL_IDS = "vocab/drugs/drugcentral_identifiers.tsv.gz"
INGREDIENT_NDCS = "vocab/drugs/ingredient_all_ndcs.txt.gz"
LOINC_TO_HPO = "vocab/labs/loinc2hpo-annotations.tsv.gz"

VOCABULARY_FILES: tuple[str, ...] = (
    DO_TERMS,
    DO_REFERENCES,
    DO_SYNONYMS,
    MONDO_DOID,
    MONDO_ICD10,
    MONDO_ICD9,
    MONDO_MESH,
    MONDO_UMLS,
    MONDO_SNOMED,
    HPO_TERMS,
    HPO_ICD9,
    HPO_ICD10,
    DRUGBANK_NAMES,
    DRUGCENTRAL_IDS,
    INGREDIENT_NDCS,
    LOINC_TO_HPO,
)


def unusable(path: Path, problem: str) -> InputError:
    return InputError.at(
        path,
        f"the built-in mapping needs this vocabulary file, which {problem}.",
        "Run `psev fetch`; or set `sources` in psev.toml, or PSEV_SOURCES, to a folder with a good copy; "
        "or set `builtin = false` under [mapping].",
    )


def read_text(path: Path) -> str:
    try:
        return gzip.decompress(path.read_bytes()).decode("utf-8-sig").replace("\r\n", "\n")
    except FileNotFoundError:
        raise unusable(path, "is missing") from None
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise unusable(path, f"cannot be read ({error})") from error


def read_columns(path: Path, *columns: str) -> Iterator[tuple[str, ...]]:
    """Two or more columns of a CSV table, or of a tab-separated one without its quotes and `#` lines."""
    rows: Iterator[list[str]]
    if ".csv" in path.suffixes:
        rows = csv.reader(io.StringIO(read_text(path)))
    else:
        lines = read_text(path).replace('"', "").split("\n")
        rows = (line.split("\t") for line in lines if "\t" in line and line[0] != "#")
    header = next(rows, [])
    if missing := [column for column in columns if column not in header]:
        raise unusable(path, f"has no column `{missing[0]}`")
    positions = [header.index(column) for column in columns]
    last = max(positions)
    whole_rows = [row for row in rows if len(row) > last]
    if not whole_rows:
        raise unusable(path, "has no rows")
    return map(itemgetter(*positions), whole_rows)
