"""A made-up graph and patients, small enough for the oracles."""

import random

NODES = {
    "Disease::DOID:1": "alpha disease",
    "Disease::DOID:2": "beta disease",
    "Disease::DOID:3": "gamma disease",
    "Disease::DOID:4": "lonely disease",
    "Disease::DOID:5": "rare disease",
    "Disease::DOID:6": "unseen disease",
    "Side Effect::C1": "Alpha disease",
    "Side Effect::C2": "Pump failure",
    "Compound::DB1": "Curamide",
    "Compound::DB2": "Harmazole",
    "Anatomy::UBERON:1": "hub",
    "Pathway::WP1": "twin",
    "Pathway::WP2": "twin",
    "Pathway::WP3": '=SUM(1) <b>"odd"</b> a/b `name`\'s',
    **{f"Gene::{number}": f"GEN{number}" for number in range(1, 13)},
}
EDGES = [
    *(("Disease::DOID:1", "DaG", f"Gene::{number}") for number in (1, 2, 3)),
    *(("Disease::DOID:2", "DaG", f"Gene::{number}") for number in (3, 4, 5)),
    *(("Anatomy::UBERON:1", "AeG", f"Gene::{number}") for number in range(1, 11)),
    ("Disease::DOID:1", "DuG", "Gene::1"),
    ("Disease::DOID:3", "DaG", "Gene::6"),
    ("Disease::DOID:5", "DaG", "Gene::7"),
    ("Disease::DOID:6", "DaG", "Gene::8"),
    ("Disease::DOID:1", "DrD", "Disease::DOID:2"),
    ("Disease::DOID:1", "DlA", "Anatomy::UBERON:1"),
    ("Gene::9", "Gr>G", "Gene::2"),
    ("Gene::11", "GpPW", "Pathway::WP1"),
    ("Gene::4", "GpPW", "Pathway::WP2"),
    ("Gene::5", "GpPW", "Pathway::WP3"),
    ("Compound::DB1", "CtD", "Disease::DOID:1"),
    ("Compound::DB1", "CbG", "Gene::2"),
    ("Compound::DB2", "CcSE", "Side Effect::C1"),
    ("Compound::DB2", "CcSE", "Side Effect::C2"),
    ("Compound::DB2", "CbG", "Gene::5"),
]
LINKS = {
    "ICD10CM:A00": ["DOID:1", "UMLS:C1"],
    "ICD10CM:B00": ["DOID:2"],
    "ICD10CM:C00": ["DOID:3"],
    "ICD10CM:D00": ["DOID:4"],
    "ICD10CM:E00": ["DOID:5"],
    "ICD10CM:F00": ["DOID:6"],
    "ICD10CM:I50": ["UMLS:C2"],
    "RXNORM:1": ["DRUGBANK:DB1"],
}
PREVALENCE = {"A00.1": 0.4, "B00": 0.3, "C00": 0.1, "D00": 0.12, "I50.9": 0.2, "Z99": 0.3}

SETTINGS = """\
min_patients = {min_patients}
[graph]
nodes = "nodes.tsv"
edges = ["edges.sif"]
[[ehr]]
path = "events.csv"
[mapping]
files = ["links.sssom.tsv"]
builtin = false
"""


def records():
    rng = random.Random(5)
    people = {}
    for number in range(200):
        codes = [f"ICD10CM:{code}" for code, chance in PREVALENCE.items() if rng.random() < chance]
        codes += ["RXNORM:1"] * ("ICD10CM:A00.1" in codes and rng.random() < 0.6)
        people[f"SECRET-{number:04}"] = codes + ["ICD10CM:E00.7"] * (number < 3)
    return people


def patients():
    return [{node for code in codes for node in LINKS.get(code.split(".")[0], [])} for codes in records().values()]


def write_table(path, header, rows, separator="\t"):
    def cell(text):
        return '"' + text.replace('"', '""') + '"' if '"' in text else text

    path.write_text("".join(separator.join(map(cell, row)) + "\n" for row in [header, *rows]), encoding="utf-8")


def write_clinic(folder, min_patients=11):
    folder.mkdir(exist_ok=True)
    nodes = [(id, name, id.split("::")[0]) for id, name in NODES.items()]
    write_table(folder / "nodes.tsv", ("id", "name", "kind"), nodes)
    write_table(folder / "edges.sif", ("source", "metaedge", "target"), EDGES)
    links = [(code, "skos:exactMatch", node) for code, nodes in LINKS.items() for node in nodes]
    write_table(folder / "links.sssom.tsv", ("subject_id", "predicate_id", "object_id"), links)
    # Each code twice: a patient has an entry point or not, however often it is recorded.
    events = [(person, *code.split(":")) for person, codes in records().items() for code in codes * 2]
    write_table(folder / "events.csv", ("person", "system", "code"), events, ",")
    (folder / "psev.toml").write_text(SETTINGS.format(min_patients=min_patients))
    return folder


def curie(id):
    kind, local = id.split("::")
    prefixes = {"Gene": "NCBIGene:", "Compound": "DRUGBANK:", "Side Effect": "UMLS:", "Pathway": "WIKIPATHWAYS:"}
    return prefixes.get(kind, "") + local


def edges_among(ids):
    return [(ids.index(curie(source)), ids.index(curie(target))) for source, _, target in EDGES]
