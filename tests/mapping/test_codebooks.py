import shutil

import pytest

from psev.core.codebook import CodeBook, Link
from psev.core.errors import InputError
from psev.core.settings import Settings
from psev.loaders.ehr import Extract, Tally
from psev.loaders.mapping import VOCABULARY_FILES, advice, read_codebooks
from psev.loaders.tables import Reader, connect

METFORMIN, ASTHMA = "DRUGBANK:DB00331", "DOID:2841"


def test_what_the_extract_says_stays_private(books_of, builtin):
    names = {"RXNORM:1": ("Metformin 500 MG",), "SNOMED:1": ("Severe asthma",), "X:1": ("Asthma",), "X:9": ("No",)}
    codes = ["RXNORM:1", "SNOMED:1", "X:1", "X:2#high", "DRUG:METFORMIN HCL"]
    public, private = books_of(codes, names=names, aliases={"X:2": ("LOINC:2345-7",)})
    assert public == builtin.codebook
    assert set(private.links) == {"RXNORM:1", "SNOMED:1", "X:2", "DRUG:METFORMIN HCL"}
    assert private.links["RXNORM:1"] == private.links["DRUG:METFORMIN HCL"] == (Link(METFORMIN, "name"),)
    assert ASTHMA in private.nodes_of("SNOMED:1")
    assert {link.route for link in private.links["X:2"]} == {"alias>loinc2hpo"}
    assert private.descriptions["X:1"] == "Asthma"
    assert "X:9" not in private.descriptions


def test_names_and_aliases_leave_icd_modifications_alone(books_of):
    codes = ["ICD10CM:I21.P", "ICD10CM:Z80.3", "ICD9CM:250"]
    clues = {"names": dict.fromkeys(codes, ("Asthma",)), "aliases": dict.fromkeys(codes, ("SNOMED:44054006",))}
    assert books_of(codes, **clues).private.links == {}


def test_an_alias_counts_only_if_the_name_is_unknown_and_the_aliases_agree(books_of):
    aliases = {
        "DRUG:BRANDEX": ("RXNORM:6809",),
        "DRUG:GLUCAGON": ("RXNORM:6809",),
        "DRUG:TABLET": ("RXNORM:6809", "RXNORM:8640"),
        "DRUG:VIAL": ("RXNORM:6809", "NDC:1", "NDC:2"),
    }
    assert books_of(aliases, aliases=aliases).private.links == {"DRUG:BRANDEX": (Link(METFORMIN, "alias>drugcentral"),)}


def test_own_files_outrank_names(books_of, tmp_path):
    rows = [
        "subject_id,object_id,predicate_modifier",
        "DRUG:aspirin,DRUGBANK:DB00331,",
        "DRUG:prednisone,sssom:NoTermFound,",
        "DRUG:metformin / prednisone,DRUGBANK:DB00635,Not",
    ]
    (tmp_path / "own.csv").write_text("\n".join(rows))
    codes = ["DRUG:ASPIRIN", "DRUG:PREDNISONE", "DRUG:METFORMIN / PREDNISONE"]
    public, private = books_of(codes, {"files": "own.csv"})
    assert [(public | private).nodes_of(code) for code in codes] == [[METFORMIN], [], [METFORMIN]]


def mapped(folder, nodes, **mapping):
    given = {"sources": "sources", "ehr": {"path": "events.csv"}, "mapping": mapping}
    extract = Extract(folder / "events.csv", [Tally("RXNORM:6809", "", 1)])
    with connect(folder) as db:
        settings = Settings.model_validate(given, context={"folder": folder})
        return read_codebooks(Reader(db, folder), settings, nodes, [extract]).public.nodes_of("RXNORM:6809")


def test_own_files_need_no_sources_and_the_built_in_routes_only_the_listed_ones(tmp_path, sources, nodes):
    (tmp_path / "own.csv").write_text(f"subject_id,object_id\nRXNORM:6809,{ASTHMA}\n")
    assert mapped(tmp_path, nodes, files="own.csv") == [ASTHMA]
    with pytest.raises(InputError, match="PSEV_SOURCES"):
        mapped(tmp_path, nodes)
    for name in VOCABULARY_FILES:
        (tmp_path / "sources" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sources / name, tmp_path / "sources" / name)
    assert mapped(tmp_path, nodes) == [METFORMIN]


def test_advice_names_the_remedy_for_each_domain_that_is_mostly_unmapped(tmp_path):
    book = CodeBook({code: (Link("N:1", "name"),) for code in ("ICD9CM:1", "NDC:1", "LOINC:1")})
    tallies = [("ICD9CM:1", "", 7), ("ICD9CM:2", "", 7), ("NDC:1", "", 7), ("NDC:2", "", 8)]
    tallies += [("LOINC:1", "high", 1), ("LOINC:2", "normal", 9)]
    extracts = [Extract(tmp_path, [Tally(*each) for each in tallies])]
    (note,) = advice(extracts, book)
    assert "drugs" in note
    assert "DRUG_STRENGTH" in note
    assert not any(map(str.isdigit, note))
    assert "psev fetch" in advice(extracts, CodeBook())[-1]
